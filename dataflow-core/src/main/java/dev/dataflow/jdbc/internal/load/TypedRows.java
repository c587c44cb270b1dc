package dev.dataflow.jdbc.internal.load;

import static java.util.Objects.requireNonNull;

import dev.dataflow.jdbc.internal.RefusalSearch;
import dev.dataflow.jdbc.internal.Statements;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import dev.dataflow.jdbc.internal.mapping.RowLayout;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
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
    private final BitSet dropped = new BitSet();
    private int accepted;

    TypedRows(
            @Nullable TypedRow[] rows,
            @Nullable KeyHashes distinctKeys,
            IntUnaryOperator places,
            RefusalSearch.Refusals refusals) {
        this.places = places;
        this.distinctKeys = distinctKeys;
        this.refusals = refusals;
        this.layout = Objects.requireNonNull(rows[0]).layout;
        this.rows = rows;
        this.accepted = rows.length;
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

    /** Null if the row is rejected. */
    public @Nullable TypedRow get(int index) {
        return rows[index];
    }

    /** Notes that the database has taken this row without an error, and not stored it. */
    void drop(int index) {
        dropped.set(index);
    }

    /** The places in the batch of the rows that were dropped. */
    int[] droppedPlaces() {
        return dropped.stream().map(places).toArray();
    }

    /** The rows that were neither rejected nor dropped. */
    Stream<TypedRow> stored() {
        return indexes(0, rows.length)
                .filter(index -> !dropped.get(index))
                .mapToObj(index -> requireNonNull(rows[index]));
    }

    /** The indexes in this range of the rows that are not rejected. */
    public IntStream indexes(int from, int to) {
        return IntStream.range(from, to).filter(index -> rows[index] != null);
    }

    /** The values of the rows of this range that are not rejected. */
    public List<@Nullable Object[]> between(int from, int to) {
        List<@Nullable Object[]> range = new ArrayList<>(to - from);
        for (int index = from; index < to; index++) {
            TypedRow row = get(index);
            if (row != null) {
                range.add(row.values());
            }
        }
        return range;
    }

    /** The index of the nth row, from 1, of those that were sent beginning at {@code from}; -1 if there is none. */
    public int nth(int from, int n) {
        for (int index = from, seen = 0; index < rows.length && seen < n; index++) {
            if (get(index) != null && ++seen == n) {
                return index;
            }
        }
        return -1;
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
                dropped.clear(from, to);
                attempt.write(from, to);
                search.dialect.checkDeferred(connection, table);
            }

            @Override
            public boolean prepare(int from, int to) throws SQLException {
                return attempt.prepare(from, to);
            }

            @Override
            public int culprit(Exception failure, int from) {
                return attempt.culprit(failure, from);
            }

            @Override
            public boolean holdsItems(int from, int to) {
                int first = nth(from, 1);
                return first >= 0 && first < to;
            }

            @Override
            public boolean worksWithoutItems(Exception failure) throws SQLException {
                Statements.execute(connection, search.dialect.writeOfNoRows(layout.load()));
                return !search.dialect.mayComeFromTrigger(failure, table);
            }
        };
        search.write(connection, size(), checked, this::refuse);
    }

    private void refuse(int index, Exception failure) throws Exception {
        rows[index] = null;
        accepted--;
        dropped.clear(index);
        refusals.refuse(places.applyAsInt(index), failure);
    }
}
