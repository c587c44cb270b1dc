package dev.dataflow.jdbc.internal.relation;

import static java.util.Objects.requireNonNull;

import dev.dataflow.Batch;
import dev.dataflow.Header;
import dev.dataflow.RejectedItemException;
import dev.dataflow.RunContext;
import dev.dataflow.jdbc.Lookup;
import dev.dataflow.jdbc.internal.RefusalSearch;
import dev.dataflow.jdbc.internal.RejectionReasons;
import dev.dataflow.jdbc.internal.RowRejections;
import dev.dataflow.jdbc.internal.catalog.ColumnConverter;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.keys.KeyedRows;
import dev.dataflow.jdbc.internal.keys.RowKey;
import dev.dataflow.jdbc.internal.load.TableLoad;
import dev.dataflow.jdbc.internal.load.TargetTable;
import dev.dataflow.jdbc.internal.load.TypedRow;
import dev.dataflow.jdbc.internal.mapping.ColumnSupply;
import dev.dataflow.jdbc.internal.mapping.RowLayout;
import dev.dataflow.jdbc.internal.mapping.RowLayouts;
import dev.dataflow.jdbc.internal.mapping.SuppliedColumns;
import dev.dataflow.jdbc.internal.mapping.TableOptions;
import dev.dataflow.value.internal.RecordNotices;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Does one lookup for the rows of a batch, with a query for all their codes. It keeps nothing from one batch to the next, so
 * its memory does not grow with the parent, and no id is older than the batch before.
 */
final class CodeLookup {
    private static final int CODES_NAMED = 5;

    final ParentTable parent;

    /** Whether a row with an unknown code is to keep that, since its parent may be there when the row is applied. */
    boolean awaits;

    private final int number;
    private final RowLayouts layouts;
    private final @Nullable RunContext context;
    private final @Nullable TableLoad creation;
    private final Set<String> named = new LinkedHashSet<>();

    /** What is known of the code of one or more rows. */
    private static final class Code {
        final RowKey given;
        final List<String> titles;

        @Nullable
        RowKey typed;

        @Nullable
        RowKey id;

        @Nullable
        String fault;

        Code(RowKey given, List<String> titles) {
            this.given = given;
            this.titles = titles;
        }

        boolean isBlank() {
            for (Object value : given.values()) {
                if (RecordNotices.isValue(value)) {
                    return false;
                }
            }
            return true;
        }

        boolean isUnknown() {
            return id == null && !isBlank();
        }
    }

    /** How the rows of one header give their codes, and those that they have given. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Reading(
            SuppliedColumns.Use use,
            List<ColumnConverter> converters,
            List<String> titles,
            int[] places,
            Map<RowKey, Code> codes) {}

    /** @param number the lookup's place among the writer's */
    CodeLookup(ParentTable parent, int number, TargetTable target, @Nullable RunContext context) {
        this.parent = parent;
        this.number = number;
        this.context = context;
        this.layouts = new RowLayouts(target.options(), context);
        TableOptions insert =
                TableOptions.of(parent.table().name(), TableOptions.Mode.IGNORE, TableColumn.names(parent.by()));
        boolean creates =
                parent.creates() && target.options().role().writes() && (context == null || !context.isDryRun());
        this.creation =
                creates ? new TableLoad(new TargetTable(target.database(), insert), parent.table(), null) : null;
    }

    /**
     * Puts the ids into the rows, and takes out those that are rejected.
     *
     * @param mayWait whether a row may refer to one before it, which has yet to be written
     * @return how many of the rows are done; the next must wait for those
     */
    int resolve(Connection connection, @Nullable TypedRow[] rows, int count, boolean mayWait, RowRejections rejections)
            throws Exception {
        IdentityHashMap<RowLayout, Optional<Reading>> readings = new IdentityHashMap<>();
        List<Code> distinct = new ArrayList<>();
        @Nullable Code[] codes = codesOf(rows, count, readings, distinct);
        find(connection, distinct);
        int done = mayWait ? firstToWait(codes) : count;
        if (creation != null) {
            create(connection, creation, rows, Arrays.copyOf(codes, done), readings);
        }
        for (int index = 0; index < done; index++) {
            TypedRow row = rows[index];
            Code code = codes[index];
            if (row != null && code != null) {
                rows[index] = filled(
                        row, code, requireNonNull(readings.get(row.layout)).orElseThrow(), index, rejections);
            }
        }
        return done;
    }

    /** Puts the ids into the rows whose codes are known or empty, and takes out the others without a word. */
    void fillKnown(Connection connection, @Nullable TypedRow[] rows) throws SQLException {
        IdentityHashMap<RowLayout, Optional<Reading>> readings = new IdentityHashMap<>();
        List<Code> distinct = new ArrayList<>();
        @Nullable Code[] codes = codesOf(rows, rows.length, readings, distinct);
        query(connection, asked(distinct));
        for (int index = 0; index < rows.length; index++) {
            TypedRow row = rows[index];
            Code code = codes[index];
            if (row != null && code != null) {
                rows[index] = code.isUnknown()
                        ? null
                        : filled(
                                row,
                                code,
                                requireNonNull(readings.get(row.layout)).orElseThrow(),
                                index,
                                (place, reason, cause) -> {});
            }
        }
    }

