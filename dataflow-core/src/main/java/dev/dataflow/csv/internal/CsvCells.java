package dev.dataflow.csv.internal;

import de.siegmar.fastcsv.reader.CsvParseException;
import dev.dataflow.DataflowException;
import dev.dataflow.file.ReadOptions;
import dev.dataflow.file.internal.FileSlice;
import dev.dataflow.file.internal.SkippedList;
import dev.dataflow.file.internal.StrictTextReader;
import dev.dataflow.file.internal.table.Cells;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Parses a CSV file into rows of cells, each with its line number. */
final class CsvCells implements Cells.Source {
    private static final Pattern EXCEL_HINT = Pattern.compile("(?i)sep=([^\r\n\"])[,;\t|]*(\r\n?|\n)");
    private static final Pattern LINE_END = Pattern.compile("\r\n?|\n");

    final CsvSyntax syntax;

    /** How many lines come before the text that is parsed. */
    final long titleLines;

    private final Settings settings;
    private final String file;
    private final StrictTextReader text;
    private final CellCollector collector;
    private final Iterator<Cells> records;
    private final SkippedList joined = new SkippedList();
    private @Nullable StrayQuoteCheck quotes;
    private @Nullable Cells last;
    private int width;

    /** Takes a notice's topic and text. */
    interface Notifier {
        Notifier SILENT = (topic, text) -> {};

        void notice(String topic, String text);
    }

    /** What all the ranges of a file share. */
    private record Settings(String file, CsvSyntax syntax, ReadOptions options, String beginning, Notifier notifier) {}

    private CsvCells(Settings settings, StrictTextReader text, long titleLines, boolean fromStart) {
        this.settings = settings;
        this.syntax = settings.syntax;
        this.file = settings.file;
        this.titleLines = titleLines;
        this.text = text;
        this.collector = new CellCollector(text, syntax, settings.options, titleLines, fromStart);
        this.records = collector.parse();
    }

    static CsvCells open(
            String file, InputStream content, ReadOptions options, List<String> expected, Notifier notifier)
            throws IOException {
        StrictTextReader text = new StrictTextReader(content, options.charset());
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
        String table = beginning.substring(start);
        CsvSyntax syntax = CsvSyntax.of(
                stated == null ? DelimiterFinder.find(file, table, options, expected) : stated, options, table);
        if (!syntax.isSound()) {
            throw new DataflowException(
                    "%s: its delimiter, '%s', is also the quote or the escape. Set the option delimiter."
                            .formatted(file, syntax.delimiter()));
        }
        return new CsvCells(new Settings(file, syntax, options, table, notifier), text, lines, /* fromStart= */ true);
    }

    /** All that decides where records begin, as one word. */
    String code() {
        return syntax.code() + "/" + settings.options.trim() + "/" + titleLines + "/"
                + charset().name();
    }

    @Override
    public Cells.Source from(FileSlice.Lines lines, InputStream again) throws IOException {
        if (!lines.syntax().equals(code())) {
            throw new DataflowException(
                    "%s was split by another delimiter or other options than it is read with. Set the option delimiter, and give Csv.partitions the reader's options."
                            .formatted(file));
        }
        if (lines.offset() == 0) {
            return this;
        }
        // From the line end before it, so that nothing in the record is taken for a byte-order mark.
        again.skipNBytes(lines.offset() - 1);
        StrictTextReader rest = new StrictTextReader(again, charset());
        IOUtils.skipFully(rest, 1);
        CsvCells range = new CsvCells(settings, rest, lines.from() - 1, /* fromStart= */ false);
        range.width = width;
        return range;
    }

    @Override
    public Map<String, String> details() {
        return Map.of("charset", charset().name(), "delimiter", syntax.delimiter());
    }

    Charset charset() {
        return text.charset();
    }

    @Override
    public @Nullable Cells next() throws IOException {
        Cells record = parse();
        if (record == null) {
            if (last != null && !last.blank() && text.endsInOpenLine()) {
                settings.notifier.notice(
                        "end of " + file, StrictTextReader.openLineNotice(file, StrayQuoteCheck.lastLine(last)));
            }
        } else if (!record.blank()) {
            if (collector.spanningField() >= 0 && settings.options.quote() == null) {
                checkQuotes(record);
            }
            width = record.values().length;
        }
        last = record;
        return record;
    }

    private void checkQuotes(Cells record) {
        if (quotes == null) {
            quotes = new StrayQuoteCheck(syntax.delimiter(), settings.beginning);
        }
        StrayQuoteCheck.Doubt doubt =
                quotes.about(record, collector.spanningField(), width, collector.quotedFields() > 0);
        if (doubt == StrayQuoteCheck.Doubt.NONE || (doubt == StrayQuoteCheck.Doubt.SLIGHT && joined.isFull())) {
            return;
        }
        String lines = record.line() + " to " + StrayQuoteCheck.lastLine(record);
        String mend = "Set the option quote to none if quotes are ordinary text, or to \" if they enclose values.";
        if (doubt == StrayQuoteCheck.Doubt.STRONG) {
            throw new DataflowException(
                    "%s, line %d: quotes join lines %s into one row, but these also read as rows of their own. %s"
                            .formatted(file, record.line(), lines, mend));
        }
        joined.add(lines);
        settings.notifier.notice(
                "quotes in " + file + " from " + titleLines,
                "%s: quotes join lines into one row: lines %s%s. %s"
                        .formatted(file, joined, joined.isFull() ? ", and perhaps later ones" : "", mend));
    }

    private @Nullable Cells parse() throws IOException {
        try {
            return records.hasNext() ? records.next() : null;
        } catch (UncheckedIOException e) {
            if (e.getCause() instanceof CharacterCodingException) {
                throw text.misfit(file, collector.line());
            }
            throw e.getCause();
        } catch (CsvParseException e) {
            if (e.getCause() instanceof DataflowException source && !(source instanceof CellCollector.LimitException)) {
                throw source;
            }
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
            return "a quote is opened and never closed. Close it, or set the option quote to none if it is ordinary text";
        }
        if (message.contains("closing quote")) {
            return "a quoted field is not closed, or has text after its closing quote. Close it, and write a quote"
                    + " inside it twice; or set the option quote to none if quotes are ordinary text, escape if a backslash"
                    + " stands before them, or headerLine if the line is a title";
        }
        return message;
    }
}
