package dev.dataflow.jdbc.internal.mapping;

import static dev.dataflow.value.internal.RecordNotices.isValue;

import dev.dataflow.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;

/** Looks through the rows of one header for the first value in some columns, and for the first gap in others. */
final class ValueWatch {
    private static final int SEEN = -1;

    private final int[] whole;
    private final IntConsumer onGap;
    private final List<Awaited> awaited = new ArrayList<>();

    private record Awaited(int column, Runnable action) {}

    /** @param onGap takes a place in {@code columns} */
    ValueWatch(List<Integer> columns, IntConsumer onGap) {
        this.whole = columns.stream().mapToInt(Integer::intValue).toArray();
        this.onGap = onGap;
    }

    /** Runs the action at the column's first value. If it throws, it runs at the next value too. */
    void onValue(int column, Runnable action) {
        awaited.add(new Awaited(column, action));
    }

    void see(Row row) {
        for (int i = awaited.size() - 1; i >= 0; i--) {
            if (isValue(row.get(awaited.get(i).column))) {
                awaited.get(i).action.run();
                awaited.remove(i);
            }
        }
        if (row.hasGaps()) {
            for (int place = 0; place < whole.length; place++) {
                if (whole[place] != SEEN && !row.has(whole[place])) {
                    whole[place] = SEEN;
                    onGap.accept(place);
                }
            }
        }
    }

    static boolean hasValueIn(List<Row> rows, String column) {
        return rows.stream().anyMatch(row -> row.header().indexOf(column) >= 0 && isValue(row.get(column)));
    }
}
