package dev.dataflow.csv.internal;

import dev.dataflow.file.WriteOptions;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;

/** The delimiter, line end and encoding of a CSV file that is being written. */
record CsvDialect(char delimiter, String lineEnd, Charset charset, boolean bom) {

    static CsvDialect of(String file, WriteOptions options) {
        char delimiter = options.delimiter() == null
                ? DelimiterFinder.usualFor(file, options.format())
                : options.delimiter().charAt(0);
        // The encoder of plain UTF-16 would put a mark before every piece that it is given.
        boolean marked = options.charset().equals(StandardCharsets.UTF_16);
        return new CsvDialect(
                delimiter, "\r\n", marked ? StandardCharsets.UTF_16BE : options.charset(), marked || options.bom());
    }
}
