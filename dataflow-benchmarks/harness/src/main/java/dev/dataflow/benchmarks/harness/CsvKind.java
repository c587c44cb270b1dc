package dev.dataflow.benchmarks.harness;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

record CsvKind(String ending, Style style) implements FileKind {
    enum Style {
        PLAIN,
        ALL_QUOTED,
        GERMAN
    }

    private static final DateTimeFormatter GERMAN_DATE = DateTimeFormatter.ofPattern("dd.MM.uuuu");
    private static final DateTimeFormatter GERMAN_TIME = DateTimeFormatter.ofPattern("dd.MM.uuuu HH:mm:ss");

    @Override
    public void write(Shape shape, Stream<List<@Nullable Object>> rows, OutputStream out) throws IOException {
        var builder =
                CsvWriter.builder().lineDelimiter(LineDelimiter.LF).fieldSeparator(style == Style.GERMAN ? ';' : ',');
        if (style == Style.ALL_QUOTED) {
            builder.quoteStrategy(QuoteStrategies.NON_EMPTY);
        }
        try (CsvWriter csv = builder.build(ending.endsWith(".gz") ? new GZIPOutputStream(out) : out)) {
            csv.writeRecord(shape.names());
            rows.forEach(row -> csv.writeRecord(
                    row.stream().map(value -> value == null ? "" : spell(value)).toList()));
        }
    }

    private String spell(Object value) {
        boolean german = style == Style.GERMAN;
        if (value instanceof LocalDateTime time) {
            return time.format(german ? GERMAN_TIME : DateTimeFormatter.ISO_LOCAL_DATE_TIME);
        }
        if (german && value instanceof LocalDate date) {
            return date.format(GERMAN_DATE);
        }
        return german && value instanceof BigDecimal number
                ? String.format(Locale.GERMANY, "%,.2f", number)
                : value.toString();
    }

    @Override
    public void read(Shape shape, InputStream in, Consumer<List<@Nullable String>> rows) throws IOException {
        try (CsvReader<CsvRecord> csv =
                CsvReader.builder().ofCsvRecord(ending.endsWith(".gz") ? new GZIPInputStream(in) : in)) {
            Iterator<CsvRecord> records = csv.iterator();
            FileKind.requireHeader(shape, records.next().getFields());
            records.forEachRemaining(record -> {
                List<@Nullable String> cells = new ArrayList<>();
                record.getFields().forEach(cell -> cells.add(cell.isEmpty() ? null : cell));
                rows.accept(cells);
            });
        }
    }
}
