package dev.dataflow.benchmarks.harness;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A kind of file, written and read here without any of the product's code. */
interface FileKind extends InputKind {
    FileKind CSV = new CsvKind(".csv", CsvKind.Style.PLAIN);
    FileKind GZIP = new CsvKind(".csv.gz", CsvKind.Style.PLAIN);
    FileKind ALL_QUOTED = new CsvKind(".quoted.csv", CsvKind.Style.ALL_QUOTED);
    FileKind LOCAL = new CsvKind(".local.csv", CsvKind.Style.GERMAN);
    FileKind JSON_LINES = new JsonLinesKind(false);
    FileKind SPARSE_JSON_LINES = new JsonLinesKind(true);
    FileKind XLSX = new XlsxKind();

    /** Hands on the cells of each row, in the shape's order. */
    void read(Shape shape, InputStream in, Consumer<List<@Nullable String>> rows) throws IOException;

    static void requireHeader(Shape shape, List<String> header) {
        List<String> names = header.stream()
                .map(name -> name.replaceAll("(?<=[a-z])(?=[A-Z])", "_").toLowerCase(Locale.ROOT))
                .toList();
        if (!names.equals(shape.names())) {
            throw new IllegalStateException("The header is %s instead of %s.".formatted(header, shape.names()));
        }
    }
}
