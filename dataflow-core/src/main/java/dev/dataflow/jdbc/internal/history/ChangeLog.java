package dev.dataflow.jdbc.internal.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dataflow.Header;
import dev.dataflow.Row;
import dev.dataflow.RowChange;
import dev.dataflow.internal.gather.LateRejections;
import dev.dataflow.jdbc.internal.DatabaseAccess;
import dev.dataflow.jdbc.internal.JdbcDialect;
import dev.dataflow.jdbc.internal.Statements;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import dev.dataflow.value.JsonText;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The table of changes. A set's are numbered from 1; below 0 stand its late rejections, until the job has recorded them. */
public final class ChangeLog {
    static final String NAME = "dataflow_changes";
    private static final List<TableColumn> COLUMNS = List.of(
            OwnTable.number("set_id"),
            OwnTable.number("step"),
            OwnTable.number("key_hash"),
            OwnTable.number("id_hash"),
            OwnTable.text("content"));
    private static final Header HEADER = Header.of(TableColumn.names(COLUMNS));
    private static final int HASHES_PER_QUERY = 500;
    private static final int ROWS_PER_DELETE = 50_000;

    private final DatabaseAccess database;
    private final OwnTable own;
    private final String sql;

    /** A change, with its set and its number there. */
    record Logged(long setId, long step, JsonNode content) {
        RowChange of(ChangeSetEntry set) {
            return new RowChange(
                    RowChange.Kind.valueOf(content.get("kind").asString()),
                    set.table(),
                    KeptJson.mapOf(content.get("key")),
                    KeptJson.mapOf(content.get("id")),
                    content.has("before") ? KeptJson.mapOf(content.get("before")) : null,
                    content.has("after") ? KeptJson.mapOf(content.get("after")) : null,
                    set.jobId(),
                    Instant.ofEpochMilli(set.ended()),
                    content.has("source") ? content.get("source").asString() : null,
                    content.get("line").longValue());
        }
    }

    ChangeLog(DatabaseAccess database, TableDefinition beside) {
        this.database = database;
        this.own = new OwnTable(database, beside, NAME, COLUMNS);
        this.sql = own.table.sql();
    }

    void create(Connection connection) throws SQLException {
        JdbcDialect dialect = own.table.dialect();
        Statements.execute(
                connection,
                "CREATE TABLE %s (%s, PRIMARY KEY (set_id, step))"
                        .formatted(
                                sql,
                                TableColumn.join(
                                        COLUMNS,
                                        ", ",
                                        column -> OwnTable.definitionOf(column, dialect) + " NOT NULL")));
        for (String hash : List.of("key_hash", "id_hash")) {
            Statements.execute(
                    connection,
                    "CREATE INDEX %s ON %s (%s)"
                            .formatted(
                                    dialect.indexName(own.table.name().sibling(NAME + "_" + hash)),
                                    dialect.indexedTable(own.table),
                                    hash));
        }
    }

    /** Equal for equal values of the same columns of one table, in any order. */
    static long hash(String table, Map<String, @Nullable Object> values) {
        return UUID.nameUUIDFromBytes((table + KeptJson.write(new TreeMap<>(values))).getBytes(UTF_8))
                .getMostSignificantBits();
    }

    /** @param after the number of the set's last change so far */
    void add(Connection connection, long setId, long after, List<RowChange> changes) throws Exception {
        List<Row> rows = new ArrayList<>();
        for (RowChange change : changes) {
            Map<String, Object> content = new LinkedHashMap<>();
            content.put("kind", change.kind());
            content.put("key", KeptJson.tagged(change.key()));
            content.put("id", KeptJson.tagged(change.id()));
            Optional.ofNullable(change.before()).ifPresent(values -> content.put("before", KeptJson.tagged(values)));
            Optional.ofNullable(change.after()).ifPresent(values -> content.put("after", KeptJson.tagged(values)));
            Optional.ofNullable(change.source()).ifPresent(source -> content.put("source", source));
            content.put("line", change.line());
            rows.add(HEADER.row(
                    setId,
                    after + rows.size() + 1,
                    hash(change.table(), change.key()),
                    hash(change.table(), change.id()),
                    JsonText.write(content)));
        }
        own.addAll(connection, rows);
    }

