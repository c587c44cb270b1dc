package dev.dataflow.jdbc.internal.postgres;

import dev.dataflow.jdbc.internal.ConnectionReset;
import dev.dataflow.jdbc.internal.catalog.ColumnType;
import dev.dataflow.jdbc.internal.read.RowCursor;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;

/** Reads a query through PostgreSQL's binary COPY, which spares both sides the text and the round trips. */
final class CopyCursor implements RowCursor {
    private static final String QUERY_CANCELED = "57014";

    private final PGConnection connection;
    private final List<String> names;
    private final CopiedRow.Form form;
    private final CopyOut copy;
    private final ConnectionReset finish;
    private final ConnectionReset afterwards;
    private int skip = PostgresBinary.COPY_HEADER.length;
    private boolean ended;

    /**
     * @param finish runs on closing, if all rows were read
     * @param afterwards runs on closing
     */
    CopyCursor(
            PGConnection connection,
            String sql,
            List<String> names,
            CopiedRow.Form form,
            ConnectionReset finish,
            ConnectionReset afterwards)
            throws SQLException {
        this.finish = finish;
        this.afterwards = afterwards;
        this.connection = connection;
        this.names = names;
        this.form = form;
        this.copy = connection.getCopyAPI().copyOut("COPY (" + sql + "\n) TO STDOUT (FORMAT binary)");
    }

    /** For a query of our own, in the caller's transaction. */
    static CopyCursor of(Connection connection, String sql, ColumnType... types) throws SQLException {
        return new CopyCursor(
                connection.unwrap(PGConnection.class),
                sql,
                List.of(),
                new CopiedRow.Form(types, new boolean[types.length], List.of()),
                ConnectionReset.NOTHING,
                ConnectionReset.NOTHING);
    }

    @Override
    public List<String> names() {
        return names;
    }

    @Override
    public @Nullable Object @Nullable [] next() throws SQLException {
        CopiedRow row = nextEncoded();
        return row == null ? null : row.decode();
    }

    @Override
    public boolean encodes() {
        return true;
    }

    @Override
    public @Nullable CopiedRow nextEncoded() throws SQLException {
        // The server sends one message for each row; the first begins with the header, and the last is a trailer.
        for (byte[] message; copy.isActive() && (message = copy.readFromCopy()) != null; ) {
            byte[] bytes = skip == 0 ? message : Arrays.copyOfRange(message, skip, message.length);
            skip = 0;
            if (bytes[0] >= 0) {
                return new CopiedRow(form, bytes);
            }
        }
        ended = true;
        return null;
    }

    @Override
    public void close() throws SQLException {
        try (afterwards) {
            if (copy.isActive()) {
                cancel();
            } else if (ended) {
                finish.close();
            }
        }
    }

    private void cancel() throws SQLException {
        // The driver's cancelCopy leaves the rows that are on their way for the connection's next user.
        connection.cancelQuery();
        try {
            while (copy.readFromCopy() != null) {}
        } catch (SQLException e) {
            if (!QUERY_CANCELED.equals(e.getSQLState())) {
                throw e;
            }
        }
    }
}
