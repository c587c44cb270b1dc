package dev.dataflow.jdbc.internal;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.ArrayList;
import java.util.List;

/**
 * Makes a series of writes undoable one by one, or all at once. Where it can, it spares round trips: a savepoint outlives
 * a rollback to it, and releasing one releases those after it.
 */
final class Savepoints {
    /** On PostgreSQL each holds a place in the server's table of locks. */
    private static final int MOST_OPEN = 16;

    private final Connection connection;
    private final boolean reusable;
    private final List<Savepoint> open = new ArrayList<>();
    private boolean marked;

    Savepoints(Connection connection, JdbcDialect dialect) {
        this.connection = connection;
        this.reusable = dialect.reusesSavepoints();
    }

    /** What is written from here on can be undone. */
    void mark() throws SQLException {
        if (!marked) {
            if (open.size() == MOST_OPEN) {
                releaseFrom(1);
            }
            open.add(connection.setSavepoint());
            marked = true;
        }
    }

    /** What has been written since the mark is to stay. */
    void keep() {
        marked = false;
    }

    void undo() throws SQLException {
        undoFrom(open.size() - 1);
    }

    /** Undoes what was kept too. */
    void undoAll() throws SQLException {
        undoFrom(0);
    }

    private void undoFrom(int index) throws SQLException {
        connection.rollback(open.get(index));
        open.subList(reusable ? index + 1 : index, open.size()).clear();
        marked = reusable;
    }

    void release() throws SQLException {
        releaseFrom(0);
    }

    private void releaseFrom(int index) throws SQLException {
        if (reusable && index < open.size()) {
            connection.releaseSavepoint(open.get(index));
        }
        open.subList(index, open.size()).clear();
    }
}
