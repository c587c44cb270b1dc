package dev.dataflow.jdbc.internal.change;

import dev.dataflow.UsageException;
import dev.dataflow.jdbc.Guard;
import dev.dataflow.jdbc.Missing;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The options of a writer that gathers its rows.
 *
 * @param missing null unless it is a sync
 * @param scope columns that are given constants
 * @param period how long to keep a history, if the user has said
 * @param replacing null unless it is a replace
 */
public record ChangeOptions(
        @Nullable Missing missing,
        List<String> scope,
        List<Guard> guards,
        @Nullable Duration period,
        boolean mayBeEmpty,
        @Nullable ReplaceGuards replacing) {
    public static final ChangeOptions ATOMIC = new ChangeOptions(null, List.of(), List.of(), null, false, null);
    private static final Duration HISTORY_OF_A_SYNC = Duration.ofDays(30);
    private static final Guard REMOVES_MUCH = Guard.removesShare(0.2).beyondRows(10);

    static ChangeOptions replacing(ReplaceGuards guards) {
        return new ChangeOptions(null, List.of(), List.of(), null, false, guards);
    }

    public ChangeOptions syncing(Missing how) {
        return new ChangeOptions(how, scope, guards, period, mayBeEmpty, replacing);
    }

    public ChangeOptions within(String column) {
        return new ChangeOptions(
                missing,
                Stream.concat(scope.stream(), Stream.of(column)).toList(),
                guards,
                period,
                mayBeEmpty,
                replacing);
    }

    public ChangeOptions guarded(Guard guard) {
        return new ChangeOptions(
                missing,
                scope,
                Stream.concat(guards.stream(), Stream.of(guard)).toList(),
                period,
                mayBeEmpty,
                replacing);
    }

    public ChangeOptions keeping(Duration history) {
        if (history.isNegative()) {
            throw new UsageException("The history is to be kept for %s. Give a time from zero.".formatted(history));
        }
        return new ChangeOptions(missing, scope, guards, history, mayBeEmpty, replacing);
    }

    public ChangeOptions allowingEmpty() {
        return new ChangeOptions(missing, scope, guards, period, true, replacing);
    }

    Duration history() {
        return period != null ? period : missing != null ? HISTORY_OF_A_SYNC : Duration.ZERO;
    }

    /** With the limit that a sync has unless the user sets another. */
    List<Guard> allGuards() {
        return missing == null || counts(Guard.Counted.REMOVED)
                ? guards
                : Stream.concat(Stream.of(REMOVES_MUCH), guards.stream()).toList();
    }

    /** Whether anything may want to see the single changes. Once a person has approved them, they are compared with those shown. */
    boolean looksAtRows() {
        return !history().isZero() || !guards.isEmpty();
    }

    boolean counts(Guard.Counted counted) {
        return guards.stream().anyMatch(guard -> guard.counted() == counted);
    }
}
