package dev.dataflow.jdbc.internal.mapping;

import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toMap;

import dev.dataflow.DataflowException;
import dev.dataflow.Header;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import dev.dataflow.jdbc.internal.load.LoadPlan;
import dev.dataflow.value.Names;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Which of a header's columns goes into which of a table's.
 *
 * @param sources for each of the load's columns, its index in the header; for one that is looked up, that of its code, and for any
 *     other that is supplied, -1
 * @param unplaced the indexes of the header's columns that go nowhere, but for those that are ignored by name
 */
public record ColumnMapping(LoadPlan load, List<Integer> sources, List<Integer> unplaced, SuppliedColumns supplied) {
    private static final int MOST_LISTED = 20;

    /** Matches the header to the table, or says why no row with it could be written. */
    static ColumnMapping of(Header header, TableDefinition table, TableOptions options) {
        Set<Integer> ignored = options.choices().ignoredAmong(header.names());
        List<Integer> free = IntStream.range(0, header.size())
                .boxed()
                .filter(index -> !ignored.contains(index))
                .collect(toCollection(ArrayList::new));
        SuppliedColumns supplied = SuppliedColumns.of(header, table, options.supply());
        List<TableColumn> open = without(table.writable(), supplied.all());
        Map<TableColumn, Integer> places = options.choices().byPosition()
                ? byPosition(without(free, supplied.cells()), open, table)
                : byName(free, header, open, table, options.choices());
        if (places.isEmpty() && supplied.lookups().isEmpty()) {
            throw lacks(open, table, options, header);
        }
        free.removeAll(Set.copyOf(places.values()));
        free.removeAll(supplied.cells());
        List<TableColumn> columns = new ArrayList<>(table.columns());
        columns.removeIf(
                column -> !places.containsKey(column) && !supplied.constants().containsKey(column));
        columns.addAll(supplied.late());
        for (SuppliedColumns.Use lookup : supplied.lookups()) {
            int code = lookup.inputs().stream()
                    .filter(input -> input.column() == null)
                    .map(input -> supplied.cells().get(input.cell()))
                    .findFirst()
                    .orElse(-1);
            lookup.columns().forEach(column -> places.put(column, code));
        }
        LoadPlan load = plan(table, options, columns, header);
        check(load, options, header);
        return new ColumnMapping(
                load,
                columns.stream().map(column -> places.getOrDefault(column, -1)).toList(),
                free,
                supplied);
    }

    private static LoadPlan plan(
            TableDefinition table, TableOptions options, List<TableColumn> columns, Header header) {
        List<TableColumn> touched = named(options.supply().touched(), table);
        if (!columns.containsAll(touched)) {
            throw lacks(without(touched, columns), table, options, header);
        }
        List<TableColumn> key = switch (options.mode()) {
            case INSERT -> List.of();
            case UPSERT, IGNORE -> key(table, options, columns, header);
            case UPSERT_IF_KEYED ->
                table.keys().stream()
                        .filter(unique -> columns.containsAll(unique)
                                && unique.containsAll(named(options.supply().inherited(), table)))
                        .findFirst()
                        .orElse(List.of());
        };
        List<TableColumn> updated = key.isEmpty()
                ? new ArrayList<>()
                : new ArrayList<>(without(updatable(table, options, columns, header), key));
        updated.removeAll(touched);
        if (!updated.isEmpty()) {
            updated.addAll(touched);
        }
        return new LoadPlan(table, columns, key, updated, touched);
    }

    /** This mapping, with these of the header's columns taken by another table. */
    ColumnMapping beside(Set<Integer> taken) {
        return new ColumnMapping(load, sources, without(unplaced, taken), supplied);
    }

    /** The indexes in the header of the key's columns, whatever else it lacks. */
    static List<Integer> keyPlaces(Header header, TableDefinition table, TableOptions options) {
        ColumnMapping mapping = of(header, table, options.updating(List.of()));
        List<TableColumn> columns = mapping.load.columns();
        return mapping.load.key().stream()
                .map(column -> mapping.sources.get(columns.indexOf(column)))
                .filter(place -> place >= 0)
                .toList();
    }

    private static Map<TableColumn, Integer> byPosition(
            List<Integer> free, List<TableColumn> open, TableDefinition table) {
        List<TableColumn> visible =
                open.stream().filter(column -> !column.invisible()).toList();
        if (free.size() > visible.size()) {
            throw new DataflowException(
                    "The source has %d columns, but the table '%s' has only %s. Drop some, or match them by name."
                            .formatted(free.size(), table, TableColumn.names(visible)));
        }
        return IntStream.range(0, free.size()).boxed().collect(toMap(visible::get, free::get));
    }

