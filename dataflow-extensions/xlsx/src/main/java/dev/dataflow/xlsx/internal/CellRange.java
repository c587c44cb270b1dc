package dev.dataflow.xlsx.internal;

import org.jspecify.annotations.Nullable;

/** A rectangle of cells such as {@code A1:B3}. Rows count from 1 and columns from 0, and both ends are included. */
public record CellRange(int top, int left, int bottom, int right) {
    private static final int LETTERS = 26;
    private static final int MAX_LETTERS = 4;

    /** Null for anything but two corners. */
    public static @Nullable CellRange parse(@Nullable String reference) {
        int colon = reference == null ? -1 : reference.indexOf(':');
        if (reference == null || colon < 0) {
            return null;
        }
        String from = reference.substring(0, colon).replace("$", "");
        String to = reference.substring(colon + 1).replace("$", "");
        try {
            CellRange area = new CellRange(rowOf(from), columnOf(from), rowOf(to), columnOf(to));
            return area.top > 0 && area.left >= 0 && area.top <= area.bottom && area.left <= area.right ? area : null;
        } catch (NumberFormatException e) {
            return null;
        }
    }

    private static int rowOf(String cell) {
        return Integer.parseInt(cell.substring(lettersIn(cell)));
    }

    static int columnOf(String cell) {
        int column = 0;
        for (int i = 0, letters = lettersIn(cell); i < letters; i++) {
            column = column * LETTERS + Character.toUpperCase(cell.charAt(i)) - 'A' + 1;
        }
        return column - 1;
    }

    private static int lettersIn(String cell) {
        int letters = 0;
        while (letters < Math.min(cell.length(), MAX_LETTERS) && cell.charAt(letters) >= 'A') {
            letters++;
        }
        return letters;
    }

    static String letters(int column) {
        return (column < LETTERS ? "" : letters(column / LETTERS - 1)) + (char) ('A' + column % LETTERS);
    }

    @Override
    public String toString() {
        return letters(left) + top + ":" + letters(right) + bottom;
    }
}
