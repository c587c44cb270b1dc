package dev.dataflow.jdbc.internal.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dataflow.DataflowException;
import dev.dataflow.Partition;
import dev.dataflow.jdbc.internal.JdbcDialect;
import dev.dataflow.jdbc.internal.Statements;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.value.Values;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One partition of a table: the rows whose column is at least one value and less than another. The first range of a split
 * has no lower bound and takes the nulls, and the last has no upper one, so that every row is in exactly one.
 */
public record KeyRange(
        String column, @Nullable Object from, @Nullable Object to) {

    private static final String KIND = "keys";
    private static final String OPEN = "- -";
    private static final int FIELDS = 6;

    /** Ranges with about the same number of rows, however the values are spread. */
    public static List<Partition> split(ReadSelection selection, String name, int count, ReadSession session)
            throws SQLException {
        TableScan scan = TableScan.of(selection.orderedBy(List.of(name)), session);
        TableColumn column = scan.key().get(0);
        SqlQuery counting = scan.rows(List.of()).within("SELECT COUNT(*) FROM (", ") c");
        long rows;
        try (PreparedStatement statement = session.prepare(counting)) {
            rows = Statements.all(statement.executeQuery(), row -> row.getLong(1))
                    .get(0);
        }
        long share = Math.max(1, (rows + count - 1) / count);
        List<Partition> partitions = new ArrayList<>();
        Object from = null;
        do {
            Object to = partitions.size() + 1 < count ? bound(scan, from, share) : null;
            partitions.add(new KeyRange(column.name(), from, to).toPartition());
            from = to;
        } while (from != null);
        return partitions;
    }

    /** The value that is so many rows past the last bound, or null if the rows end first. */
    private static @Nullable Object bound(TableScan scan, @Nullable Object last, long rows) throws SQLException {
        ReadSession session = scan.session();
        TableColumn column = scan.key().get(0);
        SqlQuery beyond = last == null
                ? new SqlQuery(column.sql() + " IS NOT NULL", List.of())
                : new SqlQuery(column.sql() + " > ?", List.of(last));
        SqlQuery query = scan.rows(List.of(beyond))
                .then(
                        " ORDER BY " + column.sql() + session.dialect.rowAfter(last == null ? rows : rows - 1),
                        List.of());
        try (RowCursor cursor = session.run(query, new RowCursor.Wanted(scan.types(), false))) {
            @Nullable Object[] values = cursor.next();
            return values == null
                    ? null
                    : values[cursor.names().indexOf(scan.sortKey().label(column))];
        }
    }

    private Partition toPartition() {
        String label = column
                + (from == null ? "" : " from " + Values.quote(from))
                + (to == null ? "" : " below " + Values.quote(to));
        return new Partition(label, String.join(" ", KIND, URLEncoder.encode(column, UTF_8), encode(from), encode(to)));
    }

    private static String encode(@Nullable Object bound) {
        return bound == null ? OPEN : KeyOrder.encodeValue(bound);
    }

    public static KeyRange of(Partition partition) {
        String[] fields = partition.value().split(" ", -1);
        if (fields.length != FIELDS || !fields[0].equals(KIND)) {
            throw new DataflowException(
                    "The partition '%s' is no range of keys. List the partitions with JdbcReader.partitions."
                            .formatted(partition.label()));
        }
        return new KeyRange(
                URLDecoder.decode(fields[1], UTF_8), decode(fields[2], fields[3]), decode(fields[4], fields[5]));
    }

    private static @Nullable Object decode(String type, String text) {
        return OPEN.equals(type + " " + text) ? null : KeyOrder.decodeValue(type, text);
    }

    public ReadSelection narrow(ReadSelection whole, JdbcDialect dialect) {
        String sql = dialect.quote(column);
        ReadSelection above = from == null ? whole : whole.where(new SqlQuery(sql + " >= ?", List.of(from)));
        return to == null
                ? above
                : above.where(
                        new SqlQuery(sql + " < ?" + (from == null ? " OR " + sql + " IS NULL" : ""), List.of(to)));
    }
}
