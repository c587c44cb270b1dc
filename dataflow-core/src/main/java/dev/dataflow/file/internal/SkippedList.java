package dev.dataflow.file.internal;

import java.util.ArrayList;
import java.util.List;

/** Things that a reader passed over, for a notice: the first by name, and the rest by their number. */
public final class SkippedList {
    private static final int NAMED = 20;

    private final List<String> names = new ArrayList<>();
    private long more;

    public void add(String name) {
        if (names.size() < NAMED) {
            names.add(name);
        } else {
            more++;
        }
    }

    /** Whether any more would only be counted. */
    public boolean isFull() {
        return names.size() == NAMED;
    }

    public boolean isEmpty() {
        return names.isEmpty();
    }

    @Override
    public String toString() {
        return String.join(", ", names) + (more == 0 ? "" : " and " + more + " more");
    }
}
