package dev.dataflow.xlsx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.DataflowBuilder;
import dev.dataflow.Header;
import dev.dataflow.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A large sheet is unpacked on another thread. */
class LargeSheetTest {
    @Test
    void isReadWholeAndRefusedIfDamaged(@TempDir Path folder) throws IOException {
        Header header = Header.of("id", "note");
        List<Row> rows = LongStream.range(0, 20_000)
                .mapToObj(id -> header.row(id, ("note" + id).repeat(40)))
                .toList();
        Path file = folder.resolve("large.xlsx");
        DataflowBuilder.from(rows).writer(Xlsx.write(file)).run();

        assertThat(read(file)).isEqualTo(rows);

        byte[] bytes = Files.readAllBytes(file);
        Arrays.fill(bytes, bytes.length * 3 / 4, bytes.length * 3 / 4 + 100, (byte) -1);
        Files.write(file, bytes);
        assertThatThrownBy(() -> read(file)).hasMessageContaining("cannot be read as a workbook");
    }

    private static List<Row> read(Path file) {
        List<Row> rows = new ArrayList<>();
        DataflowBuilder.from(Xlsx.read(file)).writer(rows::add).run();
        return rows;
    }
}