    private static Map<TableColumn, Integer> byName(
            List<Integer> free, Header header, List<TableColumn> open, TableDefinition table, ColumnChoices choices) {
        Map<TableColumn, Integer> places = new HashMap<>();
        Map<TableColumn, String> titles = choices.titlesIn(table);
        if (!open.containsAll(titles.keySet())) {
            throw new DataflowException(
                    "The option 'columns' names %s of the table '%s', which a constant, a lookup or the parent fills. Keep one."
                            .formatted(TableColumn.names(without(titles.keySet(), open)), table));
        }
        if (!titles.isEmpty()) {
            Names names = Names.of(header.names());
            titles.forEach((column, title) -> places.put(column, names.indexOf(title)));
        }
        List<TableColumn> others = without(open, titles.keySet());
        List<Integer> left = without(free, places.values());
        int[] matches = Names.match(
                TableColumn.names(others),
                left.stream().map(header.names()::get).toList());
        for (int i = 0; i < matches.length; i++) {
            places.put(others.get(i), matches[i] < 0 ? -1 : left.get(matches[i]));
        }
        places.values().removeIf(index -> index < 0);
        return places;
    }

    private static void check(LoadPlan load, TableOptions options, Header header) {
        TableDefinition table = load.table();
        // An upsert may well bring only some columns, for rows that exist.
        if (options.mode() != TableOptions.Mode.UPSERT
                && !load.canInsert()
                && !table.has(TableDefinition.Trait.TRIGGERS)) {
            throw lacks(load.lacking(), table, options, header);
        }
        for (TableColumn column : load.columns()) {
            if (column.fill() == TableColumn.Fill.COUNTER_ALWAYS) {
                throw new DataflowException(
                        "The column '%s' of the table '%s' is GENERATED ALWAYS. Name it in the option 'ignore', or make it GENERATED BY DEFAULT."
                                .formatted(column.name(), table));
            }
        }
    }

    private static List<TableColumn> key(
            TableDefinition table, TableOptions options, List<TableColumn> given, Header header) {
        Set<TableColumn> named = new LinkedHashSet<>(named(options.key(), table));
        List<List<TableColumn>> candidates = table.keys().stream()
                .filter(key -> named.isEmpty() || named.equals(Set.copyOf(key)))
                .toList();
        if (candidates.isEmpty()) {
            throw noKey(table, named);
        }
        return candidates.stream()
                .filter(given::containsAll)
                .findFirst()
                .orElseThrow(() -> lacks(without(candidates.get(0), given), table, options, header));
    }

    private static List<TableColumn> updatable(
            TableDefinition table, TableOptions options, List<TableColumn> given, Header header) {
        if (options.mode() == TableOptions.Mode.IGNORE) {
            return List.of();
        }
        List<TableColumn> named = named(options.updated(), table);
        if (!given.containsAll(named)) {
            throw lacks(without(named, given), table, options, header);
        }
        return named.isEmpty() ? given : named;
    }

    static <T> List<T> without(Collection<T> all, Collection<T> others) {
        return all.stream().filter(one -> !others.contains(one)).toList();
    }

    public static List<TableColumn> named(List<String> names, TableDefinition table) {
        return named(names, TableColumn.names(table.columns()), "The table '%s'".formatted(table)).stream()
                .map(table.columns()::get)
                .toList();
    }

    /** The indexes of the columns that the user has named. */
    public static List<Integer> named(List<String> names, List<String> columns, String owner) {
        Names index = Names.of(columns);
        for (String name : names) {
            if (index.indexOf(name) < 0) {
                throw new DataflowException(
                        "%s has no column '%s'. Its columns are %s.".formatted(owner, name, columns));
            }
        }
        return names.stream().map(index::indexOf).distinct().toList();
    }

    private static DataflowException lacks(
            List<TableColumn> columns, TableDefinition table, TableOptions options, Header header) {
        return new DataflowException(
                "The source has no column for %s of the table '%s'. Its columns are %s. Add the column, or give its title in the option 'columns'."
                        .formatted(describe(columns, table, options), table, brief(header.names())));
    }

    /** The columns for a message, each with the title that it was given. */
    static String describe(List<TableColumn> columns, TableDefinition table, TableOptions options) {
        Map<TableColumn, String> titles = options.choices().titlesIn(table);
        return brief(columns.stream()
                .map(column -> column.name()
                        + (titles.containsKey(column) ? " (titled '%s')".formatted(titles.get(column)) : ""))
                .toList());
    }

    /** The names for a message, whose mend a long list must not push out of sight. */
    public static String brief(Collection<String> names) {
        String first = names.stream().limit(MOST_LISTED).toList().toString();
        return names.size() > MOST_LISTED ? "%s and %d more".formatted(first, names.size() - MOST_LISTED) : first;
    }

    public static DataflowException noKey(TableDefinition table, Collection<TableColumn> named) {
        return new DataflowException(
                "The table '%s' has no primary key or unique constraint%s. Add one, or use one of its keys: %s."
                        .formatted(
                                table,
                                named.isEmpty() ? "" : " on " + TableColumn.names(named),
                                table.keys().stream().map(TableColumn::names).toList()));
    }
}
