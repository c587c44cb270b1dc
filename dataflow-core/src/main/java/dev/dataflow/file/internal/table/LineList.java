package dev.dataflow.file.internal.table;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Names lines for a notice, such as "lines 3, 7 to 9", in a bounded length. They are added in rising order. */
final class LineList {
    private static final int MAX_RANGES = 40;

    private final List<Range> ranges = new ArrayList<>();
    private long unnamed;
    private long last;
    private long additions;

    /** Both ends are included. */
    record Range(long from, long to) {
        @Override
        public String toString() {
            return from == to ? Long.toString(from) : from + " to " + to;
        }
    }

    static String of(long from, long to) {
        return (from == to ? "line " : "lines ") + new Range(from, to);
    }

    /** Returns whether it is worth telling the list again now, which is ever more rarely so. */
    boolean add(long from, long to) {
        if (unnamed == 0 && !ranges.isEmpty() && from == last + 1) {
            ranges.add(new Range(ranges.remove(ranges.size() - 1).from, to));
        } else if (ranges.size() < MAX_RANGES) {
            ranges.add(new Range(from, to));
        } else {
            unnamed += to - from + 1;
        }
        last = to;
        return Long.bitCount(++additions) == 1;
    }

    boolean isEmpty() {
        return ranges.isEmpty();
    }

    @Override
    public String toString() {
        if (ranges.size() == 1) {
            return of(ranges.get(0).from, last);
        }
        return ranges.stream().map(Range::toString).collect(Collectors.joining(", ", "lines ", ""))
                + (unnamed == 0 ? "" : " and %d more up to line %d".formatted(unnamed, last));
    }
}