    /** The code of each row that has this lookup. Adds each to {@code distinct} once. */
    private @Nullable Code[] codesOf(
            @Nullable TypedRow[] rows, int count, Map<RowLayout, Optional<Reading>> readings, List<Code> distinct) {
        @Nullable Code[] codes = new Code[count];
        for (int index = 0; index < count; index++) {
            TypedRow row = rows[index];
            Reading reading = row == null
                    ? null
                    : readings.computeIfAbsent(row.layout, this::readingOf).orElse(null);
            if (row != null && reading != null) {
                codes[index] = codeOf(row, reading, distinct);
            }
        }
        return codes;
    }

    private Optional<Reading> readingOf(RowLayout layout) {
        SuppliedColumns supplied = layout.supplied();
        return supplied.lookups().stream()
                .filter(use -> use.number() == number)
                .findFirst()
                .map(use -> {
                    List<ColumnConverter> converters = new ArrayList<>();
                    List<String> titles = new ArrayList<>();
                    for (SuppliedColumns.Input input : use.inputs()) {
                        int source = input.column() == null ? supplied.cells().get(input.cell()) : -1;
                        titles.add(
                                source < 0
                                        ? ColumnSupply.titlesOf(parent.lookup()).get(titles.size())
                                        : layouts.title(layout.header, source));
                        converters.add(layouts.converter(
                                parent.table().dialect(),
                                parent.inputs().get(converters.size()),
                                false,
                                layout.header,
                                source));
                    }
                    return new Reading(
                            use,
                            converters,
                            titles.subList(0, parent.by().size()),
                            layout.load().placesOf(use.columns()),
                            new HashMap<>());
                });
    }

    private static @Nullable Object[] inputsOf(TypedRow row, Reading reading, int count) {
        @Nullable Object[] values = new Object[count];
        for (int i = 0; i < count; i++) {
            SuppliedColumns.Input input = reading.use.inputs().get(i);
            values[i] = input.column() == null
                    ? requireNonNull(row.late)[input.cell()]
                    : row.value(row.layout.load().columns().indexOf(input.column()));
        }
        return values;
    }

    private @Nullable Code codeOf(TypedRow row, Reading reading, List<Code> distinct) {
        RowKey given = new RowKey(inputsOf(row, reading, parent.by().size()));
        Code code = reading.codes.get(given);
        if (code == null) {
            code = new Code(
                    hasCode(given, reading) ? given : new RowKey(new Object[given.values().length]), reading.titles);
            reading.codes.put(given, code);
            distinct.add(code);
            try {
                RowKey typed = new RowKey(typed(code.given.values(), reading));
                code.typed = typed.hasNull() || code.isBlank() ? null : typed;
            } catch (RejectedItemException e) {
                // No parent can have it.
                code.fault = parent.creates() ? e.getMessage() : null;
            }
        }
        return code;
    }

    /** A constant alone, such as the supplier's id beside an empty code, is no code. */
    private static boolean hasCode(RowKey given, Reading reading) {
        boolean readsCells = false;
        for (int i = 0; i < given.values().length; i++) {
            boolean isCell = reading.use.inputs().get(i).column() == null;
            readsCells |= isCell;
            if (isCell && RecordNotices.isValue(given.values()[i])) {
                return true;
            }
        }
        return !readsCells;
    }

    private static @Nullable Object[] typed(@Nullable Object[] given, Reading reading) {
        @Nullable Object[] values = new Object[given.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = given[i] == null || given[i] instanceof AwaitedCode
                    ? null
                    : reading.converters.get(i).of(given[i]);
        }
        return values;
    }

    private void find(Connection connection, List<Code> codes) throws Exception {
        List<Code> asked = asked(codes);
        RefusalSearch.Attempt attempt = (from, to) -> query(connection, asked.subList(from, to));
        // The database may refuse even to compare a code, as one that no enum or character set holds. No parent has
        // that.
        RefusalSearch search = new RefusalSearch(parent.table().dialect());
        if (connection.getAutoCommit()) {
            search.query(0, asked.size(), attempt);
        } else {
            search.write(connection, asked.size(), attempt, (index, failure) -> {});
        }
    }

    private static List<Code> asked(List<Code> codes) {
        return codes.stream().filter(code -> code.typed != null).toList();
    }

    private void query(Connection connection, List<Code> codes) throws SQLException {
        Map<RowKey, List<KeyedRows.Found>> found = new KeyedRows(parent.table(), parent.by(), parent.taken())
                .find(
                        connection,
                        codes.stream().map(code -> requireNonNull(code.typed)).toList());
        for (Code code : codes) {
            List<KeyedRows.Found> parents = found.getOrDefault(code.typed, List.of());
            code.id = parents.size() == 1 ? new RowKey(parents.get(0).values()) : null;
            if (parents.size() > 1) {
                code.fault =
                        "%s is the %s of %d rows of the table '%s'. Make it unique there, or look it up by more columns."
                                .formatted(describe(code), columns(), parents.size(), parent.table());
            }
        }
    }

