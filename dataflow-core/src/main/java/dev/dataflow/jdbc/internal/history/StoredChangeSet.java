package dev.dataflow.jdbc.internal.history;

import dev.dataflow.ChangeSet;
import dev.dataflow.DataflowException;
import dev.dataflow.Reader;
import dev.dataflow.RowChange;
import dev.dataflow.UsageException;
import dev.dataflow.Writer;
import dev.dataflow.jdbc.internal.DatabaseAccess;
import dev.dataflow.jdbc.internal.RejectionReasons;
import dev.dataflow.jdbc.internal.catalog.TableName;
import dev.dataflow.value.JsonText;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A change set as its register had it. */
public final class StoredChangeSet implements ChangeSet {
    private final ChangeSetRegister register;
    private final ChangeSetEntry entry;

    private StoredChangeSet(ChangeSetRegister register, ChangeSetEntry entry) {
        this.register = register;
        this.entry = entry;
    }

    public static Finder finder(DatabaseAccess database, TableName table) {
        return (jobId, slot) -> where(database, table, "job_id = ? AND job_slot = ?", jobId, slot.toEpochMilli());
    }

    static List<ChangeSet> where(DatabaseAccess database, TableName table, String condition, Object... parameters) {
        return unchecked(() -> database.look((connection, dialect) -> {
            ChangeSetRegister register =
                    ChangeSetRegister.beside(connection, database, table).orElse(null);
            return register == null
                    ? List.<ChangeSet>of()
                    : register.ofTable(connection, condition, parameters).stream()
                            .<ChangeSet>map(entry -> new StoredChangeSet(register, entry))
                            .toList();
        }));
    }

    /** Work on the tables of change sets. */
    interface Work<T> {
        T get() throws SQLException;
    }

    static <T> T unchecked(Work<T> work) {
        try {
            return work.get();
        } catch (SQLException e) {
            throw new DataflowException("The table's change sets could not be used: " + RejectionReasons.oneLine(e), e);
        }
    }

    @Override
    public String table() {
        return entry.table();
    }

    @Override
    public State state() {
        return entry.state();
    }

    @Override
    public Reader<RowChange> changes() {
        if (state() == State.GATHERING || state() == State.CANCELLED) {
            throw new UsageException("Job %d has no changes of the table '%s' to show, since it %s."
                    .formatted(
                            entry.jobId(),
                            table(),
                            state() == State.GATHERING ? "has not read all its rows" : "was cancelled"));
        }
        if (state() == State.APPLIED && !hasHistory(entry)) {
            throw new UsageException(
                    "Job %d %s history of the table '%s'. Keep one with the option 'history' (in Java, keepingHistory)."
                            .formatted(
                                    entry.jobId(),
                                    entry.details().keptMillis == 0 ? "kept no" : "no longer has its",
                                    table()));
        }
        return new ChangeReader(register, entry);
    }

    static boolean hasHistory(ChangeSetEntry entry) {
        return entry.state() == State.APPLIED
                && entry.details().keptMillis > 0
                && entry.ended() + entry.details().keptMillis > System.currentTimeMillis();
    }

    @Override
    public void approve() {
        ChangeSetEntry.Details details = entry.details();
        details.waived = Stream.concat(
                        Objects.requireNonNullElse(details.waived, List.<String>of()).stream(),
                        details.objections.stream())
                .distinct()
                .toList();
        change(connection -> {
            // Only what was shown when this was looked up.
            if (state() != State.HELD
                    || !register.updateOpen(
                            connection,
                            entry.id(),
                            "details = ?",
                            "status = 'HELD' AND ended = ?",
                            JsonText.write(details),
                            entry.ended())) {
                throw new UsageException("The changes of job %d to the table '%s' are no longer held%s."
                        .formatted(
                                entry.jobId(),
                                table(),
                                state() == State.CANCELLED ? ": a newer job has made them obsolete" : ""));
            }
        });
    }

    private void change(DatabaseAccess.Change change) {
        unchecked(() -> {
            register.database.change(change);
            return true;
        });
    }

    @Override
    public void discard() {
        unchecked(() -> {
            // One that was open may be in the middle of being applied, and is then kept.
            if (entry.isOpen()) {
                register.database.change(connection ->
                        register.updateOpen(connection, entry.id(), "status = 'CANCELLED', expires = 0", "1 = 1"));
            }
            if (!entry.isOpen()
                    || register.database.look((connection, dialect) -> register.find(connection, entry.id())).stream()
                            .noneMatch(now -> now.state() == State.APPLIED)) {
                register.forget(entry.id());
            }
            return true;
        });
    }

    @Override
    public Writer<RowChange> reversal() {
        if (state() != State.APPLIED) {
            throw new UsageException("Job %d has applied no changes to the table '%s', so there is nothing to undo."
                    .formatted(entry.jobId(), table()));
        }
        changes();
        return new ReversalWriter(register, entry);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof StoredChangeSet set && set.entry.id() == entry.id();
    }

    @Override
    public int hashCode() {
        return Long.hashCode(entry.id());
    }
}
