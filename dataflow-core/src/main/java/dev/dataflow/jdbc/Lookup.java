package dev.dataflow.jdbc;

import dev.dataflow.UsageException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a code in the source becomes the id of another table's row. Give it to {@link JdbcWriter#lookingUp(Lookup)} or
 * {@link Jdbc#lookUp}. Each method returns a changed copy.
 *
 * <pre>{@code Lookup.of("category_id").from("category").by("code")}</pre>
 *
 * @param columns the columns to fill
 * @param titles for each of {@code by}, a column of the source, or one of the table that a constant or an earlier lookup fills
 * @param by the parent's columns that hold the code
 * @param table the parent; null for the one that the foreign key on {@code columns} names
 * @param taken the parent's columns whose values fill {@code columns}; by default those of the foreign key, or else its primary key
 * @param alsoFilled for further columns of a parent that is created, the source's titles
 */
public record Lookup(
        List<String> columns,
        List<String> titles,
        List<String> by,
        @Nullable String table,
        List<String> taken,
        Unknown unknown,
        Map<String, String> alsoFilled) {
    /** What becomes of a row whose code no parent has. */
    public enum Unknown {
        REJECT,
        NULL,
        CREATE
    }

    public Lookup {
        if (columns.isEmpty()) {
            throw new UsageException("A lookup fills no column. Name one, such as category_id.");
        }
        columns = List.copyOf(columns);
        titles = List.copyOf(titles);
        by = List.copyOf(by);
        taken = List.copyOf(taken);
        alsoFilled = Collections.unmodifiableMap(new LinkedHashMap<>(alsoFilled));
    }

    /** Fills this column, or the columns of a composite foreign key. */
    public static Lookup of(String... columns) {
        return new Lookup(List.of(columns), List.of(), List.of(), null, List.of(), Unknown.REJECT, Map.of());
    }

    /** Names the source's columns that hold the code. */
    public Lookup from(String... others) {
        return new Lookup(columns, List.of(others), by, table, taken, unknown, alsoFilled);
    }

    /** Names the parent's columns that hold the code, in the order of {@link #from}. */
    public Lookup by(String... others) {
        return new Lookup(columns, titles, List.of(others), table, taken, unknown, alsoFilled);
    }

    /** Names the parent, where no foreign key does, and its columns to take if they are not its primary key. */
    public Lookup in(String parent, String... taking) {
        return new Lookup(columns, titles, by, parent, List.of(taking), unknown, alsoFilled);
    }

    /** Writes null for an unknown code, and says so in a notice. */
    public Lookup orNull() {
        return new Lookup(columns, titles, by, table, taken, Unknown.NULL, Map.of());
    }

    /** Adds a parent with an unknown code. Its columns of the code must be a unique key. */
    public Lookup creating() {
        return creating(Map.of());
    }

    /** As {@link #creating()}, and fills each column that is a key of the map from the source's column with that title. */
    public Lookup creating(Map<String, String> filled) {
        return new Lookup(columns, titles, by, table, taken, Unknown.CREATE, filled);
    }
}
