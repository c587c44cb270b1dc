package dev.dataflow.jdbc.internal.mapping;

import dev.dataflow.DataflowException;
import dev.dataflow.Header;
import dev.dataflow.jdbc.Lookup;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import dev.dataflow.value.Names;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Where the rows of one header get the columns of a {@link ColumnSupply}. Those but the constants are known only when a
 * batch is written, and so come last in its rows.
 *
 * @param lookups those whose titles the header has
 * @param cells the indexes in the header of all that the lookups read
 */
public record SuppliedColumns(
        Map<TableColumn, Optional<Object>> constants,
        List<Use> lookups,
        List<Integer> cells,
        List<TableColumn> inherited,
        List<TableColumn> clocks) {
    static final SuppliedColumns NONE = new SuppliedColumns(Map.of(), List.of(), List.of(), List.of(), List.of());

    /**
     * One lookup, for this header.
     *
     * @param number its place among the writer's lookups
     * @param inputs one for each of its {@link ColumnSupply#titlesOf titles}
     */
    public record Use(int number, List<TableColumn> columns, List<Input> inputs) {}

    /** @param cell an index of {@link #cells}, unless the value is that of another of the table's columns */
    public record Input(int cell, @Nullable TableColumn column) {}

    @SuppressWarnings("ReferenceEquality")
    static SuppliedColumns of(Header header, TableDefinition table, ColumnSupply supply) {
        if (supply == ColumnSupply.NONE) {
            return NONE;
        }
        Map<TableColumn, Optional<Object>> constants = new LinkedHashMap<>();
        supply.constants()
                .forEach((name, value) ->
                        constants.put(ColumnMapping.named(List.of(name), table).get(0), value));
        Names titles = Names.of(header.names());
        List<TableColumn> known = new ArrayList<>(constants.keySet());
        List<Use> uses = new ArrayList<>();
        List<Integer> cells = new ArrayList<>();
        for (int number = 0; number < supply.lookups().size(); number++) {
            Lookup lookup = supply.lookups().get(number);
            List<String> wanted = ColumnSupply.titlesOf(lookup);
            Names others = Names.of(TableColumn.names(known));
            if (lookup.titles().stream().allMatch(title -> placeOf(title, header) >= 0 || others.indexOf(title) >= 0)) {
                List<Input> inputs = new ArrayList<>();
                for (String title : wanted) {
                    int other = others.indexOf(title);
                    inputs.add(other >= 0 ? new Input(-1, known.get(other)) : new Input(cells.size(), null));
                    if (other < 0) {
                        cells.add(placeOf(title, header));
                    }
                }
                uses.add(new Use(number, ColumnMapping.named(lookup.columns(), table), inputs));
                known.addAll(uses.get(uses.size() - 1).columns);
            }
        }
        List<TableColumn> clocks = ColumnMapping.named(supply.touched(), table).stream()
                .filter(column -> !known.contains(column) && takesClock(column, titles))
                .toList();
        SuppliedColumns supplied =
                new SuppliedColumns(constants, uses, cells, ColumnMapping.named(supply.inherited(), table), clocks);
        if (Set.copyOf(supplied.all()).size() < supplied.all().size()) {
            throw new DataflowException(
                    "Of the columns %s of the table '%s', one is filled twice, by a constant, a lookup or the parent. Keep one."
                            .formatted(TableColumn.names(supplied.all()), table));
        }
        return supplied;
    }

    /** SQLite keeps times as text. */
    private static boolean takesClock(TableColumn column, Names titles) {
        return switch (column.type()) {
            case DATE, TIMESTAMP, INSTANT -> true;
            case TEXT, ANY -> titles.indexOf(column.name()) < 0;
            default -> false;
        };
    }

    /** Fails unless a source with this header has all that the lookups read. */
    static void requireTitles(Header header, TableDefinition table, ColumnSupply supply) {
        List<String> known = new ArrayList<>(supply.constants().keySet());
        for (Lookup lookup : supply.lookups()) {
            for (String title : ColumnSupply.titlesOf(lookup)) {
                if (Names.of(known).indexOf(title) < 0 && placeOf(title, header) < 0) {
                    throw new DataflowException(
                            "The lookup of %s in the table '%s' reads '%s', which the source lacks. %sIts columns are %s."
                                    .formatted(
                                            lookup.columns(),
                                            table,
                                            title,
                                            Names.hint(title, header.names()),
                                            ColumnMapping.brief(header.names())));
                }
            }
            known.addAll(lookup.columns());
        }
    }

    /** The columns that are set when a batch is written, in their order in its rows. */
    public List<TableColumn> late() {
        List<TableColumn> late = new ArrayList<>(inherited);
        lookups.forEach(use -> late.addAll(use.columns));
        late.addAll(clocks);
        return late;
    }

    List<TableColumn> all() {
        List<TableColumn> all = late();
        all.addAll(constants.keySet());
        return all;
    }

    /** A lookup may name a component, or the title that it is read from. */
    public static int placeOf(String title, Header header) {
        int place = Names.of(header.names()).indexOf(title);
        return place >= 0 ? place : Names.of(header.titles()).indexOf(title);
    }
}