    void addRejections(Connection connection, long setId, List<LateRejections.Entry> rejections) throws Exception {
        List<Row> rows = new ArrayList<>();
        rejections.forEach(entry ->
                rows.add(HEADER.row(setId, (long) rows.size() - rejections.size(), 0L, 0L, JsonText.write(entry))));
        own.addAll(connection, rows);
    }

    List<LateRejections.Entry> rejections(Connection connection, long setId) throws SQLException {
        return between(connection, setId, Long.MIN_VALUE, -1).stream()
                .map(row -> JsonText.MAPPER.treeToValue(row.content, LateRejections.Entry.class))
                .toList();
    }

    /** In their order, with both ends. */
    List<Logged> between(Connection connection, long setId, long first, long last) throws SQLException {
        return where(connection, "set_id = ? AND step BETWEEN ? AND ? ORDER BY step", setId, first, last);
    }

    /** Before many keys are looked up in a set that may be larger than the planner knows. */
    void readyForLookups() throws SQLException {
        database.change(connection -> own.table.dialect().analyze(connection, own.table, "key_hash"));
    }

    /** Those whose hash in this column is one of these, and that meet the condition. */
    List<Logged> withHash(Connection connection, String column, Collection<Long> hashes, String condition)
            throws SQLException {
        List<Long> all = List.copyOf(hashes);
        List<Logged> found = new ArrayList<>();
        for (int from = 0; from < all.size(); from += HASHES_PER_QUERY) {
            String some = all.subList(from, Math.min(all.size(), from + HASHES_PER_QUERY)).stream()
                    .map(String::valueOf)
                    .collect(Collectors.joining(", "));
            found.addAll(where(connection, "%s IN (%s) AND step > 0 AND %s".formatted(column, some, condition)));
        }
        return found;
    }

    private List<Logged> where(Connection connection, String condition, Object... parameters) throws SQLException {
        return Statements.query(
                connection,
                "SELECT set_id, step, content FROM %s WHERE %s".formatted(sql, condition),
                row -> new Logged(row.getLong(1), row.getLong(2), JsonText.MAPPER.readTree(row.getString(3))),
                parameters);
    }

    /** Deletes all the set's rows in the caller's transaction. */
    void delete(Connection connection, long setId) throws SQLException {
        for (long[] range : ranges(connection, setId, Long.MIN_VALUE, Long.MAX_VALUE)) {
            delete(connection, setId, range);
        }
    }

    void delete(long setId) throws SQLException {
        delete(setId, Long.MIN_VALUE, Long.MAX_VALUE);
    }

    /** Deletes the set's rows with these numbers, both ends included, in short transactions. */
    void delete(long setId, long first, long last) throws SQLException {
        for (long[] range : database.look((connection, dialect) -> ranges(connection, setId, first, last))) {
            database.change(connection -> delete(connection, setId, range));
        }
    }

    /**
     * InnoDB also locks the row after a range, which may be one that another job has yet to commit. So no range is empty, and the last row
     * is one of its own.
     */
    private List<long[]> ranges(Connection connection, long setId, long first, long last) throws SQLException {
        long[] ends = Statements.first(
                connection,
                "SELECT min(step), max(step) FROM %s WHERE set_id = ? AND step BETWEEN ? AND ?".formatted(sql),
                row -> new long[] {row.getLong(1), row.getLong(2)},
                setId,
                first,
                last);
        List<long[]> ranges = new ArrayList<>();
        for (long from = ends[0]; from < ends[1]; from += ROWS_PER_DELETE) {
            ranges.add(new long[] {from, Math.min(ends[1], from + ROWS_PER_DELETE) - 1});
        }
        // No row has the number 0, which a null is read as.
        if (ends[1] != 0) {
            ranges.add(new long[] {ends[1], ends[1]});
        }
        return ranges;
    }

    private void delete(Connection connection, long setId, long[] range) throws SQLException {
        Statements.update(
                connection,
                "DELETE FROM %s WHERE set_id = %d AND step %s"
                        .formatted(
                                sql,
                                setId,
                                range[0] == range[1]
                                        ? "= " + range[0]
                                        : "BETWEEN %d AND %d".formatted(range[0], range[1])));
    }
}
