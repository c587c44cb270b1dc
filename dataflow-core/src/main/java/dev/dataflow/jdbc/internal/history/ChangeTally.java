package dev.dataflow.jdbc.internal.history;

import dev.dataflow.RowChange;
import dev.dataflow.internal.gather.LateRejections;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Counts the changes of one pass over a change set, and passes them on to the log if they are to be kept. */
public final class ChangeTally {
    public long inserted;
    public long updated;
    public long removed;
    public long refused;
    public long dropped;

    /** The updates and removals that whoever approved the set has not seen. */
    public long unseen;

    /** How many changes the log has got. */
    long logged;

    public final boolean writing;
    public final LateRejections rejections;

    private final Connection connection;
    private final ChangeSetEntry set;
    private final ChangeLog log;
    private final long logId;
    private final List<Consumer<RowChange>> observers = new ArrayList<>();

    /** @param logId 0 to keep nothing */
    ChangeTally(
            Connection connection,
            ChangeSetEntry set,
            ChangeLog log,
            long logId,
            boolean writing,
            LateRejections rejections) {
        this.connection = connection;
        this.set = set;
        this.log = log;
        this.logId = logId;
        this.writing = writing;
        this.rejections = rejections;
    }

    public void observe(Consumer<RowChange> observer) {
        observers.add(observer);
    }

    /** Whether anything is done with changes, so that they are worth working out. */
    public boolean wantsChanges() {
        return logId != 0 || !observers.isEmpty() || isApproved();
    }

    private boolean isApproved() {
        return set.details().waived != null && logId >= 0;
    }

    public RowChange change(
            RowChange.Kind kind,
            Map<String, @Nullable Object> key,
            Map<String, @Nullable Object> id,
            @Nullable Map<String, @Nullable Object> before,
            @Nullable Map<String, @Nullable Object> after,
            @Nullable String source,
            long line) {
        return new RowChange(kind, set.table(), key, id, before, after, set.jobId(), Instant.now(), source, line);
    }

    public void add(List<RowChange> changes) throws Exception {
        observers.forEach(changes::forEach);
        if (isApproved()) {
            unseen += countUnseen(changes);
        }
        if (logId != 0) {
            log.add(connection, logId, logged, changes);
            logged += changes.size();
        }
    }

    private long countUnseen(List<RowChange> changes) throws SQLException {
        List<RowChange> harmful = changes.stream()
                .filter(change -> change.kind() != RowChange.Kind.INSERT)
                .toList();
        List<Long> hashes = harmful.stream()
                .map(change -> ChangeLog.hash(set.table(), change.key()))
                .toList();

        Set<String> shown = new HashSet<>();
        // Spelled so that no planner goes through the whole set by its primary key.
        for (ChangeLog.Logged one : log.withHash(connection, "key_hash", hashes, "set_id + 0 = " + -set.id())) {
            shown.add(nameOf(one.of(set)));
        }
        return harmful.stream()
                .filter(change -> !shown.contains(nameOf(change)))
                .count();
    }

    private static String nameOf(RowChange change) {
        return change.kind() + KeptJson.write(change.key());
    }
}
