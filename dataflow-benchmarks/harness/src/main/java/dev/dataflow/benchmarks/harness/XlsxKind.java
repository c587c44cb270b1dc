package dev.dataflow.benchmarks.harness;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.CellType;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.Row;
import org.jspecify.annotations.Nullable;

final class XlsxKind implements FileKind {
    @Override
    public String ending() {
        return ".xlsx";
    }

    @Override
    public void write(Shape shape, Stream<List<@Nullable Object>> rows, OutputStream out) throws IOException {
        try (Workbook book = new Workbook(out, "benchmarks", "1.0")) {
            Worksheet sheet = book.newWorksheet("rows");
            put(sheet, 0, new ArrayList<>(shape.names()));
            Iterator<List<@Nullable Object>> remaining = rows.iterator();
            for (int line = 1; remaining.hasNext(); line++) {
                put(sheet, line, remaining.next());
                if (line % 1_000 == 0) {
                    sheet.flush();
                }
            }
        }
    }

    private static void put(Worksheet sheet, int line, List<@Nullable Object> row) {
        for (int i = 0; i < row.size(); i++) {
            Object value = row.get(i);
            if (value instanceof Number number) {
                sheet.value(line, i, number);
            } else if (value instanceof Boolean flag) {
                sheet.value(line, i, flag);
            } else if (value instanceof LocalDate date) {
                sheet.value(line, i, date);
                sheet.style(line, i).format("yyyy-mm-dd").set();
            } else if (value instanceof LocalDateTime time) {
                sheet.value(line, i, time);
                sheet.style(line, i).format("yyyy-mm-dd hh:mm:ss").set();
            } else if (value != null) {
                sheet.value(line, i, value.toString());
            }
        }
    }

    @Override
    public void read(Shape shape, InputStream in, Consumer<List<@Nullable String>> rows) throws IOException {
        try (var book = new ReadableWorkbook(in);
                Stream<Row> sheet = book.getFirstSheet().openStream()) {
            Iterator<Row> lines = sheet.iterator();
            FileKind.requireHeader(
                    shape, lines.next().stream().map(Cell::getText).toList());
            lines.forEachRemaining(line -> {
                List<@Nullable String> cells = new ArrayList<>();
                for (Field field : shape.fields()) {
                    cells.add(line.getOptionalCell(cells.size())
                            .filter(cell -> cell.getType() != CellType.EMPTY)
                            .map(cell -> text(cell, field.kind()))
                            .orElse(null));
                }
                rows.accept(cells);
            });
        }
    }

    private static String text(Cell cell, Kind kind) {
        return switch (kind) {
            case DATE -> cell.asDate().toLocalDate().toString();
            case TIME -> cell.asDate().toString();
            default -> cell.getValue().toString();
        };
    }
}
