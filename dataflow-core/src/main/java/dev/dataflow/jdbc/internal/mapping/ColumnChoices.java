package dev.dataflow.jdbc.internal.mapping;

import dev.dataflow.DataflowException;
import dev.dataflow.Header;
import dev.dataflow.RunContext;
import dev.dataflow.UsageException;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import dev.dataflow.value.Names;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What the user has said about which of the source's columns goes where.
 *
 * @param titles for columns of the table, the source's titles
 * @param ignored the titles to leave out, and perhaps {@code *}
 */
public record ColumnChoices(Map<String, String> titles, List<String> ignored, boolean byPosition) {
    static final ColumnChoices NONE = new ColumnChoices(Map.of(), List.of(), false);

    private static final String THE_REST = "*";

    public ColumnChoices {
        titles = Collections.unmodifiableMap(new LinkedHashMap<>(titles));
        ignored = List.copyOf(ignored);
        if (byPosition && !titles.isEmpty()) {
            throw new UsageException("Columns are matched either by position or by 'columns'. Leave out one.");
        }
        for (String title : titles.values()) {
            if (ignored.contains(title)) {
                throw new UsageException(
                        "'%s' is named in both 'columns' and 'ignore'. Take it out of one.".formatted(title));
            }
        }
    }

    boolean ignoresTheRest() {
        return ignored.contains(THE_REST);
    }

    private List<String> ignoredByName() {
        return ignored.stream().filter(title -> !title.equals(THE_REST)).toList();
    }

    /** The indexes of those of these names that are ignored by name. */
    public Set<Integer> ignoredAmong(List<String> names) {
        Set<Integer> indexes = new HashSet<>();
        if (!ignored.isEmpty()) {
            ignoredByName().stream().map(Names.of(names)::indexOf).forEach(indexes::add);
            indexes.remove(-1);
        }
        return indexes;
    }

    /** The columns that are given a title, each with that title. */
    public Map<TableColumn, String> titlesIn(TableDefinition table) {
        Map<TableColumn, String> byColumn = new LinkedHashMap<>();
        titles.forEach((name, title) -> {
            TableColumn column = ColumnMapping.named(List.of(name), table).get(0);
            if (column.fill() == TableColumn.Fill.COMPUTED) {
                throw new DataflowException(
                        "The table '%s' computes its column '%s'. Take it out of the option 'columns'."
                                .formatted(table, column.name()));
            }
            if (byColumn.put(column, title) != null) {
                throw new DataflowException(
                        "The option 'columns' names the column '%s' twice. Keep one.".formatted(column.name()));
            }
        });
        return byColumn;
    }

    /** Fails unless a source with these columns has every title. */
    public void requireTitlesAmong(List<String> names) {
        Names index = Names.of(names);
        for (String title : titles.values()) {
            if (index.indexOf(title) < 0) {
                throw new DataflowException(
                        "The option 'columns' names the title '%s', but the source's columns are %s. Correct one or the other."
                                .formatted(title, ColumnMapping.brief(names)));
            }
        }
    }

    /** No failure: a source may well drop a column that was of no use. */
    void noticeIdleNames(Header header, TableDefinition table, RunContext context) {
        for (String title : ignoredByName()) {
            if (Names.of(header.names()).indexOf(title) < 0
                    && Names.of(TableColumn.names(table.columns())).indexOf(title) < 0) {
                context.notice(
                        "The option 'ignore' names '%s', which is a column of neither the source nor the table '%s'."
                                .formatted(title, table));
            }
        }
    }
}
