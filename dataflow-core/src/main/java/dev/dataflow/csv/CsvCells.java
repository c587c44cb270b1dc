package dev.dataflow.csv;

import de.siegmar.fastcsv.reader.CsvParseException;
import dev.dataflow.DataflowException;
import dev.dataflow.file.ReadOptions;
import dev.dataflow.file.internal.Cells;
import dev.dataflow.file.internal.Slice;
import dev.dataflow.file.internal.StrictText;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** The records of a CSV file, with their lines. */
final class CsvCells implements Cells.Source {
    private static final Pattern EXCEL_HINT = Pattern.compile("(?i)sep=([^\r\n\"])[,;\t|]*(\r\n?|\n)");
    private static final Pattern LINE_END = Pattern.compile("\r\n?|\n");

    final char delimiter;

    /** How many lines come before the text that is parsed. */
    final long titleLines;

    private final ReadOptions options;

    private final String file;
    private final StrictText text;
    private final CellCollector collector;
    private final Iterator<Cells> records;

    private CsvCells(String file, StrictText text, char delimiter, ReadOptions options, long titleLines) {
        this.options = options;
        this.titleLines = titleLines;
        this.file = file;
        this.text = text;
        this.delimiter = delimiter;
        this.collector = new CellCollector(options, titleLines);
        this.records = collector.parse(text, delimiter);
    }

    static CsvCells open(String file, InputStream content, ReadOptions options, List<String> expected)
            throws IOException {
        StrictText text = new StrictText(content, options.charset());
        String beginning = text.preview();
        if (beginning.lines().findFirst().orElse("").indexOf('\0') >= 0 && options.headers() == null) {
            throw new DataflowException(("%s, line 1: the text holds NUL characters, so it is not CSV in %s. If it was"
                            + " saved as Unicode, set the option encoding to UTF-16LE or UTF-16BE.")
                    .formatted(file, text.charset()));
        }
        Matcher hint = EXCEL_HINT.matcher(beginning);
        boolean hinted = hint.lookingAt();
        String stated = options.delimiter() == null && hinted ? hint.group(1) : options.delimiter();
        // Lines above a stated header are no CSV, and may hold any quotes.
        int above = Math.max(hinted ? 1 : 0, options.headerLine() == null ? 0 : options.headerLine() - 1);
        Matcher lineEnd = LINE_END.matcher(beginning);
        int lines = 0;
        int start = 0;
        for (; lines < above && lineEnd.find() && lineEnd.end() < beginning.length(); lines++) {
            start = lineEnd.end();
        }
        IOUtils.skipFully(text, start);
        char delimiter = stated == null
                ? Delimiters.find(file, beginning.substring(start), options, expected)
                : stated.charAt(0);
        return new CsvCells(file, text, delimiter, options, lines);
    }

    /** All that decides where records begin, as one word. */
    String syntax() {
        return (int) delimiter + "/" + (int) options.quote().charAt(0) + "/" + options.trim() + "/" + titleLines + "/"
                + charset().name();
    }

    @Override
    public Cells.Source from(Slice.Lines lines, InputStream again) throws IOException {
        if (!lines.syntax().equals(syntax())) {
            throw new DataflowException(
                    "%s was split by another delimiter or other options than it is read with. Set the option delimiter, and give Csv.partitions the reader's options."
                            .formatted(file));
        }
        if (lines.offset() == 0) {
            return this;
        }
        // From the line end before it, so that nothing in the record is taken for a byte-order mark.
        again.skipNBytes(lines.offset() - 1);
        StrictText rest = new StrictText(again, charset());
        IOUtils.skipFully(rest, 1);
        return new CsvCells(file, rest, delimiter, options, lines.from() - 1);
    }

    Charset charset() {
        return text.charset();
    }

    @Override
    public @Nullable Cells next() throws IOException {
        try {
            return records.hasNext() ? records.next() : null;
        } catch (UncheckedIOException e) {
            if (e.getCause() instanceof CharacterCodingException) {
                throw text.misfit(file, collector.line());
            }
            throw e.getCause();
        } catch (CsvParseException e) {
            throw new DataflowException("%s, line %d: %s.".formatted(file, collector.line(), explain(e)), e);
        }
    }

    private static String explain(CsvParseException failure) {
        if (failure.getCause() instanceof DataflowException limit) {
            return String.valueOf(limit.getMessage());
        }
        if (failure.getCause() instanceof OutOfMemoryError) {
            return "memory ran out in this record, which may be up to 16 MiB long. Look for a quote that is opened and never closed, or raise -Xmx";
        }
        String message = String.valueOf(failure.getMessage());
        if (message.contains("maximum buffer size")) {
            return CellCollector.TOO_LONG;
        }
        if (message.startsWith("Unclosed")) {
            return "a quote is opened and never closed. Close it, or set the option quote if it is ordinary text";
        }
        if (message.contains("closing quote")) {
            return "a quoted field is not closed, or has text after its closing quote. Close it, and write a quote"
                    + " inside it twice; if the line is a title, set the option headerLine";
        }
        return message;
    }
}
