package dev.dataflow.file.internal.table;

import dev.dataflow.value.Names;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Compares each of a table's first rows, given by index, with those below it, to help find the header. */
final class LeadingRows {
    private static final int ROWS_COMPARED = 20;
    private static final int NEAREST_ROWS = 3;
    private static final int WORDS_OF_A_TITLE = 4;
    private static final Pattern YEAR = Pattern.compile("(19|20)\\d\\d");
    private static final Pattern DIGITS = Pattern.compile("\\d+");
    private static final Pattern IDENTIFIER = Pattern.compile("(\\p{Ll}[\\p{L}\\d_]*)?");

    private final List<Cells> rows;
    private final Set<String> expected;

    /** @param expected names that the header probably has */
    LeadingRows(List<Cells> rows, List<String> expected) {
        this.rows = rows;
        this.expected = expected.stream().map(Names::key).collect(Collectors.toSet());
    }

    Cells get(int index) {
        return rows.get(index);
    }

    Stream<Cells> above(int index) {
        return rows.stream().limit(index);
    }

    int size() {
        return rows.size();
    }

    int expectedCount() {
        return expected.size();
    }

    boolean isExpected(String title) {
        return !expected.isEmpty() && expected.contains(Names.key(title));
    }

    long expectedIn(Cells row) {
        return row.texts().filter(this::isExpected).map(Names::key).distinct().count();
    }

    boolean followsGap(int index) {
        return index > 0
                && index < rows.size()
                && get(index).line() > get(index - 1).line() + 1;
    }

    /** Whether the row holds only text, or text and then years, as the header of a time series does. */
    boolean isLabels(int index) {
        Cells row = get(index);
        int years = 0;
        for (int column = 0; column < row.count(); column++) {
            if (row.kind(column).isTyped()) {
                if (!YEAR.matcher(row.text(column)).matches()) {
                    return false;
                }
                years++;
            }
        }
        return years != 1 || index == 0;
    }

    /** Whether the row has a label where most rows below have numbers or dates. */
    boolean headsTypedColumn(int index) {
        Cells row = get(index);
        return isLabels(index)
                && row.columns()
                        .anyMatch(column -> row.kind(column) == CellKind.TEXT
                                && (kindBelow(index, column).isTyped() || beginsTyped(index, column)));
    }

    /** Rows further down may be those of another table. */
    private boolean beginsTyped(int index, int column) {
        List<CellKind> nearest = below(index).stream()
                .map(row -> row.kind(column))
                .filter(CellKind::tells)
                .limit(NEAREST_ROWS)
                .toList();
        return nearest.size() > 1 && CellKind.usual(nearest.stream()).isTyped();
    }

    /** Whether each of the row's values is of the kind that its column has below the given row. */
    boolean fitsBelow(Cells row, int index) {
        return row.columns().allMatch(column -> {
            CellKind kind = row.kind(column);
            CellKind below = kindBelow(index, column);
            return !kind.tells() || !below.tells() || below == kind;
        });
    }

    /** Whether the row names every column but the first, each differently, as the header of a cross table does. */
    boolean hasEmptyCorner(int index) {
        Cells row = get(index);
        return !row.has(0) && !followsGap(index + 1) && row.texts().distinct().count() == usualExtentBelow(index) - 1;
    }

    boolean readsLikeData(int index) {
        return !isLabels(index) && index + 1 < rows.size() && fitsBelow(get(index), index);
    }

    /** Whether a label is built as most values below it are, as {@code a4} is above {@code a5} and {@code a6}. */
    boolean resemblesRowsBelow(int index) {
        Cells row = get(index);
        List<Cells> below = below(index).stream()
                .filter(other -> !row.columns().allMatch(i -> row.text(i).equals(other.text(i))))
                .toList();
        return !hasRunOfYears(row)
                && row.columns().anyMatch(column -> {
                    String shape = shape(row, column);
                    long alike = below.stream()
                            .filter(other -> shape(other, column).equals(shape))
                            .count();
                    boolean plainWord = shape.equals(row.text(column));
                    return alike * 2 > below.size() && (alike > 1 || (index > 0 && !plainWord));
                });
    }

    /** Three years in a row are titles, even above amounts that could be years. */
    private static boolean hasRunOfYears(Cells row) {
        int run = 0;
        int last = 0;
        for (int column = 0; column < row.count() && run < 3; column++) {
            String text = row.text(column);
            int year = YEAR.matcher(text).matches() ? Integer.parseInt(text) : 0;
            run = Math.abs(year - last) == 1 ? run + 1 : 1;
            last = year;
        }
        return run == 3;
    }

    static String shape(Cells row, int column) {
        String text = row.text(column);
        if (YEAR.matcher(text).matches()) {
            return "a year";
        }
        if (isAddress(text)) {
            return "an address";
        }
        return DIGITS.matcher(text).replaceAll("<digits>");
    }

    static boolean isAddress(String text) {
        return text.indexOf('@') > 0 || text.contains("://");
    }

    boolean readsLikeProse(int index) {
        Cells row = get(index);
        return row.filled() <= WORDS_OF_A_TITLE && row.texts().anyMatch(LeadingRows::isProse);
    }

    private static boolean isProse(String text) {
        return isSentence(text)
                || (text.contains(" ")
                        && text.chars().filter(Character::isDigit).count() > 1);
    }

    static boolean isSentence(String text) {
        return isCaption(text) || text.split(" ", -1).length >= WORDS_OF_A_TITLE;
    }

    static boolean isCaption(String text) {
        return text.endsWith(":") || text.contains(": ");
    }

    /** Whether the row is spelled as programs name columns, and as nobody writes a title: {@code sku, unit_price}. */
    boolean readsLikeIdentifiers(int index) {
        return get(index).texts().allMatch(IDENTIFIER.asMatchPredicate());
    }

    /** Whether the row has text with digits, such as {@code about 30}, above a column of numbers or dates. */
    boolean hasMistypedValue(int index) {
        Cells row = get(index);
        return row.columns()
                .anyMatch(column ->
                        row.hasDigit(column) && kindBelow(index, column).isTyped());
    }

    int usualExtentBelow(int index) {
        int[] extents = below(index).stream().mapToInt(Cells::extent).sorted().toArray();
        return extents.length == 0 ? 0 : extents[(extents.length - 1) / 2];
    }

    CellKind kindBelow(int index, int column) {
        return CellKind.usual(below(index).stream().map(row -> row.kind(column)));
    }

    /** The columns that the row leaves empty, although most rows below fill them. */
    IntStream holes(int index) {
        List<Cells> below = below(index);
        return IntStream.range(0, usualExtentBelow(index))
                .filter(column -> !get(index).has(column) && Cells.most(below, row -> row.has(column)));
    }

    private List<Cells> below(int index) {
        return rows.subList(index + 1, Math.min(rows.size(), index + 1 + ROWS_COMPARED));
    }
}
