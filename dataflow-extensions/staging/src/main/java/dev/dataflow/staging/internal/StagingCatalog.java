package dev.dataflow.staging.internal;

import dev.dataflow.Header;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Lists the tables of the staging database, with what is known of their columns. */
final class StagingCatalog {
    private final Map<String, List<StagedColumn>> tables = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private int lastId;

    /** Whether a table holds one replayed item, of whose source only the job knows. */
    boolean replaying;

    StagingCatalog copy() {
        StagingCatalog copy = new StagingCatalog();
        copy.tables.putAll(tables);
        copy.lastId = lastId;
        return copy;
    }

    /** A column that takes the place of another has been given gaps for its nulls, where the two were mixed. */
    StagedColumn newColumn(String table, String name) {
        StagedColumn column = new StagedColumn(name, ++lastId);
        column.nulls = of(table).stream().anyMatch(old -> old.name.equals(name) && old.gaps && old.nulls);
        return column;
    }

    void put(String table, Collection<StagedColumn> columns) {
        tables.put(table, List.copyOf(columns));
    }

    List<StagedColumn> of(String table) {
        return tables.getOrDefault(table, List.of());
    }

    Stream<StagedColumn> columns() {
        return tables.values().stream().flatMap(List::stream);
    }

    Set<String> tables() {
        return tables.keySet();
    }

    /** That of any staged text; of dates, if there are any. */
    Optional<Header.TextSource> textSource() {
        return Stream.concat(columns().filter(StagedColumn::holdsDates), columns())
                .flatMap(column -> Stream.ofNullable(column.origin())
                        .flatMap(header -> header.textSource(header.indexOf(column.name)).stream()))
                .findFirst();
    }

    /** Call it before the script runs. */
    void expect(SqlScript script) {
        tables.forEach((table, columns) -> columns.stream()
                .filter(column -> script.mayRewrite(table, column.name))
                .forEach(StagedColumn::rewritten));
    }
}
