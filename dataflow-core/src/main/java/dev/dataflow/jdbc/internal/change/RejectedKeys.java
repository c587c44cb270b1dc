package dev.dataflow.jdbc.internal.change;

import dev.dataflow.Batch;
import dev.dataflow.DataflowException;
import dev.dataflow.Decision;
import dev.dataflow.Header;
import dev.dataflow.RejectedItemException;
import dev.dataflow.Row;
import dev.dataflow.RunContext;
import dev.dataflow.internal.MisfitColumns;
import dev.dataflow.internal.gather.GatheredChanges;
import dev.dataflow.jdbc.Lookup;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import dev.dataflow.jdbc.internal.keys.RowKey;
import dev.dataflow.jdbc.internal.load.TableLoad;
import dev.dataflow.jdbc.internal.load.TargetTable;
import dev.dataflow.jdbc.internal.load.TypedRow;
import dev.dataflow.jdbc.internal.mapping.ColumnChoices;
import dev.dataflow.jdbc.internal.mapping.ColumnMapping;
import dev.dataflow.jdbc.internal.mapping.ColumnSupply;
import dev.dataflow.jdbc.internal.mapping.TableOptions;
import dev.dataflow.jdbc.internal.relation.KeptRows;
import dev.dataflow.jdbc.internal.relation.RowNode;
import dev.dataflow.value.Names;
import dev.dataflow.value.ToRow;
import dev.dataflow.value.Values;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the key of an item that is rejected, from whatever is left of it. */
final class RejectedKeys {
    private final List<TableColumn> key;
    private final Header header;
    private final TableLoad load;
    private final RunContext context;
    private final Decision<List<String>> titles;
    private final ToRow toRow = new ToRow();

    RejectedKeys(TargetTable target, TableDefinition table, List<TableColumn> key, long set, RunContext context) {
        this.key = key;
        this.header = WorkTables.headerWith(key);
        this.context = context;
        this.titles = GatheredColumns.decision(set, "titles");
        TableOptions given = target.options();
        List<Lookup> lookups = new ArrayList<>(given.supply().lookups());
        while (!lookups.isEmpty()
                && Collections.disjoint(
                        ColumnMapping.named(lookups.get(lookups.size() - 1).columns(), table), key)) {
            lookups.remove(lookups.size() - 1);
        }
        Set<TableColumn> needed = new HashSet<>(key);
        needed.addAll(ColumnMapping.named(List.copyOf(given.supply().constants().keySet()), table));
        lookups.forEach(lookup -> needed.addAll(ColumnMapping.named(lookup.columns(), table)));
        Map<String, String> ofKey = new LinkedHashMap<>();
        given.choices().titlesIn(table).forEach((column, title) -> {
            if (key.contains(column)) {
                ofKey.put(column.name(), title);
            }
        });
        TableOptions options = new TableOptions(
                table.name(),
                TableOptions.Mode.UPSERT,
                TableColumn.names(key),
                List.of(),
                false,
                new ColumnChoices(ofKey, List.of("*"), false),
                given.zone(),
                new ColumnSupply(given.supply().constants(), List.of(), lookups, List.of()),
                List.of(),
                List.of(),
                TableOptions.Role.PROBING);
        TableDefinition narrow = new TableDefinition(
                table.dialect(),
                table.name(),
                table.sql(),
                table.columns().stream().filter(needed::contains).toList(),
                List.of(key),
                table.traits(),
                table.looseColumns(),
                table.shape());
        this.load = new TableLoad(target.with(options), narrow, context);
    }

    /** A record's components may have other names than the columns that they are read from, and all that is left of a bad line is its columns. */
    void learnTitles(Header items) {
        context.settle(titles, () -> titlesAndNames(items));
    }

    private List<String> titlesAndNames(Header items) {
        return IntStream.range(0, items.size())
                .boxed()
                .flatMap(column -> Stream.of(
                        Values.title(items, column, context), items.names().get(column)))
                .toList();
    }

    /** The rows for the gathering table. An item whose key has a code that no parent has needs none, since no stored row has that key. */
    List<Row> rowsOf(Connection connection, List<GatheredChanges.RejectedItem> items, LongSupplier numbers)
            throws Exception {
        @Nullable TypedRow[] typed = new TypedRow[items.size()];
        long[] kinds = new long[items.size()];
        for (int i = 0; i < typed.length; i++) {
            GatheredChanges.RejectedItem item = items.get(i);
            Object value = item.value() instanceof RowNode node ? KeptRows.sourceOf(node) : item.value();
            typed[i] = typed(value);
            boolean sure = item.value() instanceof RowNode
                    || (item.asWritten() && (typed[i] != null || (value == null && !isMisshapen(item.input()))));
            typed[i] = typed[i] == null
                    ? typed(item.input() instanceof Row line ? renamed(line) : item.input())
                    : typed[i];
            kinds[i] = sure ? WorkTables.KEPT : WorkTables.GUESSED;
        }
        BitSet orphans = new BitSet();
        load.late.check(
                connection, typed, (index, reason, cause) -> orphans.set(index, cause == Batch.Cause.MISSING_PARENT));
        List<Row> rows = new ArrayList<>();
        for (int i = 0; i < typed.length; i++) {
            TypedRow row = typed[i];
            RowKey values = row == null ? null : row.valuesOf(key);
            boolean orphan = orphans.get(i) || (values != null && KeptRows.awaits(values.values()));
            if (!orphan || kinds[i] == WorkTables.GUESSED) {
                @Nullable Object[] all = new Object[header.size()];
                all[0] = numbers.getAsLong();
                all[1] = items.get(i).number();
                all[3] = values == null || orphan ? WorkTables.UNREADABLE : kinds[i];
                if (values != null && !orphan) {
                    System.arraycopy(values.values(), 0, all, WorkTables.OWN.size(), key.size());
                }
                rows.add(header.row(all));
            }
        }
        return rows;
    }

    /** The row without its key, which the database will not even store. */
    static Row unreadable(Row row) {
        return WorkTables.headerWith(List.of()).row(row.get(0), row.get(1), null, WorkTables.UNREADABLE, null, null);
    }

    /** In a line with too many fields or too few, any may have slipped. */
    private static boolean isMisshapen(@Nullable Object input) {
        return input instanceof Row line
                && (line.header().indexOf(MisfitColumns.SURPLUS) >= 0
                        || line.header().indexOf(MisfitColumns.MISSING) >= 0);
    }

    private Row renamed(Row line) {
        List<String> pairs = context.settled(titles)
                .or(() -> context.header().map(this::titlesAndNames))
                .orElse(List.of());
        Names columns = Names.of(line.header().names());
        Map<String, String> names = new HashMap<>();
        for (int i = 0; i < pairs.size(); i += 2) {
            if (columns.indexOf(pairs.get(i)) >= 0 && columns.indexOf(pairs.get(i + 1)) < 0) {
                names.put(pairs.get(i), pairs.get(i + 1));
            }
        }
        return names.isEmpty() ? line : line.renamed(names);
    }

    private @Nullable TypedRow typed(@Nullable Object item) {
        try {
            return item == null ? null : load.typer.type(toRow.apply(item));
        } catch (RejectedItemException | DataflowException e) {
            return null;
        }
    }
}
