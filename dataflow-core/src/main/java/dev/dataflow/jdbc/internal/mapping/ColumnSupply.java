package dev.dataflow.jdbc.internal.mapping;

import dev.dataflow.UsageException;
import dev.dataflow.jdbc.Lookup;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The columns that get their values from elsewhere than a column of the source.
 *
 * @param inherited those that refer to the row's parent, in a table of children
 */
public record ColumnSupply(
        Map<String, Optional<Object>> constants, List<String> touched, List<Lookup> lookups, List<String> inherited) {
    static final ColumnSupply NONE = new ColumnSupply(Map.of(), List.of(), List.of(), List.of());

    public ColumnSupply setting(String column, @Nullable Object value) {
        Map<String, Optional<Object>> all = new LinkedHashMap<>(constants);
        all.put(column, Optional.ofNullable(value));
        return new ColumnSupply(all, touched, lookups, inherited);
    }

    public ColumnSupply touching(List<String> columns) {
        return new ColumnSupply(
                constants, Stream.concat(touched.stream(), columns.stream()).toList(), lookups, inherited);
    }

    public ColumnSupply lookingUp(Lookup lookup) {
        if (lookup.by().isEmpty() || lookup.titles().size() != lookup.by().size()) {
            throw new UsageException(
                    "The lookup of %s goes from %s by %s. Give one column of the source in 'from' for each of the parent's in 'by'."
                            .formatted(lookup.columns(), lookup.titles(), lookup.by()));
        }
        return new ColumnSupply(
                constants,
                touched,
                Stream.concat(lookups.stream(), Stream.of(lookup)).toList(),
                inherited);
    }

    public ColumnSupply inheriting(List<String> columns) {
        return new ColumnSupply(constants, touched, lookups, columns);
    }

    /** The source's titles that a lookup reads: those of its code, then those that fill a parent that it creates. */
    public static List<String> titlesOf(Lookup lookup) {
        return Stream.concat(lookup.titles().stream(), lookup.alsoFilled().values().stream())
                .toList();
    }
}
