package dev.dataflow.shipper.internal.queue;

import dev.dataflow.Batch;
import dev.dataflow.job.StoreException;
import dev.dataflow.runtime.ExtensionStore;
import dev.dataflow.runtime.ResultRow;
import dev.dataflow.runtime.SchemaPart;
import dev.dataflow.runtime.SqlSession;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Keeps the shipper's changes in an outbox table of the job store's database. Ids commit out of order, so it stores no
 * mark of how far it has been read, and deletes exactly the rows that it was given.
 */
public record OutboxQueue(ExtensionStore store) implements ChangeQueue {
    public static final SchemaPart SCHEMA =
            new SchemaPart("shipper", List.of("dev/dataflow/shipper/queue/shipper-1.sql"));

    private static final int ROWS_PER_STATEMENT = 1_000;
    private static final int CHARACTERS_PER_STATEMENT = 1 << 20;
    private static final int WORTH_A_RANGE = 100;
    private static final String AFTER = "FROM {outbox} {by outbox_order} WHERE lane = ? AND id > ? ORDER BY lane, id";
    private static final String ON_SHELF = "WHERE lane = ? AND shelf = ? AND ";
    private static final String DUE = "FROM {outbox_note} {by outbox_due} " + ON_SHELF + "due_at BETWEEN ? AND ?";

    @Override
    public boolean joinsTransaction() {
        // Once a transaction has stopped taking callbacks it is over, though its connection is still bound.
        return TransactionSynchronizationManager.isSynchronizationActive()
                && store.callersTransaction().isPresent();
    }

    @Override
    public void append(List<Lane> lanes, List<String> bodies, long pushedAt) {
        List<List<Object>> statements = statements(lanes, bodies, pushedAt);
        Function<SqlSession, Integer> insert = sql -> insertAll(sql, statements);
        if (joinsTransaction()) {
            insertAll(store.callersTransaction().orElseThrow(), statements);
        } else if (statements.size() == 1) {
            store.statement(insert);
        } else {
            store.transaction(null, insert);
        }
    }

    @Override
    public DataSource dataSource() {
        return store.dataSource();
    }

    @Override
    public void appendWith(Batch<?> batch, List<Lane> lanes, List<String> bodies, long pushedAt) throws SQLException {
        insertAll(store.transactionOf(batch), statements(lanes, bodies, pushedAt));
    }

    private static int insertAll(SqlSession sql, List<List<Object>> statements) {
        return statements.stream().mapToInt(rows -> insert(sql, rows)).sum();
    }

    private static List<List<Object>> statements(List<Lane> lanes, List<String> bodies, long pushedAt) {
        List<List<Object>> statements = new ArrayList<>();
        List<Object> values = List.of();
        long characters = 0;
        for (Lane lane : lanes) {
            for (String body : bodies) {
                characters += body.length();
                if (values.size() % (4 * ROWS_PER_STATEMENT) == 0 || characters > CHARACTERS_PER_STATEMENT) {
                    values = new ArrayList<>();
                    statements.add(values);
                    characters = body.length();
                }
                Collections.addAll(values, lane.key(), pushedAt, body.length(), body);
            }
        }
        return statements;
    }

    private static int insert(SqlSession sql, List<Object> values) {
        return sql.update(
                "INSERT INTO {outbox} (lane, pushed_at, body_length, body) VALUES (?, ?, ?, ?)"
                        + ", (?, ?, ?, ?)".repeat(values.size() / 4 - 1),
                values.toArray());
    }

    @Override
    public Instant now() {
        return store.read(SqlSession::now);
    }

    @Override
    public Set<Lane> lanes() {
        return store.read(sql -> {
            List<String> keys = new ArrayList<>(sql.list("SELECT lane FROM {outbox_lane}", ResultRow::text));
            // One step in the index for each lane, where DISTINCT would read a whole backlog.
            String next = "SELECT lane FROM {outbox} WHERE lane > ? ORDER BY lane LIMIT 1";
            for (Optional<String> key = sql.first(next, ResultRow::text, "");
                    key.isPresent();
                    key = sql.first(next, ResultRow::text, key.get())) {
                keys.add(key.get());
            }
            return keys.stream().map(Lane::ofKey).collect(Collectors.toSet());
        });
    }

    @Override
    public Backlog backlog(Lane lane) {
        return store.read(sql -> sql.list(
                        "SELECT count(*), min(pushed_at), max(id) FROM {outbox} WHERE lane = ?",
                        row -> new Backlog(row.number(), row.number(), row.number()),
                        lane.key())
                .get(0));
    }

    @Override
    public List<Queued> changes(Lane lane, long after, Limit limit) {
        return store.read(sql -> within(sql, limit, "id", AFTER, lane.key(), after));
    }

    @Override
    public List<String> notes(Lane lane, Shelf shelf, long from, long to, Limit limit) {
        String ordered = DUE + " ORDER BY due_at, note_key";
        return store.read(sql -> within(sql, limit, "due_at", ordered, lane.key(), shelf, from, to)).stream()
                .map(Queued::body)
                .toList();
    }

    /** Fetches only the small bodies at first, and the lengths of the others, so that a run of large ones is never held whole. */
    private static List<Queued> within(SqlSession sql, Limit limit, String number, String from, Object... values) {
        record Sized(long number, long length, @Nullable String body) {}
        String small = "SELECT %s, body_length, CASE WHEN body_length <= %s THEN body END %s LIMIT %s"
                .formatted(number, limit.characters() / limit.count(), from, limit.count());
        List<Queued> found = new ArrayList<>();
        int count = 0;
        long total = 0;
        for (Sized row : sql.list(small, row -> new Sized(row.number(), row.number(), row.textOrNull()), values)) {
            total += row.length;
            if (count > 0 && total > limit.characters()) {
                break;
            }
            count++;
            if (row.body != null) {
                found.add(new Queued(row.number, row.body));
            }
        }
        String whole = "SELECT %s, body %s LIMIT %s".formatted(number, from, count);
        return found.size() == count ? found : sql.list(whole, row -> new Queued(row.number(), row.text()), values);
    }

