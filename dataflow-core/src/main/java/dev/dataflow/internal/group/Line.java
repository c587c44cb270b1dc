package dev.dataflow.internal.group;

import dev.dataflow.DataflowException;
import dev.dataflow.Position;
import dev.dataflow.RejectedItemException;
import dev.dataflow.Row;
import dev.dataflow.internal.engine.Outcome;
import dev.dataflow.value.ToRow;
import org.jspecify.annotations.Nullable;

/** A line that is good or bad, until its group is complete. */
final class Line {
    final Outcome outcome;
    final long bytes;
    /** Empty where the source has no files. */
    final String file;

    /** Null for a bad line. */
    @Nullable
    Object key;
    /** As {@link KeyText} spells the key; empty if it is not known. */
    String text = "";

    /** How many filtered lines follow, which commit with this one. */
    long filtered;
    /** The position after those. */
    @Nullable
    Position after;

    Line(Outcome outcome, long bytes, String file) {
        this.outcome = outcome;
        this.bytes = bytes;
        this.file = file;
        this.after = outcome.after;
    }

    boolean isBad() {
        return outcome.isRefused();
    }

    /** The line as the source had it, if that has columns. */
    @Nullable
    Row input() {
        Object input = outcome.input();
        try {
            return input == null ? null : input instanceof Row row ? row : new ToRow().apply(input);
        } catch (DataflowException | RejectedItemException noColumns) {
            return null;
        }
    }
}
