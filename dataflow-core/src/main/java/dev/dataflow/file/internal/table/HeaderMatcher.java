package dev.dataflow.file.internal.table;

import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Checks whether a row repeats the table's header, as where two files were joined. */
final class HeaderMatcher {
    private static final char BYTE_ORDER_MARK = '\ufeff';

    private final List<String> titles;
    private final int firstColumn;
    private final long initials;

    enum Match {
        NONE,
        SAME,
        REORDERED
    }

    HeaderMatcher(@Nullable Cells header) {
        this.titles = header == null ? List.of() : titlesOf(header);
        this.firstColumn = header == null ? 0 : header.firstColumn();
        long bits = 0;
        for (String title : titles) {
            bits |= title.isEmpty() ? 0 : bit(title);
        }
        this.initials = bits;
    }

    /** Asked of every row, so one value's first letter and length rule out most. */
    Match match(Cells row) {
        boolean candidate = firstColumn < row.count()
                && row.values()[firstColumn] instanceof String text
                && !text.isEmpty()
                && ((initials & bit(text)) != 0 || text.charAt(0) == BYTE_ORDER_MARK);
        return candidate && titles.contains(plain(row.text(firstColumn))) ? compare(row) : Match.NONE;
    }

    private Match compare(Cells row) {

        List<String> found = titlesOf(row);
        if (found.equals(titles)) {
            return Match.SAME;
        }
        return found.size() == titles.size() && found.containsAll(titles) ? Match.REORDERED : Match.NONE;
    }

    boolean sharesTitle(Cells row) {
        return row.columns().anyMatch(i -> i < titles.size() && titles.get(i).equals(plain(row.text(i))));
    }

    boolean isOneWord() {
        return titles.size() == 1;
    }

    private static long bit(String text) {
        char first = text.charAt(0);
        // Digits begin most keys and few titles, so they have a bit of their own.
        return first <= '9' ? 1 : 2L << (Character.toLowerCase(first) * 7 + text.length()) % 63;
    }

    private static List<String> titlesOf(Cells row) {
        return IntStream.range(0, row.extent())
                .mapToObj(i -> plain(row.text(i)))
                .toList();
    }

    /** A later file's byte-order mark is text to the parser, and so are the quotes after it. */
    private static String plain(String title) {
        boolean marked = !title.isEmpty() && title.charAt(0) == BYTE_ORDER_MARK;
        return (marked ? title.substring(1).replace("\"", "") : title).toLowerCase(Locale.ROOT);
    }
}
