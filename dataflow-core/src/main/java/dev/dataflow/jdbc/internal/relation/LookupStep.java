package dev.dataflow.jdbc.internal.relation;

import static java.util.Objects.requireNonNull;

import dev.dataflow.DataflowException;
import dev.dataflow.Header;
import dev.dataflow.RejectedItemException;
import dev.dataflow.Row;
import dev.dataflow.RunContext;
import dev.dataflow.Step;
import dev.dataflow.UsageException;
import dev.dataflow.jdbc.Lookup;
import dev.dataflow.jdbc.internal.DatabaseAccess;
import dev.dataflow.jdbc.internal.RefusalSearch;
import dev.dataflow.jdbc.internal.RejectionReasons;
import dev.dataflow.jdbc.internal.catalog.ColumnConverter;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import dev.dataflow.jdbc.internal.catalog.TableName;
import dev.dataflow.jdbc.internal.keys.KeyedRows;
import dev.dataflow.jdbc.internal.keys.RowKey;
import dev.dataflow.jdbc.internal.mapping.ColumnMapping;
import dev.dataflow.jdbc.internal.mapping.RowLayouts;
import dev.dataflow.jdbc.internal.mapping.SuppliedColumns;
import dev.dataflow.jdbc.internal.mapping.TableOptions;
import dev.dataflow.value.Names;
import dev.dataflow.value.ToRow;
import dev.dataflow.value.internal.RecordNotices;
import java.sql.SQLException;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Adds columns of a table's rows to a batch of items, with a query for all their codes. It keeps no row between batches. */
public final class LookupStep<T> implements Step<List<T>, List<Row>> {
    private static final int CODES_NAMED = 5;

    private final DatabaseAccess database;
    private final Lookup lookup;
    private final TableName name;
    private final ToRow toRow = new ToRow();

    private final Set<String> named = new LinkedHashSet<>();
    private @Nullable RunContext context;
    private @Nullable KeyedRows query;
    private boolean metTitles;

    /** Where the rows of one header have their code. */
    private record CodeColumns(List<Integer> places, List<String> titles, List<ColumnConverter> converters) {}

    /**
     * @param asked false for an object without the code's keys, which gets none for the result, so that an upsert leaves those alone
     * @param typed null if no row of the table can have it
     */
    private record Code(
            Row row,
            boolean asked,
            RowKey given,
            List<String> titles,
            @Nullable RowKey typed) {}

    public LookupStep(DatabaseAccess database, Lookup lookup) {
        if (lookup.table() == null
                || lookup.by().isEmpty()
                || lookup.titles().size() != lookup.by().size()) {
            throw new UsageException(
                    "The lookup of %s needs its table in 'in', and one column of the source in 'from' for each of the table's in 'by'."
                            .formatted(lookup.columns()));
        }
        if (lookup.unknown() == Lookup.Unknown.CREATE) {
            throw new UsageException(
                    "A step runs outside the batch's transaction, so it creates no rows. Give the lookup of %s to the writer."
                            .formatted(lookup.columns()));
        }
        this.database = database;
        this.lookup = lookup;
        this.name = TableName.parse(lookup.table());
    }

    @Override
    public void open(RunContext run) throws SQLException {
        context = run;
        metTitles = false;
        named.clear();
        query = queryOf(database.look((connection, dialect) -> dialect.catalog().find(connection, name))
                .orElseThrow(() -> new DataflowException(
                        "The table '%s', in which %s is looked up, does not exist. Check its name."
                                .formatted(name, lookup.columns()))));
    }

    private KeyedRows queryOf(TableDefinition table) {
        List<TableColumn> taken = lookup.taken().isEmpty()
                ? table.identity().orElse(List.of())
                : lookup.taken().stream()
                        .map(column ->
                                ColumnMapping.named(List.of(column), table).get(0))
                        .toList();
        if (taken.size() != lookup.columns().size()) {
            throw new DataflowException(
                    "The lookup of %s would take %s of the table '%s'. Name one of its columns to take for each."
                            .formatted(lookup.columns(), TableColumn.names(taken), table));
        }
        return new KeyedRows(table, ColumnMapping.named(lookup.by(), table), taken, "", /* asRead= */ true);
    }

    @Override
    public List<Row> apply(List<T> items) throws Exception {
        IdentityHashMap<Header, CodeColumns> columns = new IdentityHashMap<>();
        List<Code> codes = items.stream()
                .map(toRow::apply)
                .map(row -> codeOf(row, columns.computeIfAbsent(row.header(), this::codeColumns)))
                .toList();
        Map<RowKey, List<KeyedRows.Found>> found = find(codes.stream()
                .map(Code::typed)
                .filter(Objects::nonNull)
                .distinct()
                .toList());
        // An item is rejected when its result is asked for, which costs the others no second query.
        return new AbstractList<>() {
            @Override
            public Row get(int index) {
                Code code = codes.get(index);
                return enriched(code, found.getOrDefault(code.typed, List.of()));
            }

            @Override
            public int size() {
                return codes.size();
            }
        };
    }

