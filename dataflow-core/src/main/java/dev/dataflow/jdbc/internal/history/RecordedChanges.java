package dev.dataflow.jdbc.internal.history;

import static java.util.Objects.requireNonNull;

import dev.dataflow.ChangeSet;
import dev.dataflow.DataflowException;
import dev.dataflow.Decision;
import dev.dataflow.JobContext;
import dev.dataflow.RunContext;
import dev.dataflow.internal.gather.GatheredChanges;
import dev.dataflow.internal.gather.Gathering;
import dev.dataflow.internal.gather.LateRejections;
import dev.dataflow.jdbc.internal.ConnectionReset;
import dev.dataflow.jdbc.internal.DatabaseAccess;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import dev.dataflow.jdbc.internal.catalog.TableName;
import dev.dataflow.value.JsonText;
import java.security.SecureRandom;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** One attempt's work on a change set, as far as the {@link ChangeSetRegister} has a part in it. */
public abstract class RecordedChanges implements GatheredChanges {
    protected final DatabaseAccess database;
    protected final RunContext context;
    protected final long id;
    private final long attempt = new SecureRandom().nextLong();
    private @Nullable ChangeSetRegister register;
    private @Nullable ChangeSetEntry entry;

    protected RecordedChanges(DatabaseAccess database, TableName table, RunContext context) {
        this.database = database;
        this.context = context;
        String place = "%s %d".formatted(table, Gathering.of(context).placeOf(table.toString()));
        JobContext job = context.job();
        // A job that starts again has forgotten its decisions, and must still find that it has been applied.
        long any = job.id() == 0 ? attempt : ChangeLog.hash(place, Map.of("job", job.id(), "slot", slot()));
        // Above zero, since the log keeps what is only shown under its negative.
        this.id = Long.parseLong(
                context.settle(Decision.text(Gathering.TOPIC + place), () -> Long.toString((any >>> 2) + 1)));
    }

    private long slot() {
        return context.job().slot().toInstant().toEpochMilli();
    }

    /** Goes over the changes, and makes them if the tally is {@link ChangeTally#writing writing}. */
    protected abstract Review pass(Connection connection, ChangeTally tally) throws Exception;

    protected final ChangeSetRegister register() {
        return requireNonNull(register);
    }

    protected final ChangeSetEntry entry() {
        return requireNonNull(entry);
    }

    protected final boolean isApplied() {
        return entry != null && entry.state() == ChangeSet.State.APPLIED;
    }

    /**
     * Enters the change set, or takes it over from an earlier attempt.
     *
     * @param details those of a new one
     * @param resuming whether this attempt goes on with the rows that an earlier one has gathered
     */
    protected final void enter(TableDefinition table, ChangeSetEntry.Details details, boolean resuming)
            throws SQLException {
        ChangeSetRegister sets = new ChangeSetRegister(database, table);
        register = sets;
        context.job().beginsChangeSet(Duration.ofMillis(details.keptMillis));
        sets.create();
        sets.requireAccess();
        sets.sweep();
        ChangeSetEntry earlier = database.look((connection, dialect) -> sets.find(connection, id))
                .orElse(null);
        if (earlier != null && earlier.state() == ChangeSet.State.APPLIED) {
            if (!resuming) {
                context.notice(
                        "An earlier attempt has applied this job's changes to the table '%s', so this one left it alone."
                                .formatted(table));
            }
            entry = earlier;
        } else if (resuming) {
            database.change(connection -> {
                if (!sets.updateOpen(connection, id, "attempt = ?", "1 = 1", attempt)) {
                    throw lost(connection);
                }
                entry = sets.find(connection, id).orElseThrow();
            });
        } else {
            ChangeSetEntry open = earlier != null && earlier.isOpen() ? earlier : null;
            details.waived = open == null ? null : open.details().waived;
            long started = open != null
                    ? open.started()
                    : database.look((connection, dialect) -> sets.next(connection, "started"));
            ChangeSetEntry fresh = new ChangeSetEntry(
                    id,
                    context.job().id(),
                    slot(),
                    table.name().table(),
                    ChangeSet.State.GATHERING,
                    0,
                    started,
                    0,
                    details);
            if (earlier != null) {
                sets.dropWorkTables(id);
            }
            database.change(connection -> sets.put(connection, fresh, attempt, patience()));
            entry = fresh;
        }
        if (entry().details().waived != null) {
            sets.log.readyForLookups();
        }
    }

