package dev.dataflow.xlsx;

import dev.dataflow.DataflowBuilder;
import dev.dataflow.Reader;
import dev.dataflow.Row;
import dev.dataflow.Writer;
import dev.dataflow.WriterTraits;
import dev.dataflow.format.Formats;
import dev.dataflow.format.Runs;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;

/** Saves lines of comma-separated cells in each of the ways in which a table reaches a reader. */
enum Tables {
    CSV,
    /** As a spreadsheet saves CSV, with every line as long as the longest. */
    PADDED_CSV,
    XLSX;

    Path save(Path folder, List<String> lines) throws IOException {
        if (this == XLSX) {
            return saveSheet(folder.resolve("in.xlsx"), lines);
        }
        int width =
                this == CSV ? 0 : lines.stream().mapToInt(Tables::width).max().orElse(0);
        return Files.writeString(
                folder.resolve("in.csv"),
                lines.stream()
                        .map(line -> line + ",".repeat(Math.max(0, width - width(line))) + "\n")
                        .collect(Collectors.joining()));
    }

    /** Reads lines that are separated by " / ", for a target with these columns. */
    Runs<Row> read(Path folder, String lines, String... expected) throws IOException {
        return read(Formats.read(save(folder, List.of(lines.split(" / ", -1)))), List.of(expected));
    }

    static Runs<Row> read(Reader<Row> reader, List<String> expected) {
        List<Row> rows = new ArrayList<>();
        Writer<Row> target = new Writer<>() {
            @Override
            public WriterTraits<Row> traits() throws Exception {
                return Writer.super.traits().withColumns(expected);
            }

            @Override
            public void write(Row row) {
                rows.add(row);
            }
        };
        return new Runs<>(rows, DataflowBuilder.from(reader).writer(target).run());
    }

    private static int width(String line) {
        return line.split(",", -1).length;
    }

    private static Path saveSheet(Path file, List<String> lines) throws IOException {
        try (OutputStream out = Files.newOutputStream(file);
                Workbook book = new Workbook(out, "test", null)) {
            Worksheet sheet = book.newWorksheet("Data");
            for (int row = 0; row < lines.size(); row++) {
                String[] cells = lines.get(row).split(",", -1);
                for (int column = 0; column < cells.length; column++) {
                    if (cells[column].matches("-?[\\d.]+")) {
                        sheet.value(row, column, new BigDecimal(cells[column]));
                    } else if (!cells[column].isEmpty()) {
                        sheet.value(row, column, cells[column]);
                    }
                }
            }
        }
        return file;
    }
}