    private CodeColumns codeColumns(Header header) {
        KeyedRows rows = requireNonNull(query);
        RowLayouts layouts = new RowLayouts(TableOptions.of(name, TableOptions.Mode.INSERT, List.of()), context);
        CodeColumns columns = new CodeColumns(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        for (String title : lookup.titles()) {
            int place = SuppliedColumns.placeOf(title, header);
            // Once items have had the column, one that lacks it is an object without that key.
            if (place < 0 && !metTitles && !header.isSparse()) {
                throw new DataflowException(
                        "The lookup of %s in the table '%s' reads '%s', which the source lacks. %sIts columns are %s."
                                .formatted(
                                        lookup.columns(),
                                        rows.table(),
                                        title,
                                        Names.hint(title, header.names()),
                                        ColumnMapping.brief(header.names())));
            }
            if (place < 0 && !metTitles) {
                requireNonNull(context)
                        .notice(
                                "lookup step reads:" + title,
                                "The first objects have no key '%s' to look up. %sCorrect it if it is mistyped."
                                        .formatted(title, Names.hint(title, header.names())));
            }
            columns.converters.add(layouts.converter(
                    rows.table().dialect(), rows.key().get(columns.places.size()), false, header, place));
            columns.titles.add(place < 0 ? title : layouts.title(header, place));
            columns.places.add(place);
        }
        metTitles = true;
        return columns;
    }

    private static Code codeOf(Row row, CodeColumns columns) {
        RowKey given = new RowKey(columns.places.stream()
                .map(place -> place < 0 ? null : row.get(place))
                .toArray());
        boolean asked = columns.places.stream().anyMatch(place -> place >= 0 && row.has(place));
        @Nullable Object[] values = new Object[columns.places.size()];
        try {
            Arrays.setAll(
                    values,
                    i -> RecordNotices.isValue(given.values()[i])
                            ? columns.converters.get(i).of(given.values()[i])
                            : null);
        } catch (RejectedItemException e) {
            return new Code(row, asked, given, columns.titles, null);
        }
        RowKey typed = new RowKey(values);
        return new Code(row, asked, given, columns.titles, typed.hasNull() ? null : typed);
    }

    private Map<RowKey, List<KeyedRows.Found>> find(List<RowKey> keys) throws Exception {
        KeyedRows rows = requireNonNull(query);
        Map<RowKey, List<KeyedRows.Found>> found = new HashMap<>();
        if (!keys.isEmpty()) {
            new RefusalSearch(rows.table().dialect())
                    .query(
                            0,
                            keys.size(),
                            (from, to) -> found.putAll(database.look(
                                    (connection, dialect) -> rows.find(connection, keys.subList(from, to)))));
        }
        return found;
    }

    private Row enriched(Code code, List<KeyedRows.Found> matches) {
        TableDefinition table = requireNonNull(query).table();
        boolean unknown = matches.isEmpty() && Stream.of(code.given.values()).anyMatch(RecordNotices::isValue);
        if (matches.size() > 1 || (unknown && lookup.unknown() == Lookup.Unknown.REJECT)) {
            throw new RejectedItemException("Column '%s': %s is the %s of %s of the table '%s'.%s"
                    .formatted(
                            String.join("', '", code.titles),
                            RejectionReasons.tidy(code.given.toString()),
                            String.join(" and ", lookup.by()),
                            unknown ? "no row" : matches.size() + " rows",
                            table,
                            unknown ? "" : " Make it unique there, or look it up by more columns."));
        }
        if (unknown && named.size() <= CODES_NAMED && !named.contains(code.given.toString())) {
            named.add(named.size() < CODES_NAMED ? code.given.toString() : "and others");
            requireNonNull(context)
                    .notice(
                            "lookup step:" + name + lookup.columns(),
                            "The table '%s' lacks codes of %s, for which null was taken: %s."
                                    .formatted(table, code.titles, String.join(", ", named)));
        }
        Row row = code.row;
        for (int i = 0; code.asked && i < lookup.columns().size(); i++) {
            row = row.with(
                    lookup.columns().get(i),
                    matches.isEmpty() ? null : matches.get(0).values()[i]);
        }
        return row;
    }

    @Override
    public String name() {
        return "lookup in " + name;
    }
}
