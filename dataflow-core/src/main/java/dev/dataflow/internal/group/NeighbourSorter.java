package dev.dataflow.internal.group;

import dev.dataflow.Row;
import dev.dataflow.RunContext;
import dev.dataflow.internal.commit.BatchWeigher;
import dev.dataflow.internal.engine.Outcome;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Cuts a source's lines into groups. A bad line joins each group that it may belong to, and so can tie two together. */
final class NeighbourSorter implements LineSorter {
    private static final int LINES_TO_LEARN_FROM = 1_000;

    private final Grouping grouping;
    private final RunContext run;
    private final Consumer<Line> keys;
    private final Consumer<List<Line>> groups;

    private @Nullable KeyColumns columns;
    /** The lines that wait until the key's columns are known. */
    private final HeldLines head;

    private HeldLines open;
    /** The bad lines after the last good one. */
    private HeldLines bad;

    private @Nullable Line lastGood;
    private @Nullable Line last;

    /** @param keys is given the first line of each run of one key */
    NeighbourSorter(Grouping grouping, RunContext run, Consumer<Line> keys, Consumer<List<Line>> groups) {
        this.grouping = grouping;
        this.run = run;
        this.keys = keys;
        this.groups = groups;
        this.columns = run.settled(KeyColumns.DECISION).orElse(null);
        this.head = new HeldLines(grouping.withMaxLines(Integer.MAX_VALUE));
        this.open = new HeldLines(grouping);
        this.bad = new HeldLines(grouping);
    }

    @Override
    public void add(Line line) {
        last = line;
        if (columns != null) {
            place(line);
            return;
        }
        head.add(line);
        if (head.lines.size() >= LINES_TO_LEARN_FROM || head.bytes >= BatchWeigher.BATCH_BYTES) {
            columns();
        }
    }

    private KeyColumns columns() {
        if (columns == null) {
            KeyColumns found = KeyColumns.find(head.lines, grouping.fields());
            // Without a good line there was nothing to learn from, and the next file may do better.
            columns = found.parts().isEmpty() ? found : run.settle(KeyColumns.DECISION, () -> found);
            head.lines.forEach(this::place);
            head.lines.clear();
            head.bytes = 0;
        }
        return columns;
    }

    private void place(Line line) {
        if (line.isBad()) {
            bad.add(line);
            return;
        }
        boolean goesOn = lastGood != null && lastGood.text.equals(line.text);
        if (!bad.lines.isEmpty()) {
            placeBadLines(line, goesOn);
        } else if (!goesOn) {
            cut();
        }
        if (!goesOn) {
            keys.accept(line);
        }
        open.add(line);
        lastGood = line;
    }

    /** Adds the bad lines between the last good one and the next, with a cut wherever nothing ties the two sides together. */
    private void placeBadLines(@Nullable Line next, boolean withinGroup) {
        List<Line> lines = bad.lines;
        bad = new HeldLines(grouping);
        // Gap n lies before line n, and the last gap before the next good line.
        BitSet tied = new BitSet();
        tied.set(0, withinGroup ? lines.size() + 1 : 0);
        String ownKey = "";
        int ownSince = 0;
        for (int i = 0; i < lines.size(); i++) {
            Line line = lines.get(i);
            Row input = line.input();
            if (input == null || !columns().canCompare(input)) {
                tied.set(i, i + 2);
                continue;
            }
            KeyColumns.Fit before = columns().fit(input, lastGood);
            KeyColumns.Fit after = columns().fit(input, next);
            if (before != KeyColumns.Fit.NO || after != KeyColumns.Fit.NO) {
                tied.set(0, before.compareTo(after) >= 0 ? i + 1 : 0);
                tied.set(i + 1, after.compareTo(before) >= 0 ? lines.size() + 1 : i + 1);
                continue;
            }
            String key = columns().keyOf(input, line.outcome.reason());
            if (key.isEmpty()) {
                tied.set(i, i + 2);
            } else if (!ownKey.isEmpty() && KeyText.loose(key).equals(KeyText.loose(ownKey))) {
                tied.set(ownSince + 1, i + 1);
            } else {
                ownKey = key;
                ownSince = i;
                if (!columns().all().isEmpty()) {
                    line.text = key;
                    keys.accept(line);
                }
            }
        }
        for (int i = 0; i <= lines.size(); i++) {
            if (!tied.get(i)) {
                cut();
            }
            if (i < lines.size()) {
                open.add(lines.get(i));
            }
        }
    }

    private void cut() {
        if (!open.lines.isEmpty()) {
            List<Line> lines = open.lines;
            open = new HeldLines(grouping);
            groups.accept(lines);
        }
    }

    @Override
    public boolean addFiltered(Outcome filtered) {
        if (last != null) {
            last.filtered++;
            last.after = filtered.after;
        }
        return last != null;
    }

    @Override
    public void flush() {
        if (last != null) {
            columns();
            placeBadLines(null, false);
            cut();
            lastGood = null;
            last = null;
            columns = run.settled(KeyColumns.DECISION).orElse(null);
        }
    }
}
