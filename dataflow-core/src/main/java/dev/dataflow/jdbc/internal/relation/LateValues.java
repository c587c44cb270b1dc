package dev.dataflow.jdbc.internal.relation;

import static java.util.Objects.requireNonNull;

import dev.dataflow.Batch;
import dev.dataflow.RejectedItemException;
import dev.dataflow.RunContext;
import dev.dataflow.jdbc.internal.RowRejections;
import dev.dataflow.jdbc.internal.SqlLiterals;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import dev.dataflow.jdbc.internal.keys.RowKey;
import dev.dataflow.jdbc.internal.load.CopyBuffer;
import dev.dataflow.jdbc.internal.load.TargetTable;
import dev.dataflow.jdbc.internal.load.TypedRow;
import dev.dataflow.jdbc.internal.mapping.ColumnSupply;
import dev.dataflow.jdbc.internal.mapping.RowLayout;
import dev.dataflow.jdbc.internal.read.DatabaseClock;
import dev.dataflow.value.Names;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Gives a batch's rows the values that are known only when it is written: looked-up ids, their parents' ids, and the time. */
public final class LateValues {
    private static final int CLOCK_DIGITS = 6;

    private final List<CodeLookup> ahead = new ArrayList<>();
    private final List<CodeLookup> inTurn = new ArrayList<>();
    private final TableDefinition table;

    public LateValues(TargetTable target, TableDefinition table, @Nullable RunContext context) {
        this.table = table;
        List<String> notYet = new ArrayList<>();
        for (ParentTable parent : target.parents()) {
            CodeLookup lookup = new CodeLookup(parent, ahead.size() + inTurn.size(), target, context);
            boolean waits = parent.creates()
                    || isOwn(lookup)
                    || ColumnSupply.titlesOf(parent.lookup()).stream()
                            .anyMatch(title -> Names.of(notYet).indexOf(title) >= 0);
            lookup.awaits = waits && !target.options().role().writes();
            (waits ? inTurn : ahead).add(lookup);
            notYet.addAll(waits ? parent.lookup().columns() : List.of());
        }
    }

    private boolean isOwn(CodeLookup lookup) {
        return lookup.parent.table().sql().equals(table.sql());
    }

    /** Whether a row may refer to one before it in its batch. */
    public boolean refersToOwnRows() {
        return inTurn.stream().anyMatch(this::isOwn);
    }

    /** Does the lookups that change nothing and depend on nothing that the batch writes. */
    public void lookUp(Connection connection, @Nullable TypedRow[] rows, RowRejections rejections) throws Exception {
        if (ahead.isEmpty()) {
            return;
        }
        @Nullable TypedRow[] open = new TypedRow[rows.length];
        for (int index = 0; index < rows.length; index++) {
            TypedRow row = rows[index];
            open[index] = row == null || row.lookedUp != null ? null : row;
        }
        for (CodeLookup lookup : ahead) {
            lookup.resolve(connection, open, open.length, false, rejections);
        }
        for (int index = 0; index < rows.length; index++) {
            TypedRow row = rows[index];
            rows[index] = row == null || row.lookedUp == null ? open[index] : row.lookedUp;
        }
    }

    /** Whether there are lookups for {@link #lookUpAhead}. With a trigger or a view, each batch might change their parents. */
    public boolean looksUpAhead() {
        return !ahead.isEmpty()
                && !readsViews()
                && !table.has(TableDefinition.Trait.TRIGGERS)
                && !table.has(TableDefinition.Trait.STATEMENTS_ONLY);
    }

    /** Does the work of {@link #lookUp} before the rows' turn. It judges none: a row with an unknown code is looked up again then. */
    public void lookUpAhead(Connection connection, List<TypedRow> rows) throws SQLException {
        @Nullable TypedRow[] found = rows.toArray(TypedRow[]::new);
        for (CodeLookup lookup : ahead) {
            lookup.fillKnown(connection, found);
        }
        CopyBuffer packing = new CopyBuffer();
        for (int index = 0; index < found.length; index++) {
            TypedRow row = found[index];
            // The database would be idle while they were packed in their turn.
            boolean lacksNothing = row != null
                    && row.late != null
                    && inTurn.isEmpty()
                    && row.layout.supplied().clocks().isEmpty();
            rows.get(index).lookedUp =
                    lacksNothing ? requireNonNull(row).completed(requireNonNull(row.late), packing) : row;
        }
    }

