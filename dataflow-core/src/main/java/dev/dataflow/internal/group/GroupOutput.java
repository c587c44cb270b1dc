package dev.dataflow.internal.group;

import dev.dataflow.Position;
import dev.dataflow.internal.engine.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Makes outcomes of complete groups, up to the run's limit. */
final class GroupOutput {
    /** What even a short line takes in memory. It keeps a batch of groups to about as many lines as any other batch has. */
    private static final int BYTES_AROUND_LINE = 300;

    private final String stage;
    private final int step;
    private final Consumer<Outcome> next;
    private long allowed;

    /** @param allowed how many more lines to hand on; a group that has begun by then is still handed on whole */
    GroupOutput(String stage, int step, long allowed, Consumer<Outcome> next) {
        this.stage = stage;
        this.step = step;
        this.allowed = allowed;
        this.next = next;
    }

    boolean isFull() {
        return allowed <= 0;
    }

    void emit(List<Line> lines) {
        if (!isFull()) {
            long filtered = 0;
            for (Line line : lines) {
                filtered += line.filtered;
            }
            emit(List.of(lines), filtered, lines.get(lines.size() - 1).after);
        }
    }

    /** Hands on groups and filtered lines that commit together. */
    void emit(List<List<Line>> groups, long filtered, @Nullable Position after) {
        if (isFull()) {
            return;
        }
        long read = filtered;
        Outcome held = filtered == 0 ? null : Outcome.ofFiltered(filtered);
        for (List<Line> lines : groups) {
            if (held != null) {
                next.accept(held);
            }
            held = outcomeOf(lines);
            read += lines.size();
        }
        Objects.requireNonNull(held).complete(read, after);
        allowed -= read;
        next.accept(held);
    }

    private Outcome outcomeOf(List<Line> lines) {
        List<Outcome> members = new ArrayList<>(lines.size());
        Outcome cause = null;
        long bytes = 0;
        for (Line line : lines) {
            members.add(line.outcome);
            cause = cause == null && line.isBad() ? line.outcome : cause;
            bytes += line.bytes + BYTES_AROUND_LINE;
        }
        Outcome group = Outcome.ofGroup(members, bytes);
        if (cause != null) {
            boolean several = lines.stream()
                            .filter(line -> !line.isBad())
                            .map(line -> line.text)
                            .distinct()
                            .count()
                    > 1;
            String reason = (several
                            ? "Its group is rejected because %s is bad, and may belong to it: %s"
                            : "Its group is rejected because %s is bad: %s")
                    .formatted(cause.place(), cause.reason());
            members.stream()
                    .filter(member -> !member.isRefused())
                    .forEach(member -> member.reject(stage, step, reason, 0));
        }
        return group;
    }
}
