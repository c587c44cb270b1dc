package dev.dataflow.jdbc.internal.change;

import static java.util.Objects.requireNonNull;

import dev.dataflow.jdbc.internal.Statements;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import dev.dataflow.jdbc.internal.history.ChunkSize;
import dev.dataflow.jdbc.internal.history.KeptJson;
import dev.dataflow.jdbc.internal.keys.KeyedRows;
import dev.dataflow.jdbc.internal.keys.RowKey;
import dev.dataflow.jdbc.internal.relation.KeptRows;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the rows that are to be applied, in their order and a few megabytes at a time. No cursor stays open, since the connection also writes. */
record PendingRows(Connection connection, TableDefinition table, List<TableColumn> columns) {
    private static final int ROWS_PER_RANGE = 10_000;
    static final int ROWS_PER_CHUNK = 2_500;
    private static final long BYTES_PER_CHUNK = 2_000_000;

    /** The rows with numbers above one, and up to another. */
    record Range(long after, long last) {
        static final Range GATHERED = new Range(0, Long.MAX_VALUE);
        static final Range MISSING = new Range(-Long.MAX_VALUE, -1);

        String condition() {
            return "dataflow_row > %d AND dataflow_row <= %d".formatted(after, last);
        }
    }

    /** A row's number, and about how many bytes it has. */
    record Sized(long number, long bytes) {}

    /** @param values as {@link KeptRows} has them */
    record Pending(
            Sized place,
            long item,
            long kind,
            boolean irregular,
            String receipt,
            Map<String, @Nullable Object> values) {}

    /** Something to do with a part of the rows. */
    interface Work<T> {
        void on(T part) throws Exception;
    }

    void inRanges(Range all, Work<Range> work) throws Exception {
        for (long after = all.after; after < all.last; ) {
            String sql = "SELECT dataflow_row FROM %s WHERE %s ORDER BY dataflow_row%s"
                    .formatted(
                            table.sql(),
                            new Range(after, all.last).condition(),
                            table.dialect().rowAfter(ROWS_PER_RANGE - 1));
            long last = Statements.query(connection, sql, row -> row.getLong(1)).stream()
                    .findFirst()
                    .orElse(all.last);
            work.on(new Range(after, last));
            after = last;
        }
    }

    /** How many rows the range has, if all of them are {@link WorkTables#FRESH}. */
    OptionalLong countIfFresh(Range range) throws SQLException {
        return Statements.first(
                connection,
                "SELECT count(*), max(dataflow_kind) FROM %s WHERE %s".formatted(table.sql(), range.condition()),
                row -> row.getLong(2) == WorkTables.FRESH ? OptionalLong.of(row.getLong(1)) : OptionalLong.empty());
    }

    void inChunks(Range range, ChunkSize size, Work<List<Pending>> work) throws Exception {
        inChunks(
                Statements.query(
                        connection,
                        "SELECT dataflow_row, dataflow_size FROM %s WHERE %s ORDER BY dataflow_row"
                                .formatted(table.sql(), range.condition()),
                        row -> new Sized(row.getLong(1), row.getLong(2))),
                size,
                work);
    }

    void inChunks(List<Sized> rows, ChunkSize size, Work<List<Pending>> work) throws Exception {
        for (int from = 0, to = 0; from < rows.size(); from = to) {
            for (long bytes = 0; to < rows.size() && to - from < size.rows() && bytes <= BYTES_PER_CHUNK; to++) {
                bytes += rows.get(to).bytes;
            }
            work.on(read(rows.subList(from, to)));
        }
    }

    private List<Pending> read(List<Sized> places) throws SQLException {
        List<RowKey> numbers = places.stream()
                .map(place -> new RowKey(new Object[] {place.number}))
                .toList();
        List<TableColumn> wanted = Stream.concat(
                        Stream.of(WorkTables.ITEM, WorkTables.RECEIPT, WorkTables.WHOLE, WorkTables.KIND),
                        columns.stream())
                .toList();
        Map<RowKey, List<KeyedRows.Found>> found =
                new KeyedRows(table, List.of(WorkTables.ROW), wanted).find(connection, numbers);
        List<Pending> rows = new ArrayList<>();
        for (RowKey number : numbers) {
            @Nullable Object[] values = requireNonNull(found.get(number)).get(0).values();
            String whole = (String) values[2];
            Map<String, @Nullable Object> map = whole == null ? new LinkedHashMap<>() : KeptJson.read(whole);
            for (int i = 0; whole == null && i < columns.size(); i++) {
                map.put(columns.get(i).name(), KeptRows.kept(table, columns.get(i), values[4 + i]));
            }
            rows.add(new Pending(
                    places.get(rows.size()),
                    values[0] instanceof Number item ? item.longValue() : -1,
                    ((Number) requireNonNull(values[3])).longValue(),
                    whole != null,
                    Objects.toString(values[1], ""),
                    map));
        }
        return rows;
    }
}
