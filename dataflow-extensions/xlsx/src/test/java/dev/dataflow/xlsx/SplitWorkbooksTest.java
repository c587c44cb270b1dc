package dev.dataflow.xlsx;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.DataflowBuilder;
import dev.dataflow.Result;
import dev.dataflow.Row;
import dev.dataflow.file.FileTarget;
import dev.dataflow.file.ReadOptions;
import dev.dataflow.format.Formats;
import dev.dataflow.format.Runs;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SplitWorkbooksTest {
    record Sale(String region, LocalDate day, BigDecimal amount, String note) {}

    @Test
    void eachValueGetsAWorkbookOfTypedCells(@TempDir Path folder) {
        LocalDate day = LocalDate.of(2030, 1, 31);
        List<Sale> sales = List.of(
                new Sale("n", day, new BigDecimal("1.5"), "007"),
                new Sale("s", day, BigDecimal.TEN, "x".repeat(40_000)),
                new Sale("w", day, BigDecimal.ONE, "a"));

        Result result = DataflowBuilder.from(sales)
                .writer(Formats.write(FileTarget.of(folder + "/{column:region}.xlsx")))
                .run();

        assertThat(result.rejected()).isEqualTo(1);
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("n.xlsx", "w.xlsx");
        assertThat(Runs.read(Formats.read(
                                folder.resolve("n.xlsx"), ReadOptions.defaults().withFileColumn("file")))
                        .items())
                .singleElement()
                .extracting(Row::toMap)
                .isEqualTo(Map.of(
                        "region", "n", "day", day, "amount", new BigDecimal("1.5"), "note", "007", "file", "n.xlsx"));
    }
}
