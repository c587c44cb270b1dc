package dev.dataflow.value;

import dev.dataflow.value.internal.NearestName;
import java.text.Normalizer;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Finds names whatever their case, spaces, underscores, hyphens or Unicode form. */
public final class Names {
    private static final int NONE = -1;

    private final Map<String, Integer> exact = new HashMap<>();
    private final Map<String, Integer> loose = new HashMap<>();

    private Names(List<String> names) {
        for (int i = 0; i < names.size(); i++) {
            exact.putIfAbsent(names.get(i), i);
            loose.putIfAbsent(key(names.get(i)), i);
        }
    }

    public static Names of(List<String> names) {
        return new Names(names);
    }

    /** The index of exactly this name, else of the first that matches loosely, else -1. */
    public int indexOf(String name) {
        Integer index = exact.get(name);
        return index != null ? index : loose.getOrDefault(key(name), NONE);
    }

    /**
     * For each wanted name, the index of the given name that matches it, or -1. Exact matches go first, and no given
     * name is used twice.
     */
    public static int[] match(List<String> wanted, List<String> given) {
        Names index = new Names(given);
        int[] matches = new int[wanted.size()];
        Arrays.setAll(matches, i -> index.exact.getOrDefault(wanted.get(i), NONE));
        boolean[] used = new boolean[given.size()];
        for (int match : matches) {
            if (match != NONE) {
                used[match] = true;
            }
        }
        Map<String, Integer> free = new HashMap<>();
        for (int i = 0; i < used.length; i++) {
            if (!used[i]) {
                free.putIfAbsent(key(given.get(i)), i);
            }
        }
        for (int i = 0; i < matches.length; i++) {
            Integer match = matches[i] == NONE ? free.remove(key(wanted.get(i))) : null;
            if (match != null) {
                matches[i] = match;
            }
        }
        return matches;
    }

    /** What names that match have in common: {@code Unit Price}, {@code unit_price} and {@code unitPrice} give one. */
    public static String key(String name) {
        // Upper case first, so that ß and ss, and the two Greek sigmas, come out alike.
        String folded = Normalizer.normalize(name, Normalizer.Form.NFKC)
                .toUpperCase(Locale.ROOT)
                .toLowerCase(Locale.ROOT);
        StringBuilder key = new StringBuilder(folded.length());
        for (int i = 0; i < folded.length(); i++) {
            char c = folded.charAt(i);
            if (c != '_' && c != '-' && !Character.isWhitespace(c) && Character.getType(c) != Character.FORMAT) {
                key.append(c);
            }
        }
        return key.toString();
    }

    /** A sentence that suggests the known name nearest to a mistyped one, with a space after it; or nothing. */
    public static String hint(String typed, Collection<String> known) {
        return NearestName.to(typed, known)
                .map(name -> "Did you mean '" + name + "'? ")
                .orElse("");
    }
}
