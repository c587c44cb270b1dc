package dev.dataflow.pipeline.internal.handlers;

import dev.dataflow.DataflowException;
import dev.dataflow.RejectedItemException;
import dev.dataflow.RowChange;
import dev.dataflow.handler.Item;
import dev.dataflow.jdbc.Guard;
import dev.dataflow.pipeline.internal.ChangePlaceholders;
import dev.dataflow.pipeline.internal.PlaceholderScope;
import dev.dataflow.pipeline.internal.YamlSetting;
import dev.dataflow.pipeline.internal.types.GuardLimit;
import dev.dataflow.value.Names;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * One entry of {@code hold_if.matches}: an expression as a filter has it, on the values before and after each change.
 *
 * @param columns those that the expression names
 */
record ExpressionGuard(String name, Predicate<Item> test, Set<String> columns, List<GuardLimit> limits) {
    static List<ExpressionGuard> allOf(YamlSetting matches) {
        return matches.entries().keySet().stream()
                .map(name -> of(name, matches.get(name)))
                .toList();
    }

    private static ExpressionGuard of(String name, YamlSetting entry) {
        YamlSetting settings = entry.isScalar() ? entry.asMember("expression") : entry;
        ChangePlaceholders placeholders = new ChangePlaceholders();
        Predicate<Item> test = entry.scope().with(placeholders, () -> FilterCondition.of(settings.get("expression")));
        List<GuardLimit> limits = settings.get("over")
                .as(text -> GuardLimit.parse(Optional.of(text)))
                .orElseGet(() -> GuardLimit.parse(Optional.empty()));
        return new ExpressionGuard(name, test, placeholders.columns, limits);
    }

    Stream<Guard> guards(PlaceholderScope scope) {
        Set<String> absent = new HashSet<>();
        Guard guard = Guard.matches(name, change -> {
            for (String column : columns) {
                if (!absent.contains(column) && lacks(change, column)) {
                    absent.add(column);
                    scope.notice(
                            "guard " + name + " " + column,
                            "The guard '%s' sees only the columns that the job writes, so '%s' counts as empty in %s. For other columns, use a guard with SQL."
                                    .formatted(name, column, change.key()));
                }
            }
            try {
                return test.test(Item.of(change));
            } catch (RejectedItemException e) {
                throw new DataflowException(
                        "The guard '%s' cannot judge the change to %s. %s"
                                .formatted(name, change.key(), e.getMessage()),
                        e);
            }
        });
        // These never trip. They have the job refuse a misspelt column, which would count as empty and so disarm the
        // guard.
        Stream<Guard> spellings = columns.stream()
                .map(column -> new Guard(name, Guard.Counted.MATCHING, 0, 0, column, change -> false, null));
        return Stream.concat(limits.stream().map(limit -> limit.on(guard)), spellings);
    }

    private static boolean lacks(RowChange change, String column) {
        Map<String, ?> written = change.after();
        return change.kind() != RowChange.Kind.REMOVE
                && written != null
                && !written.containsKey(column)
                && Names.of(List.copyOf(written.keySet())).indexOf(column) < 0;
    }
}
