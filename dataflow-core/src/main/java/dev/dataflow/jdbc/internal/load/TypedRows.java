package dev.dataflow.jdbc.internal.load;

import static java.util.Objects.requireNonNull;

import dev.dataflow.jdbc.internal.RefusalSearch;
import dev.dataflow.jdbc.internal.Statements;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import dev.dataflow.jdbc.internal.keys.RowComparison;
import dev.dataflow.jdbc.internal.keys.RowKey;
import dev.dataflow.jdbc.internal.mapping.RowLayout;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The converted rows of a batch that fill the same columns, and so are loaded together. */
public final class TypedRows {
    /** Gives the place in the batch of the row at an index. */
    private final IntUnaryOperator places;

    /** Takes places in the batch. */
    private final RefusalSearch.Refusals refusals;

    private final RowLayout layout;
    private final @Nullable TypedRow[] rows;
    private final @Nullable KeyHashes distinctKeys;
    private final TypedBatch batch;
    private final RowFate[] fates;

    /** The rows that need not be sent, since the table holds them already. */
    private final BitSet skipped = new BitSet();

    private int accepted;

    TypedRows(
            @Nullable TypedRow[] rows,
            @Nullable KeyHashes distinctKeys,
            TypedBatch batch,
            IntUnaryOperator places,
            RefusalSearch.Refusals refusals) {
        this.places = places;
        this.batch = batch;
        this.distinctKeys = distinctKeys;
        this.refusals = refusals;
        this.layout = Objects.requireNonNull(rows[0]).layout;
        this.rows = rows;
        this.accepted = rows.length;
        this.fates = new RowFate[rows.length];
        Arrays.fill(fates, RowFate.INSERTED);
    }

    public RowLayout layout() {
        return layout;
    }

    public int size() {
        return rows.length;
    }

    public int accepted() {
        return accepted;
    }

    /** Whether the database has refused a row that seemed to fit. */
    public boolean anyRefused() {
        return accepted < rows.length;
    }

    /** The keys of the whole batch, if it is sure that none comes twice. */
    public Optional<KeyHashes> distinctKeys() {
        return Optional.ofNullable(distinctKeys);
    }

    /** The column for which ids have been reserved, if any were. */
    public @Nullable TableColumn idColumn() {
        return batch.ids == null ? null : batch.ids.column();
    }

    public Object id(int index) {
        return requireNonNull(batch.ids).values().get(places.applyAsInt(index));
    }

    /** To be called before the database gives any of the rows an id. */
    public void awaitTurn() {
        batch.turn.run();
    }

    /** Whether it pays to find many refused rows at once. */
    public boolean isScreened() {
        return batch.screened;
    }

    /** Null if the row is rejected, or is not to be sent. */
    public @Nullable TypedRow toSend(int index) {
        return skipped.get(index) ? null : rows[index];
    }

    /** Null if the row is rejected. */
    public @Nullable TypedRow get(int index) {
        return rows[index];
    }

    /** Notes that the database has taken this row without an error, and not stored it. */
    void drop(int index) {
        fates[index] = RowFate.DROPPED;
    }

    /** Notes that the row's key is there already. */
    public void exists(int index, boolean changed) {
        fates[index] = changed ? RowFate.UPDATED : RowFate.UNCHANGED;
    }

    public void isNew(int index) {
        fates[index] = RowFate.INSERTED;
    }

    public void skip(int index) {
        skipped.set(index);
    }

    /** Enters what became of each row at its place in the batch. */
    void tell(RowFate[] ofBatch) {
        for (int index = 0; index < fates.length; index++) {
            ofBatch[places.applyAsInt(index)] = fates[index];
        }
    }

    /** Notes the values that the database has generated for a row. */
    void generated(int index, RowKey values) {
        requireNonNull(rows[index]).generated = values;
    }

    /** The rows that were neither rejected nor dropped. */
    Stream<TypedRow> stored() {
        return IntStream.range(0, rows.length)
                .filter(index -> fates[index].isStored())
                .mapToObj(index -> requireNonNull(rows[index]));
    }

    /** The indexes in this range of the rows that are to be sent. */
    public IntStream indexes(int from, int to) {
        return IntStream.range(from, to).filter(index -> rows[index] != null && !skipped.get(index));
    }

    /** The values of the rows of this range that are to be sent. */
    public List<@Nullable Object[]> between(int from, int to) {
        List<@Nullable Object[]> range = new ArrayList<>(to - from);
        for (int index = from; index < to; index++) {
            TypedRow row = get(index);
            if (row != null && !skipped.get(index)) {
                range.add(row.values());
            }
        }
        return range;
    }

    /** The index of the nth row, from 1, of those that were sent beginning at {@code from}; -1 if there is none. */
    public int nth(int from, int n) {
        for (int index = from, seen = 0; index < rows.length && seen < n; index++) {
            if (toSend(index) != null && ++seen == n) {
                return index;
            }
        }
        return -1;
    }

    /** As {@link #write}, but an upsert first looks at the stored rows, and sends only those that are new or changed. */
    void writeChanged(Connection connection, RefusalSearch search, RefusalSearch.Attempt attempt) throws Exception {
        RowComparison comparison = layout.load().key().isEmpty() ? null : new RowComparison(layout.load());
        write(connection, search, (from, to) -> {
            if (comparison != null) {
                comparison.mark(connection, this, from, to);
            }
            attempt.write(from, to);
        });
    }

    /** Writes all the rows by this means, and rejects those that the database refuses. */
    public void write(Connection connection, RefusalSearch search, RefusalSearch.Attempt attempt) throws Exception {
        TableDefinition table = layout.load().table();
        if (table.has(TableDefinition.Trait.NOT_TRANSACTIONAL)) {
            search.writeSingly(size(), attempt, this::refuse);
            return;
        }
        RefusalSearch.Attempt checked = new RefusalSearch.Attempt() {
            @Override
            public void write(int from, int to) throws Exception {
                skipped.clear(from, to);
                indexes(from, to).forEach(TypedRows.this::isNew);
                attempt.write(from, to);
                search.dialect.checkDeferred(connection, table);
            }

            @Override
            public boolean prepare(int from, int to) throws SQLException {
                return attempt.prepare(from, to);
            }

            @Override
            public boolean learn(Exception failure) throws SQLException {
                return attempt.learn(failure);
            }

            @Override
            public int culprit(Exception failure, int from) {
                return attempt.culprit(failure, from);
            }

            @Override
            public boolean holdsItems(int from, int to) {
                return indexes(from, to).findAny().isPresent();
            }

            @Override
            public boolean worksWithoutItems(Exception failure) throws SQLException {
                Statements.execute(connection, search.dialect.writeOfNoRows(layout.load()));
                return !search.dialect.mayComeFromTrigger(failure, table);
            }
        };
        search.write(connection, size(), checked, this::refuse);
    }

    public void refuse(int index, Exception failure) throws Exception {
        rows[index] = null;
        accepted--;
        fates[index] = RowFate.REJECTED;
        refusals.refuse(places.applyAsInt(index), failure);
    }
}