    private Duration patience() {
        return ChangeSetRegister.patienceWith(context.job().id());
    }

    /** Notes rows that were added to the gathering table or taken from it. It fails, and so undoes them, if the set is no longer this attempt's. */
    public final void staged(Connection connection, long rows) throws SQLException {
        claim(connection, "staged = staged + ?, expires = ?", rows, ChangeSetRegister.after(patience()));
    }

    protected final long staged(Connection connection) throws SQLException {
        return register().find(connection, id).orElseThrow().staged();
    }

    protected final void saveDetails(Connection connection) throws SQLException {
        register().update(connection, id, "details = ?", JsonText.write(entry().details()));
    }

    private void claim(Connection connection, String assignments, Object... parameters) throws SQLException {
        if (!register().updateOpen(connection, id, assignments, "attempt = " + attempt, parameters)) {
            throw lost(connection);
        }
    }

    private DataflowException lost(Connection connection) throws SQLException {
        String why = register()
                .find(connection, id)
                .map(now -> now.state() == ChangeSet.State.CANCELLED
                        ? "a newer job has made this one's rows obsolete"
                        : "another attempt has taken over this job's rows")
                .orElse(
                        "this job's gathered rows are gone, since it was cancelled or has waited too long. Run it again");
        return new DataflowException("The table '%s' was left as it was: %s.".formatted(register().table, why));
    }

    @Override
    public final DataSource dataSource() {
        return database.dataSource();
    }

    @Override
    public final Optional<Review> applied(LateRejections rejections) throws SQLException {
        if (!isApplied()) {
            return Optional.empty();
        }
        database.look((connection, dialect) -> register().log.rejections(connection, id))
                .forEach(rejections::add);
        return Optional.of(new Review(requireNonNull(entry().details().rows), entry().details().dropped, Map.of()));
    }

    @Override
    public final void inTransaction(Transaction work) throws Exception {
        try (Connection connection = database.connect()) {
            int isolation = connection.getTransactionIsolation();
            boolean switches =
                    register().table.dialect().readsCommitted() && isolation != Connection.TRANSACTION_READ_COMMITTED;
            if (switches) {
                connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
            }
            try (ConnectionReset level =
                            switches ? () -> connection.setTransactionIsolation(isolation) : ConnectionReset.NOTHING;
                    ConnectionReset end = DatabaseAccess.begin(connection)) {
                register().table.dialect().beginWriting(connection);
                work.on(connection);
            }
        } catch (SQLException e) {
            throw new DataflowException(
                    "The changes to the table '%s' could not be applied: %s"
                            .formatted(
                                    register().table, register().table.dialect().reason(e)),
                    e);
        }
    }

    /** A tally that keeps nothing, for a pass that only looks. */
    protected final ChangeTally looking(Connection connection) {
        return new ChangeTally(connection, entry(), register().log, 0, false, new LateRejections());
    }

    @Override
    public final Review show(Map<String, String> objections, LateRejections rejections) throws Exception {
        AtomicReference<Review> review = new AtomicReference<>();
        inTransaction(connection -> {
            boolean dry = context.isDryRun();
            claim(
                    connection,
                    "status = ?, expires = ?",
                    (dry ? ChangeSet.State.PREVIEWED : ChangeSet.State.HELD).name(),
                    ChangeSetRegister.after(dry ? ChangeSetRegister.BRIEFLY : patience()));
            register().log.delete(connection, -id);
            ChangeTally tally = new ChangeTally(connection, entry(), register().log, -id, false, rejections);
            review.set(pass(connection, tally));
            entry().details().objections = List.copyOf(objections.keySet());
            close(connection, tally, requireNonNull(review.get()));
            connection.commit();
        });
        return requireNonNull(review.get());
    }

