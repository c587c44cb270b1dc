package dev.dataflow.pipeline.internal.types;

import dev.dataflow.Default;
import dev.dataflow.jdbc.Lookup;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/**
 * One entry of {@code lookups}. Its name is the column to fill, or several with commas between them.
 *
 * @param take the parent's columns to take, where they are neither those of a foreign key nor its primary key
 * @param columns for further columns of a parent that is created, the source's titles
 */
public record LookupOptions(
        List<String> from,
        List<String> by,
        Optional<String> table,
        @Default("") List<String> take,
        Optional<Lookup.Unknown> unknown,
        @Default("{}") Map<String, String> columns) {
    void check(BiConsumer<String, String> problem) {
        if (by.isEmpty() || from.size() != by.size()) {
            problem.accept(
                    "by",
                    "A lookup goes from %s by %s. Give one title of the source in 'from' for each of the parent's columns in 'by'."
                            .formatted(from, by));
        }
        if (!take.isEmpty() && table.isEmpty()) {
            problem.accept("take", "'take' names columns of the parent. Name that in 'table'.");
        }
        if (!columns.isEmpty() && !unknown.equals(Optional.of(Lookup.Unknown.CREATE))) {
            problem.accept(
                    "columns",
                    "A lookup's 'columns' fill a parent that it creates. Remove them, or set 'unknown' to create.");
        }
    }

    Lookup filling(String names) {
        return new Lookup(
                Stream.of(names.split(",", -1)).map(String::strip).toList(),
                from,
                by,
                table.orElse(null),
                take,
                unknown.orElse(Lookup.Unknown.REJECT),
                columns);
    }
}
