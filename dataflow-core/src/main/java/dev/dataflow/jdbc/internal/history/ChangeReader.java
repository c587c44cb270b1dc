package dev.dataflow.jdbc.internal.history;

import dev.dataflow.ChangeSet;
import dev.dataflow.DataflowException;
import dev.dataflow.Position;
import dev.dataflow.Reader;
import dev.dataflow.ReaderTraits;
import dev.dataflow.RowChange;
import dev.dataflow.RunContext;
import dev.dataflow.UsageException;
import dev.dataflow.jdbc.internal.DatabaseAccess;
import dev.dataflow.jdbc.internal.catalog.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a set's changes in their order, a page at a time. */
public final class ChangeReader implements Reader<RowChange> {
    static final int LONGEST_PAGE = 500;

    private final ChunkSize size = new ChunkSize(LONGEST_PAGE);

    private final ChangeSetRegister register;
    private final ChangeSetEntry set;
    private Iterator<RowChange> page = Collections.emptyIterator();
    private long step;

    ChangeReader(ChangeSetRegister register, ChangeSetEntry set) {
        this.register = register;
        this.set = set;
    }

    /** Of the latest job with this id, which a store that was begun anew may have given before. */
    public static Reader<RowChange> ofJob(DatabaseAccess database, TableName table, long jobId) {
        List<ChangeSet> sets = StoredChangeSet.where(database, table, "job_id = ? AND status = 'APPLIED'", jobId);
        if (sets.isEmpty()) {
            throw new UsageException(
                    "Job %d has applied no changes to the table '%s' whose history is still kept. Check its id and its status."
                            .formatted(jobId, table));
        }
        return sets.get(sets.size() - 1).changes();
    }

    /** The set's changes with these numbers, both ends included. */
    static List<RowChange> page(
            Connection connection, ChangeSetRegister register, ChangeSetEntry set, long first, long last)
            throws SQLException {
        List<ChangeLog.Logged> found = register.log.between(connection, set.logId(), first, last);
        if (found.size() != last - first + 1) {
            throw new DataflowException(
                    "The changes of job %d to the table '%s' were cleaned up or decided while they were being read."
                            .formatted(set.jobId(), set.table()));
        }
        return found.stream().map(one -> one.of(set)).toList();
    }

    @Override
    public ReaderTraits<RowChange> traits() {
        return Reader.super
                .traits()
                .withName("changes of " + set.table())
                .withProgress(() -> step / (double) Math.max(1, set.details().changes));
    }

    @Override
    public void open(RunContext context) {
        String position = context.resumeFrom().orElse(prefix() + 0);
        if (!position.startsWith(prefix())) {
            throw new DataflowException("The job began with other changes of the table '%s'. Retry it from the start."
                    .formatted(set.table()));
        }
        step = Long.parseLong(position.substring(prefix().length()));
        page = Collections.emptyIterator();
    }

    private String prefix() {
        return set.logId() + " " + set.ended() + " ";
    }

    @Override
    public @Nullable RowChange read() throws SQLException {
        long all = set.details().changes;
        if (step == all) {
            return null;
        }
        if (!page.hasNext()) {
            List<RowChange> next = register.database.look((connection, dialect) ->
                    page(connection, register, set, step + 1, Math.min(all, step + size.rows())));
            size.note(next.size(), next);
            page = next.iterator();
        }
        step++;
        return page.next();
    }

    @Override
    public Position position() {
        long reached = step;
        return () -> prefix() + reached;
    }
}
