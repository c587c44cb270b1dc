package dev.dataflow.internal.group;

import dev.dataflow.Position;
import dev.dataflow.internal.engine.Outcome;
import dev.dataflow.internal.engine.ReplayRoute;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Gathers the lines that were rejected together, which are replayed only if all are there. */
final class ReplaySorter implements LineSorter {
    private final Grouping grouping;
    private final String stage;
    private final Consumer<Line> keys;
    private final GroupOutput output;

    private final List<Line> lines = new ArrayList<>();
    private final BitSet present = new BitSet();
    private ReplayRoute.@Nullable Member current;
    private @Nullable Position after;
    private long filtered;

    ReplaySorter(Grouping grouping, String stage, Consumer<Line> keys, GroupOutput output) {
        this.grouping = grouping;
        this.stage = stage;
        this.keys = keys;
        this.output = output;
    }

    @Override
    public void add(Line line) {
        note(line.outcome);
        lines.add(line);
        flushIfComplete();
    }

    @Override
    public boolean addFiltered(Outcome outcome) {
        note(outcome);
        filtered++;
        flushIfComplete();
        return true;
    }

    private void note(Outcome outcome) {
        ReplayRoute.Member member = Objects.requireNonNull(outcome.replayed).group();
        if (member == null
                || current == null
                || member.first() != current.first()
                || member.size() != current.size()
                || present.get(member.index())) {
            flush();
        }
        current = member;
        after = outcome.after;
        present.set(member == null ? 0 : member.index());
    }

    private void flushIfComplete() {
        if (current == null || present.cardinality() == current.size()) {
            flush();
        }
    }

    @Override
    public void flush() {
        if (present.isEmpty()) {
            return;
        }
        if (current == null || present.cardinality() < current.size()) {
            String reason = current == null
                    ? "It was rejected before the dataflow had groups, so the rest of its group is not known. Load the group again from its source."
                    : "Only %d of the %d lines that were rejected together are here. Replay them all, one after another."
                            .formatted(present.cardinality(), current.size());
            lines.forEach(line -> line.outcome.rejectAsStray(stage, grouping.step(), reason));
        }
        output.emit(groups(), filtered, after);
        lines.clear();
        present.clear();
        filtered = 0;
    }

    /** While a line is bad, all stay together. Otherwise they may turn out to be several groups. */
    private List<List<Line>> groups() {
        if (lines.stream().anyMatch(Line::isBad)) {
            return List.of(lines);
        }
        lines.sort(Comparator.comparingInt(
                line -> Objects.requireNonNull(route(line).group()).index()));
        Map<String, List<Line>> byKey = new LinkedHashMap<>();
        lines.forEach(line ->
                byKey.computeIfAbsent(line.text, any -> new ArrayList<>()).add(line));
        for (List<Line> group : byKey.values()) {
            // A group that was expanded is stored once for each element that was rejected.
            if (route(group.get(0)).elements().isEmpty()) {
                keys.accept(group.get(0));
            }
        }
        return List.copyOf(byKey.values());
    }

    private static ReplayRoute route(Line line) {
        return Objects.requireNonNull(line.outcome.replayed);
    }
}
