package dev.dataflow.value.internal;

import dev.dataflow.value.Names;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Finds the name that a mistyped one was meant to be. */
public final class NearestName {
    private static final int LONGEST_NAME = 200;
    private static final double MOST_OF_A_TITLE = 0.65;

    private NearestName() {}

    /** The nearest candidate, if at most a third of the typed name has to change. */
    public static Optional<String> to(String typed, Collection<String> candidates) {
        return to(typed, candidates, Math.max(1, typed.length() / 3));
    }

    /** The nearest candidate that is at most so many edits away. */
    public static Optional<String> to(String typed, Collection<String> candidates, int edits) {
        if (typed.length() > LONGEST_NAME) {
            return Optional.empty();
        }
        return candidates.stream()
                .min(Comparator.comparingInt(candidate -> distance(typed, candidate)))
                .filter(nearest -> distance(typed, nearest) <= edits);
    }

    /**
     * A sentence that offers the column nearest to any of the titles, with a space after it; or nothing. Suppliers abbreviate
     * and punctuate freely, so this allows more edits than a typing error takes.
     */
    public static String titleHint(List<String> titles, Collection<String> columns) {
        String nearest = null;
        double least = MOST_OF_A_TITLE;
        for (String column : columns) {
            for (String title : titles) {
                String a = letters(title);
                String b = letters(column);
                int length = Math.max(a.length(), b.length());
                double share = length == 0 || length > LONGEST_NAME ? 1 : (double) distance(a, b) / length;
                if (share < least) {
                    least = share;
                    nearest = column;
                }
            }
        }
        return nearest == null ? "" : "The nearest to '%s' is '%s'. ".formatted(titles.get(0), nearest);
    }

    private static String letters(String title) {
        return Names.key(title).replaceAll("[^\\p{L}\\p{N}]", "");
    }

    /** Edits between the two, whatever their case; swapping two neighbours is one edit. */
    private static int distance(String first, String second) {
        String a = first.toLowerCase(Locale.ROOT);
        String b = second.toLowerCase(Locale.ROOT);
        int[][] edits = new int[a.length() + 1][b.length() + 1];
        for (int i = 0; i <= a.length(); i++) {
            for (int j = 0; j <= b.length(); j++) {
                if (i == 0 || j == 0) {
                    edits[i][j] = i + j;
                    continue;
                }
                int replaced = edits[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                edits[i][j] = Math.min(replaced, Math.min(edits[i - 1][j], edits[i][j - 1]) + 1);
                if (i > 1 && j > 1 && a.charAt(i - 1) == b.charAt(j - 2) && a.charAt(i - 2) == b.charAt(j - 1)) {
                    edits[i][j] = Math.min(edits[i][j], edits[i - 2][j - 2] + 1);
                }
            }
        }
        return edits[a.length()][b.length()];
    }
}