    @Override
    public List<String> notesOf(Lane lane, Shelf shelf, Collection<String> ids) {
        String query = "SELECT body FROM {outbox_note} WHERE note_key IN (" + SqlSession.marks(ids.size()) + ")";
        Object[] values = ids.stream().map(id -> key(lane, shelf, id)).toArray();
        return store.read(sql -> sql.list(query, ResultRow::text, values));
    }

    @Override
    public long countNotes(Lane lane, Shelf shelf, long from, long to) {
        return store.read(sql -> sql.list("SELECT count(*) " + DUE, ResultRow::number, lane.key(), shelf, from, to))
                .get(0);
    }

    @Override
    public long hasten(Lane lane, Shelf shelf, long from, long to) {
        String change = "UPDATE {outbox_note} SET due_at = 0 " + ON_SHELF + "due_at BETWEEN ? AND ?";
        return alone(sql -> sql.update(change, lane.key(), shelf, from, to));
    }

    @Override
    public Versioned state(Lane lane) {
        return store.read(sql -> sql.first(
                        "SELECT version, state FROM {outbox_lane} WHERE lane = ?",
                        row -> new Versioned(row.number(), row.text()),
                        lane.key()))
                .orElse(new Versioned(0, null));
    }

    @Override
    public boolean commit(
            Lane lane, String holder, long version, String state, List<Queued> removed, List<Note> notes) {
        if (version == 0) {
            return begin(lane, state);
        }
        if (removed.isEmpty() && notes.isEmpty()) {
            return alone(sql -> advance(sql, lane, version, state));
        }
        return store.transaction(holder, sql -> {
            boolean current = advance(sql, lane, version, state);
            if (current) {
                remove(sql, removed);
                write(sql, lane, notes);
            }
            return current;
        });
    }

    @Override
    public void evict(String holder) {
        store.endTransactionsOf(holder);
    }

    /**
     * Runs one statement that commits by itself, so that a process which freezes keeps no lock. It could not be evicted:
     * nothing that the others can read names it yet.
     */
    private <T> T alone(Function<SqlSession, T> statement) {
        try {
            return store.statement(statement);
        } catch (StoreException e) {
            if (!e.isPassing()) {
                throw e;
            }
            // As after a deadlock, or a conflict at the connection's own isolation level.
            return store.statement(statement);
        }
    }

    private boolean begin(Lane lane, String state) {
        try {
            String first = "INSERT INTO {outbox_lane} (lane, version, state) VALUES (?, 1, ?)";
            return store.statement(sql -> sql.update(first, lane.key(), state)) == 1;
        } catch (StoreException e) {
            if (state(lane).version() == 0) {
                throw e;
            }
            return false;
        }
    }

    private static boolean advance(SqlSession sql, Lane lane, long version, String state) {
        String next = "UPDATE {outbox_lane} SET version = version + 1, state = ? WHERE lane = ? AND version = ?";
        return sql.update(next, state, lane.key(), version) == 1;
    }

    /** Ids without a gap can go as a range, since no other row can appear among them. */
    private static void remove(SqlSession sql, List<Queued> changes) {
        List<Long> single = new ArrayList<>();
        int from = 0;
        for (int to = 1; to <= changes.size(); to++) {
            long last = changes.get(to - 1).number();
            if (to < changes.size() && changes.get(to).number() == last + 1) {
                continue;
            }
            if (to - from >= WORTH_A_RANGE) {
                // Short of the last, because InnoDB locks the row after a range, which an open transaction may hold.
                sql.update(
                        "DELETE FROM {outbox} WHERE id >= ? AND id < ?",
                        changes.get(from).number(),
                        last);
                from = to - 1;
            }
            changes.subList(from, to).forEach(change -> single.add(change.number()));
            from = to;
        }
        if (!single.isEmpty()) {
            sql.update("DELETE FROM {outbox} WHERE id IN (" + SqlSession.ids(single) + ")");
        }
    }

    private static void write(SqlSession sql, Lane lane, List<Note> notes) {
        if (notes.isEmpty()) {
            return;
        }
        sql.update(
                "DELETE FROM {outbox_note} WHERE note_key IN (" + SqlSession.marks(notes.size()) + ")",
                notes.stream().map(note -> key(lane, note.shelf(), note.id())).toArray());
        sql.updateEach(
                "INSERT INTO {outbox_note} (lane, shelf, note_key, due_at, body_length, body) VALUES (?, ?, ?, ?, ?, ?)",
                notes.stream().filter(note -> note.body() != null).toList(),
                note -> {
                    String body = Objects.requireNonNull(note.body());
                    return new Object[] {
                        lane.key(), note.shelf(), key(lane, note.shelf(), note.id()), note.due(), body.length(), body
                    };
                });
    }

    /**
     * A hash, because an id may be long, hold NUL, or differ from another only in ways that a collation ignores. It covers
     * the lane and shelf too: given those, a planner with stale statistics scans the whole shelf for each id.
     */
    private static String key(Lane lane, Shelf shelf, String id) {
        String whole = lane.key() + " " + shelf + " " + id;
        try {
            byte[] digest = MessageDigest.getInstance("SHA-256").digest(whole.getBytes(StandardCharsets.UTF_8));
            return Base64.getUrlEncoder().withoutPadding().encodeToString(digest);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