    @Override
    public final Review apply(Connection connection, LateRejections rejections) throws Exception {
        long kept = entry().details().keptMillis;
        // First, so that SQLite waits for its write lock instead of failing.
        claim(connection, "status = 'APPLIED'");
        cancelObsolete(connection);
        ChangeTally tally = new ChangeTally(connection, entry(), register().log, kept > 0 ? id : 0, true, rejections);
        Review review = pass(connection, tally);
        register()
                .update(
                        connection,
                        id,
                        "expires = ?",
                        ChangeSetRegister.after(kept > 0 ? Duration.ofMillis(kept) : patience()));
        close(connection, tally, review);
        return review;
    }

    private void close(Connection connection, ChangeTally tally, Review review) throws SQLException {
        ChangeSetEntry.Details details = entry().details();
        details.changes = tally.logged;
        details.rows = review.rows();
        details.dropped = review.dropped();
        register()
                .update(
                        connection,
                        id,
                        "ended = ?, details = ?",
                        register().next(connection, "ended"),
                        JsonText.write(details));
        if (!tally.writing) {
            cancelObsolete(connection);
        }
    }

    /** Keeps old data from landing on new. It waits for an older set that is being applied. */
    private void cancelObsolete(Connection connection) throws SQLException {
        ChangeSetEntry.Details own = entry().details();
        if (own.full && !context.isDryRun()) {
            for (ChangeSetEntry older : register()
                    .ofTable(connection, "status IN ('GATHERING', 'HELD') AND started < ?", entry().started())) {
                boolean covered = own.scope.equals(older.details().scope)
                        && (older.details().full || older.state() == ChangeSet.State.HELD);
                if (covered
                        && (older.jobId() != entry().jobId() || older.slot() != entry().slot() || older.jobId() == 0)) {
                    register().updateOpen(connection, older.id(), "status = 'CANCELLED', ended = 0", "1 = 1");
                }
            }
        }
    }

    @Override
    public final void remember(Connection connection, List<LateRejections.Entry> rejections) throws Exception {
        register().log.addRejections(connection, id, rejections);
    }

    @Override
    public final void end(boolean keepRows) throws SQLException {
        if (register == null) {
            return;
        }
        ChangeSetRegister sets = register;
        for (ChangeSetEntry obsolete : database.look(
                (connection, dialect) -> sets.ofTable(connection, "status = 'CANCELLED' AND ended = 0"))) {
            if (obsolete.jobId() != 0 && obsolete.id() != id) {
                context.job().supersedes(obsolete.jobId(), Instant.ofEpochMilli(obsolete.slot()));
            }
            sets.dropWorkTables(obsolete.id());
            sets.log.delete(-obsolete.id());
            database.change(
                    connection -> sets.update(connection, obsolete.id(), "ended = ?", System.currentTimeMillis()));
        }
        ChangeSetEntry now = keepRows
                ? null
                : database.look((connection, dialect) -> sets.find(connection, id))
                        .orElse(null);
        if (now == null || now.state() == ChangeSet.State.CANCELLED) {
            return;
        }
        if (now.state() == ChangeSet.State.APPLIED) {
            sets.dropWorkTables(id);
            sets.log.delete(-id);
            sets.log.delete(id, Long.MIN_VALUE, 0);
        } else if (now.state() == ChangeSet.State.PREVIEWED && now.jobId() != 0) {
            sets.dropWorkTables(id);
        } else if (now.state() == ChangeSet.State.PREVIEWED || isOwn(sets)) {
            sets.forget(id);
        }
    }

    private boolean isOwn(ChangeSetRegister sets) throws SQLException {
        return !database.look((connection, dialect) -> sets.ofTable(connection, "id = ? AND attempt = ?", id, attempt))
                .isEmpty();
    }

    /** Ends a long pass if the run is asked to stop. */
    public final void checkStop() throws InterruptedException {
        if (context.isStopping() || Thread.currentThread().isInterrupted()) {
            throw new InterruptedException();
        }
    }
}
