package dev.dataflow.csv.internal;

import dev.dataflow.file.internal.table.Cells;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;

/**
 * Tells a value of several lines from rows that two stray quotes have joined, as in {@code "Heroes} and, further down,
 * {@code Remix 12"}. It reads the record's lines again with those quotes as text, and sees whether they are rows.
 */
final class StrayQuoteCheck {

    /** How plausible it is that a record's lines are rows of their own. */
    enum Doubt {
        NONE,
        SLIGHT,
        STRONG
    }

    private static final int SAMPLE = 2_000;

    private final String delimiter;
    private final Pattern between;
    private final boolean spaced;
    private final boolean needsQuotes;

    /** @param beginning the table's first lines */
    StrayQuoteCheck(String delimiter, String beginning) {
        this.delimiter = delimiter;
        Pattern any = Pattern.compile(Pattern.quote(delimiter));
        Pattern tight = Pattern.compile(any.pattern() + "(?![ \u00a0])");
        String unquoted =
                beginning.substring(0, Math.min(beginning.length(), SAMPLE)).replaceAll("\"[^\"]*\"?", "x");
        // A comma before a space is prose, unless the file writes its delimiters so.
        boolean punctuation = delimiter.equals(",") || delimiter.equals(";");
        this.spaced = punctuation
                && tight.matcher(unquoted).results().count() * 2
                        <= any.matcher(unquoted).results().count();
        this.needsQuotes = Pattern.compile(
                        "(?m)(?:^|%1$s)\"(?=[^\"\r\n]*?%1$s)[^\"\r\n]*+\"(?:$|%1$s)".formatted(any.pattern()))
                .matcher(beginning)
                .find();
        this.between = punctuation && !spaced ? tight : any;
    }

    static boolean spansLines(String field) {
        return field.indexOf('\n') >= 0 || field.indexOf('\r') >= 0;
    }

    /** The line on which the record ends. */
    static long lastLine(Cells record) {
        long line = record.line();
        for (Object value : record.values()) {
            line += value instanceof String text ? (text + ".").lines().count() - 1 : 0;
        }
        return line;
    }

    /**
     * @param column that of the first field with a line end
     * @param widthAbove how many fields the record before it has, or 0
     * @param quotesOthers whether another of its fields is quoted, as only a writer that knows quoting would do
     */
    Doubt about(Cells record, int column, int widthAbove, boolean quotesOthers) {
        String cell = String.valueOf(record.values()[column]);
        int width = record.values().length;
        if (!cell.contains(delimiter) || !between.matcher(cell).find()) {
            // In a single column, nothing speaks for either reading.
            return width == 1 && widthAbove == 1 ? Doubt.SLIGHT : Doubt.NONE;
        }
        Doubt doubt = asRowsOf(width, record, column);
        if (doubt != Doubt.STRONG && widthAbove != width) {
            Doubt other = asRowsOf(widthAbove, record, column);
            doubt = other == Doubt.NONE ? doubt : other;
        }
        // A file that protects a delimiter by quotes cannot be read without them.
        boolean deliberate = needsQuotes || quotesOthers || cell.indexOf('"') >= 0;
        // Where delimiters look like prose, one comma in a value of two lines makes two rows of two fields.
        boolean byChance = spaced && width == 2 && lastLine(record) == record.line() + 1;
        return doubt == Doubt.STRONG && (deliberate || byChance) ? Doubt.SLIGHT : doubt;
    }

    private Doubt asRowsOf(int width, Cells record, int column) {
        if (width < 2) {
            return Doubt.NONE;
        }
        Tally tally = new Tally(width, column);
        List<String> line = new ArrayList<>();
        for (Object value : record.values()) {
            String text = Objects.toString(value, "");
            if (!spansLines(text)) {
                line.add(text);
                continue;
            }
            for (Iterator<String> pieces = text.lines().iterator(); pieces.hasNext(); ) {
                line.addAll(List.of(between.split(pieces.next(), width + 1)));
                if (pieces.hasNext() || spansLines(text.substring(text.length() - 1))) {
                    tally.add(line);
                    line = new ArrayList<>();
                }
            }
            if (line.isEmpty()) {
                line.add("");
            }
        }
        tally.add(line);
        return tally.doubt();
    }

    private static final class Tally {
        private final int width;
        private final int column;
        private List<String> first = List.of();
        private int lines;
        private int rows;
        private boolean lastIsRow;
        private boolean laterFits;

        Tally(int width, int column) {
            this.width = width;
            this.column = column;
        }

        void add(List<String> line) {
            if (lines == 0) {
                first = line;
            } else if (line.stream().allMatch(String::isBlank)) {
                return;
            }
            // Where the quote opens the record, its last line has all the fields whatever the quote means.
            boolean telling = lines > 0 && (column > 0 || first.size() == width);
            boolean fits = line.size() == width
                    && line.stream().filter(field -> !field.isBlank()).count() > 1;
            laterFits |= telling && fits;
            lastIsRow = fits && resemblesFirst(line);
            rows += lastIsRow ? 1 : 0;
            lines++;
        }

        /** Whether it agrees with the first line, in at least half the other columns, on having digits. */
        private boolean resemblesFirst(List<String> line) {
            int votes = 0;
            for (int i = 0; i < Math.min(first.size(), width); i++) {
                if (i != column && !first.get(i).isBlank() && !line.get(i).isBlank()) {
                    boolean here = hasDigit(line.get(i));
                    votes += here == hasDigit(first.get(i)) ? 1 : -1;
                }
            }
            return votes >= 0;
        }

        private static boolean hasDigit(String text) {
            return text.chars().anyMatch(Character::isDigit);
        }

        Doubt doubt() {
            if (rows * 2 > lines && rows >= (lastIsRow ? 2 : 3)) {
                return Doubt.STRONG;
            }
            return laterFits ? Doubt.SLIGHT : Doubt.NONE;
        }
    }
}