    private static int firstToWait(@Nullable Code[] codes) {
        int index = 1;
        while (index < codes.length
                && (codes[index] == null || !requireNonNull(codes[index]).isUnknown())) {
            index++;
        }
        return Math.min(index, codes.length);
    }

    /** The first row with an unknown code gives the parent its other columns. */
    private void create(
            Connection connection,
            TableLoad load,
            @Nullable TypedRow[] rows,
            @Nullable Code[] codes,
            Map<RowLayout, Optional<Reading>> readings)
            throws Exception {
        Header header = Header.of(TableColumn.names(parent.inputs()));
        Map<Code, TypedRow> parents = new LinkedHashMap<>();
        for (int index = 0; index < codes.length; index++) {
            Code code = codes[index];
            if (code != null
                    && code.isUnknown()
                    && code.typed != null
                    && code.fault == null
                    && !parents.containsKey(code)) {
                TypedRow row = requireNonNull(rows[index]);
                Reading reading = requireNonNull(readings.get(row.layout)).orElseThrow();
                try {
                    parents.put(
                            code, load.typer.type(header.row(typed(inputsOf(row, reading, header.size()), reading))));
                } catch (RejectedItemException e) {
                    code.fault = e.getMessage();
                }
            }
        }
        List<Code> created = List.copyOf(parents.keySet());
        if (!created.isEmpty()) {
            load.write(
                    connection,
                    parents.values().toArray(TypedRow[]::new),
                    (index, reason, cause) -> created.get(index).fault = "%s could not be added to the table '%s': %s"
                            .formatted(describe(created.get(index)), parent.table(), reason));
            find(connection, created);
            created.stream()
                    .filter(code -> code.id != null)
                    .forEach(code -> tell(code, "Added rows to the table '%s' for codes of %s that it lacked: %s."));
        }
    }

    private @Nullable TypedRow filled(TypedRow row, Code code, Reading reading, int index, RowRejections rejections) {
        if (code.fault != null) {
            rejections.reject(index, code.fault, Batch.Cause.INVALID);
            return null;
        }
        if (code.isUnknown() && awaits) {
            return awaiting(row, reading, index, rejections);
        }
        if (code.isUnknown() && parent.lookup().unknown() == Lookup.Unknown.NULL) {
            tell(code, "The table '%s' lacks codes of %s, for which null was written: %s.");
        } else if (code.isUnknown() && parent.creates() && creation == null && code.typed != null) {
            tell(code, "Dry run: rows would be added to the table '%s' for codes of %s that it lacks: %s.");
            return row;
        } else if (code.isUnknown()) {
            rejections.reject(
                    index,
                    "%s is the %s of no row of the table '%s'.".formatted(describe(code), columns(), parent.table()),
                    Batch.Cause.MISSING_PARENT);
            return null;
        }
        @Nullable Object[] late = requireNonNull(row.late).clone();
        for (int i = 0; i < reading.places.length; i++) {
            TableColumn column = reading.use.columns().get(i);
            Object id = code.id == null ? null : code.id.values()[i];
            try {
                late[row.layout.lateIndex(reading.places[i])] = row.layout.fit(reading.places[i], id);
            } catch (RejectedItemException e) {
                String why = id == null
                        ? "%s gives no value, but the table '%s' needs one for %s."
                                .formatted(describe(code), row.layout.load().table(), column.name())
                        : requireNonNull(e.getMessage());
                rejections.reject(index, why, Batch.Cause.INVALID);
                return null;
            }
        }
        return row.withLate(late);
    }

    private @Nullable TypedRow awaiting(TypedRow row, Reading reading, int index, RowRejections rejections) {
        try {
            AwaitedCode code = AwaitedCode.of(
                    parent, number, typed(inputsOf(row, reading, parent.inputs().size()), reading));
            @Nullable Object[] late = requireNonNull(row.late).clone();
            for (int place : reading.places) {
                late[row.layout.lateIndex(place)] = code;
            }
            return row.withLate(late);
        } catch (RejectedItemException e) {
            rejections.reject(index, requireNonNull(e.getMessage()), Batch.Cause.INVALID);
            return null;
        }
    }

    private static String describe(Code code) {
        return "Column '%s': %s"
                .formatted(String.join("', '", code.titles), RejectionReasons.tidy(code.given.toString()));
    }

    private String columns() {
        return String.join(" and ", TableColumn.names(parent.by()));
    }

    private synchronized void tell(Code code, String sentence) {
        if (context != null
                && named.size() <= CODES_NAMED
                && named.add(
                        named.size() < CODES_NAMED || named.contains(code.given.toString())
                                ? code.given.toString()
                                : "and others")) {
            context.notice(
                    "lookup:" + parent.table().name() + parent.lookup().columns(),
                    sentence.formatted(parent.table(), code.titles, String.join(", ", named)));
        }
    }
}
