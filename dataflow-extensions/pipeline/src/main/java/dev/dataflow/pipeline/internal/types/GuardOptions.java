package dev.dataflow.pipeline.internal.types;

import dev.dataflow.Default;
import dev.dataflow.UsageException;
import dev.dataflow.jdbc.Guard;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/**
 * The option {@code holdIf}. A limit is a number or a text, as {@link GuardLimit} reads it.
 *
 * @param moves by column
 * @param empties a limit for each column
 * @param sql by description
 */
public record GuardOptions(
        Optional<Object> removed,
        Optional<Object> changed,
        Optional<Object> rejected,
        @Default("{}") Map<String, Move> moves,
        @Default("{}") Map<String, Object> empties,
        @Default("{}") Map<String, Query> sql) {

    public record Move(double factor, Optional<Object> over) {}

    public record Query(String query, Optional<Object> over) {}

    /** A guard as it was asked for, with the names that lead to it. */
    private record Wanted(List<String> path, Optional<Object> limit, Supplier<Guard> guard) {
        List<Guard> guards() {
            Guard unlimited = guard.get();
            List<GuardLimit> limits = GuardLimit.parse(limit);
            if (unlimited.query() != null && limits.stream().anyMatch(one -> one.share() > 0)) {
                throw new UsageException("What a query finds is no share of anything. Give a number of rows.");
            }
            return limits.stream().map(one -> one.on(unlimited)).toList();
        }
    }

    private List<Wanted> wanted() {
        List<Wanted> all = new ArrayList<>();
        removed.ifPresent(any -> all.add(new Wanted(List.of("removed"), removed, () -> Guard.removesRows(0))));
        changed.ifPresent(any -> all.add(new Wanted(List.of("changed"), changed, () -> Guard.changesRows(0))));
        rejected.ifPresent(any -> all.add(new Wanted(List.of("rejected"), rejected, () -> Guard.rejectsRows(0))));
        moves.forEach((column, move) -> all.add(
                new Wanted(List.of("moves", column), move.over, () -> Guard.movesByFactor(column, move.factor, 0))));
        empties.forEach((column, limit) ->
                all.add(new Wanted(List.of("empties", column), Optional.of(limit), () -> Guard.empties(column, 0))));
        sql.forEach((name, query) ->
                all.add(new Wanted(List.of("sql", name), query.over, () -> Guard.finds(name, query.query))));
        return all;
    }

    boolean isEmpty() {
        return wanted().isEmpty();
    }

    /** A guard that could never trip is refused, since it would pass for a protection. */
    void check(boolean updates, boolean removes, BiConsumer<List<String>, String> problem) {
        for (Wanted one : wanted()) {
            List<String> path = SupplyOptions.below(List.of("holdIf"), one.path.toArray(String[]::new));
            String kind = one.path.get(0);
            if (kind.equals("removed") && !removes) {
                problem.accept(path, "Only a sync removes rows. Remove this guard, or give 'missing'.");
            } else if (!updates && List.of("changed", "moves", "empties").contains(kind)) {
                problem.accept(
                        path, "Only an upsert changes rows. Remove this guard, or make it an upsert with a 'key'.");
            }
            try {
                one.guards();
            } catch (UsageException e) {
                problem.accept(path, String.valueOf(e.getMessage()));
            }
        }
    }

    List<Guard> guards() {
        return wanted().stream().flatMap(one -> one.guards().stream()).toList();
    }
}
