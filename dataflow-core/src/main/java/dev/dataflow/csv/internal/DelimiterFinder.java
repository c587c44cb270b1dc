package dev.dataflow.csv.internal;

import de.siegmar.fastcsv.reader.CsvParseException;
import dev.dataflow.UsageException;
import dev.dataflow.file.ReadOptions;
import dev.dataflow.file.internal.Gzip;
import dev.dataflow.file.internal.table.Cells;
import dev.dataflow.value.Names;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Finds the delimiter of a file by trying each on its beginning. */
final class DelimiterFinder {
    /** In the order that decides a tie: values hold commas more often than tabs or semicolons, and lists hold pipes. */
    static final String CANDIDATES = "\t;,|";

    private static final int MAX_ROWS = 120;
    private static final int MAX_ROWS_WITH_NAMES = 20;

    private DelimiterFinder() {}

    static char usualFor(String file, @Nullable String format) {
        if (format != null && !CsvFormat.NAMES.contains(format.toLowerCase(Locale.ROOT))) {
            throw new UsageException("The option format cannot be '%s' for CSV. Give csv or tsv.".formatted(format));
        }
        return (format == null ? Gzip.hasEnding(file, ".tsv") : format.equalsIgnoreCase("tsv")) ? '\t' : ',';
    }

    static String find(String file, String beginning, ReadOptions options, List<String> expected) {
        String best = String.valueOf(usualFor(file, options.format()));
        if ("tsv".equalsIgnoreCase(options.format())) {
            return best;
        }
        double bestScore = 0;
        for (int i = 0; i < CANDIDATES.length(); i++) {
            String candidate = CANDIDATES.substring(i, i + 1);
            CsvSyntax syntax = CsvSyntax.of(candidate, options, beginning);
            if (beginning.contains(candidate) && syntax.isSound()) {
                double score = score(rows(beginning, syntax, options), expected);
                if (score > bestScore) {
                    best = candidate;
                    bestScore = score;
                }
            }
        }
        return best;
    }

    private static List<Cells> rows(String beginning, CsvSyntax syntax, ReadOptions options) {
        List<Cells> rows = new ArrayList<>();
        try {
            Iterator<Cells> all =
                    new CellCollector(new StringReader(beginning), syntax, options, 0, /* fromStart= */ true).parse();
            while (rows.size() < MAX_ROWS && all.hasNext()) {
                Cells row = all.next();
                if (!row.blank()) {
                    rows.add(row);
                }
            }
        } catch (CsvParseException e) {
            // The wrong delimiter, a fault that reading will report, or just the end of the beginning.
            if (rows.isEmpty() && e.getCause() != null) {
                rows.add(new Cells(new Object[2], 1, 0, false));
            }
        }
        return rows;
    }

    /** Above all, how many expected names it uncovers; then what share of the rows it splits, and how evenly. */
    private static double score(List<Cells> rows, List<String> expected) {
        List<Integer> counts = rows.stream().map(row -> row.values().length).toList();
        List<Integer> split = counts.stream().filter(count -> count > 1).toList();
        if (split.isEmpty()) {
            return 0;
        }
        long names = namesFound(rows, expected);
        int titles = counts.indexOf(split.get(0));
        if (names < 2 && titles > 0 && (split.size() < 2 || split.size() * 2 <= counts.size() - titles)) {
            // A single column, in which a few values hold this character.
            return 0;
        }
        int even = split.stream()
                .distinct()
                .mapToInt(count -> Collections.frequency(split, count))
                .max()
                .orElseThrow();
        return (names < 2 ? 0 : names * 10) + (split.size() * 2.0 + even) / counts.size();
    }

    private static long namesFound(List<Cells> rows, List<String> expected) {
        if (expected.isEmpty()) {
            return 0;
        }
        Names names = Names.of(expected);
        return rows.stream()
                .limit(MAX_ROWS_WITH_NAMES)
                .mapToLong(row -> Arrays.stream(row.values())
                        .filter(value -> value instanceof String text && names.indexOf(text) >= 0)
                        .count())
                .max()
                .orElse(0);
    }
}