    /** Whether no lookup writes, or reads one of these tables. */
    public boolean isApartFrom(Set<String> tables) {
        return inTurn.isEmpty()
                && !readsViews()
                && ahead.stream()
                        .noneMatch(
                                lookup -> tables.contains(lookup.parent.table().sql()));
    }

    private boolean readsViews() {
        return ahead.stream().anyMatch(lookup -> lookup.parent.table().has(TableDefinition.Trait.STATEMENTS_ONLY));
    }

    /** For a dry run or a gathering: does all the lookups that it can judge without writing. */
    public void check(Connection connection, @Nullable TypedRow[] rows, RowRejections rejections) throws Exception {
        lookUp(connection, rows, rejections);
        for (CodeLookup lookup : inTurn) {
            if (lookup.awaits || !isOwn(lookup)) {
                lookup.resolve(connection, rows, rows.length, false, rejections);
            }
        }
    }

    /**
     * Does the other lookups, and makes the rows ready to be loaded.
     *
     * @param parents gives what the row at an index inherits; null for rows without a parent, which may then wait for one another
     * @return how many of the rows are ready; the others must wait until those are written
     */
    public int complete(
            Connection connection,
            @Nullable TypedRow[] rows,
            @Nullable IntFunction<RowKey> parents,
            RowRejections rejections)
            throws Exception {
        int ready = rows.length;

        for (CodeLookup lookup : inTurn) {
            ready = lookup.resolve(connection, rows, ready, parents == null && isOwn(lookup), rejections);
        }
        CopyBuffer packing = new CopyBuffer();
        OffsetDateTime now = null;
        for (int index = 0; index < ready; index++) {
            TypedRow row = rows[index];
            if (row != null && row.isIncomplete()) {
                now = now == null && !row.layout.supplied().clocks().isEmpty() ? DatabaseClock.now(connection) : now;
                try {
                    rows[index] =
                            row.completed(completed(row, parents == null ? null : parents.apply(index), now), packing);
                } catch (RejectedItemException e) {
                    rows[index] = null;
                    rejections.reject(index, requireNonNull(e.getMessage()), Batch.Cause.INVALID);
                }
            }
        }
        return ready;
    }

    private static @Nullable Object[] completed(TypedRow row, @Nullable RowKey parent, @Nullable OffsetDateTime now) {
        RowLayout layout = row.layout;
        List<TableColumn> columns = layout.load().columns();
        @Nullable Object[] late = requireNonNull(row.late).clone();
        for (int i = 0, place = columns.size() - layout.lateColumns().size();
                parent != null && i < parent.values().length;
                i++, place++) {
            late[layout.lateIndex(place)] = layout.fit(place, parent.values()[i]);
        }
        for (int place = columns.size() - layout.supplied().clocks().size(); place < columns.size(); place++) {
            late[layout.lateIndex(place)] = layout.fit(place, timeFor(columns.get(place), requireNonNull(now)));
        }
        return late;
    }

    /** The time as a touched column takes it. */
    public static Object timeFor(TableColumn column, OffsetDateTime now) {
        int unit = (int) Math.pow(10, 9 - Math.max(0, Math.min(column.scale(), CLOCK_DIGITS)));
        OffsetDateTime time = now.withNano(now.getNano() / unit * unit);
        return switch (column.type()) {
            case INSTANT -> time.toInstant();
            case DATE -> time.toLocalDate();
            case TIMESTAMP -> time.toLocalDateTime();
            default -> SqlLiterals.of(time.toLocalDateTime());
        };
    }
}
