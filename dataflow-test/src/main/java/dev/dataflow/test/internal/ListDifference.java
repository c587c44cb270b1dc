package dev.dataflow.test.internal;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;

/** Says in a few words how a list differs from the expected one. */
public final class ListDifference {
    private static final int SHOWN = 5;

    private ListDifference() {}

    /**
     * Such as "lacks [3] and has [2] too many"; empty if they are alike.
     *
     * @param mayRepeat whether an expected element may occur more often
     */
    public static Optional<String> of(List<?> expected, List<?> actual, boolean mayRepeat) {
        List<?> missing = without(expected, actual);
        List<?> surplus = without(actual, expected);
        if (mayRepeat) {
            surplus.removeAll(new HashSet<>(expected));
        }
        List<String> faults = new ArrayList<>();
        if (!missing.isEmpty()) {
            faults.add("lacks " + firstFew(missing));
        }
        if (!surplus.isEmpty()) {
            faults.add("has " + firstFew(surplus) + " too many");
        }
        boolean inOrder = mayRepeat
                ? expected.stream()
                        .distinct()
                        .toList()
                        .equals(actual.stream().distinct().toList())
                : expected.equals(actual);
        if (faults.isEmpty() && !inOrder) {
            faults.add("is in another order: " + firstFew(actual));
        }
        return faults.isEmpty() ? Optional.empty() : Optional.of(String.join(" and ", faults));
    }

    public static String firstFew(List<?> elements) {
        return elements.size() <= SHOWN
                ? elements.toString()
                : "%s and %d more".formatted(elements.subList(0, SHOWN), elements.size() - SHOWN);
    }

    private static List<?> without(List<?> elements, List<?> taken) {
        List<?> rest = new ArrayList<>(elements);
        taken.forEach(rest::remove);
        return rest;
    }
}
