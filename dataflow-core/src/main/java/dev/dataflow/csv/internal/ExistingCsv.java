package dev.dataflow.csv.internal;

import dev.dataflow.DataflowException;
import dev.dataflow.file.FileSource;
import dev.dataflow.file.ReadOptions;
import dev.dataflow.file.WriteOptions;
import dev.dataflow.file.internal.StrictTextReader;
import dev.dataflow.file.internal.table.Cells;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * What a file that is appended to looks like, for the new rows to follow.
 *
 * @param header its first row; empty if it has none
 */
record ExistingCsv(List<String> header, CsvDialect dialect) {

    static ExistingCsv read(FileSource.Part file, WriteOptions written) throws IOException {
        ReadOptions options = ReadOptions.defaults()
                .withEncoding(written.charset().name())
                .withQuote(written.quote())
                .withEscapeFormulas(written.escapeFormulas());
        if (written.delimiter() != null) {
            options = options.withDelimiter(written.delimiter());
        }
        if (written.escape() != null) {
            options = options.withEscape(written.escape());
        }
        if (written.format() != null) {
            options = options.withFormat(written.format());
        }
        try (InputStream content = file.open();
                StrictTextReader text = new StrictTextReader(file.open(), written.charset())) {
            CsvCells cells = CsvCells.open(file.name(), content, options, List.of(), CsvCells.Notifier.SILENT);
            Cells first = cells.next();
            while (first != null && first.blank()) {
                first = cells.next();
            }
            List<String> header = first == null
                    ? List.of()
                    : Arrays.stream(first.values())
                            .map(name -> Objects.toString(name, ""))
                            .toList();
            String beginning = text.preview();
            int feed = beginning.indexOf('\n');
            String lineEnd = feed > 0 && beginning.charAt(feed - 1) != '\r' ? "\n" : "\r\n";
            return new ExistingCsv(
                    header, new CsvDialect(cells.syntax.delimiter().charAt(0), lineEnd, cells.charset(), false));
        }
    }

    /** Reads it all, which also shows that the new rows will be in the same encoding as the old. */
    static boolean endsInOpenLine(FileSource.Part file, CsvDialect dialect) throws IOException {
        long line = 1;
        StrictTextReader text = new StrictTextReader(file.open(), dialect.charset());
        try (text) {
            char[] buffer = new char[1 << 16];
            for (int count = text.read(buffer); count > 0; count = text.read(buffer)) {
                for (int i = 0; i < count; i++) {
                    line += buffer[i] == '\n' ? 1 : 0;
                }
            }
        } catch (CharacterCodingException e) {
            throw text.misfit(file.name(), line);
        }
        if (text.endsInMark()) {
            throw new DataflowException(
                    "Cannot append to %s, which ends in Ctrl-Z. Remove that character, or write to another file."
                            .formatted(file.name()));
        }
        return text.endsInOpenLine();
    }
}
