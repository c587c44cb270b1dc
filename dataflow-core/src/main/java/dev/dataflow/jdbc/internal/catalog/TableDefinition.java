package dev.dataflow.jdbc.internal.catalog;

import static java.util.stream.Collectors.toSet;

import dev.dataflow.jdbc.internal.JdbcDialect;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What the database's catalog says about a table or a view.
 *
 * @param sql the qualified and quoted name
 * @param keys the primary key first, then the other unique keys that consist of whole columns and cover all rows
 * @param looseColumns the columns that a unique key may find equal though they are spelt differently, each with the
 *     clause that makes it compare as the key does, or with none if it always does
 * @param shape its {@link TableCatalog#shape} when it was described
 */
public record TableDefinition(
        JdbcDialect dialect,
        TableName name,
        String sql,
        List<TableColumn> columns,
        List<List<TableColumn>> keys,
        Set<Trait> traits,
        Map<String, String> looseColumns,
        String shape) {

    public enum Trait {
        /** A rollback does not undo writes to it. */
        NOT_TRANSACTIONAL,
        /** It is a view or the like, or has rules or policies that only ordinary statements obey. */
        STATEMENTS_ONLY,
        /** It has a unique index that is not among the keys, being partial or on an expression. */
        OTHER_UNIQUE_INDEX,
        /** It has constraints that are checked only at the commit. */
        DEFERRED_CONSTRAINTS,
        /** It has a key that ON CONFLICT does not take: a deferrable one, or one WITHOUT OVERLAPS. */
        NO_ON_CONFLICT,
        /** LOCK TABLE does not work on it, or not for this user. */
        NOT_LOCKABLE,
        /** A trigger, a rule or a conflict clause may drop a row without an error. */
        DROPS_ROWS,
        /** It has a conflict clause that would delete another row, change a value or end the transaction. */
        HARMFUL_CONFLICT_CLAUSE,
        /** Other tables inherit from it, and a trigger or a rule may send its rows there. */
        INHERITED,
        /** Its user may not create temporary tables beside it. */
        NO_TEMPORARY_TABLES,
        /** A trigger may fill a column that looks required. */
        TRIGGERS,
        /** The catalog has found nothing rarer that relates its rows, such as a foreign key to itself. */
        SEPARATE_ROWS
    }

    /** A table whose keys are given by their columns' names; a key with a name that is no column's is left out. */
    public static TableDefinition of(
            TableName name,
            JdbcDialect dialect,
            List<TableColumn> columns,
            Collection<List<String>> keys,
            Set<Trait> traits,
            Map<String, String> looseColumns) {
        List<String> names = TableColumn.names(columns);
        List<List<TableColumn>> whole = keys.stream()
                .filter(names::containsAll)
                .map(key -> key.stream()
                        .map(part -> columns.get(names.indexOf(part)))
                        .toList())
                .toList();
        Set<Trait> all = new HashSet<>(traits);
        if (whole.size() < keys.size()) {
            all.add(Trait.OTHER_UNIQUE_INDEX);
        }
        return new TableDefinition(
                dialect,
                name,
                name.sql(dialect),
                columns,
                whole.stream().distinct().toList(),
                all,
                looseColumns,
                "");
    }

    TableDefinition withShape(String found) {
        return new TableDefinition(dialect, name, sql, columns, keys, traits, looseColumns, found);
    }

    /** Those of the columns, from an earlier description, that are now gone or defined otherwise. */
    public List<String> changed(Collection<TableColumn> earlier) {
        // Columns are equal if their names are.
        Set<String> definitions = columns.stream().map(TableColumn::toString).collect(toSet());
        return earlier.stream()
                .filter(column -> !definitions.contains(column.toString()))
                .map(TableColumn::name)
                .toList();
    }

    public boolean has(Trait trait) {
        return traits.contains(trait);
    }

    /** Whether it has nothing but its keys by which one row's fate could depend on another's. */
    public boolean relatesRowsByKeysAlone() {
        return has(Trait.SEPARATE_ROWS)
                && !has(Trait.OTHER_UNIQUE_INDEX)
                && !has(Trait.TRIGGERS)
                && !has(Trait.STATEMENTS_ONLY);
    }

    /** A stored value that compares as it does in the key's index. */
    public String indexed(TableColumn column) {
        return sql + "." + column.sql() + looseColumns.getOrDefault(column.name(), "");
    }

    /** The first key that tells all rows apart, since none of its columns can be null. */
    public Optional<List<TableColumn>> identity() {
        return keys.stream()
                .filter(key -> key.stream().noneMatch(TableColumn::nullable))
                .findFirst();
    }

    public List<TableColumn> writable() {
        return columns.stream()
                .filter(column -> column.fill() != TableColumn.Fill.COMPUTED)
                .toList();
    }

    @Override
    public String toString() {
        return name.table();
    }
}
