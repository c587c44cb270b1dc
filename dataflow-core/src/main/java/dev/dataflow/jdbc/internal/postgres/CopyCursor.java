package dev.dataflow.jdbc.internal.postgres;

import dev.dataflow.jdbc.internal.ConnectionReset;
import dev.dataflow.jdbc.internal.catalog.ColumnType;
import dev.dataflow.jdbc.internal.read.ReadSession;
import dev.dataflow.jdbc.internal.read.RowCursor;
import dev.dataflow.jdbc.internal.read.SqlQuery;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;

/** Reads a query through PostgreSQL's binary COPY, which spares both sides the text and the round trips. */
final class CopyCursor implements RowCursor {
    private static final String QUERY_CANCELED = "57014";

    private final PGConnection connection;
    private final List<String> names;
    private final ColumnType[] types;
    private final boolean[] jsonb;
    private final CopyOut copy;
    private final ConnectionReset finish;
    private final ConnectionReset afterwards;
    private int skip = PostgresBinary.COPY_HEADER.length;
    private boolean ended;

    private CopyCursor(
            PGConnection connection,
            String sql,
            ResultSetMetaData result,
            ColumnType[] types,
            ConnectionReset finish,
            ConnectionReset afterwards)
            throws SQLException {
        this.finish = finish;
        this.afterwards = afterwards;
        this.connection = connection;
        this.names = RowCursor.names(result);
        this.types = types;
        this.jsonb = new boolean[types.length];
        for (int i = 0; i < types.length; i++) {
            jsonb[i] = types[i] == ColumnType.JSON
                    && result.getColumnTypeName(i + 1).equals("jsonb");
        }
        this.copy = connection.getCopyAPI().copyOut("COPY (" + sql + "\n) TO STDOUT (FORMAT binary)");
    }

    /**
     * Opens one if that gives the same values as a plain result. COPY takes no parameters and no JDBC escapes.
     *
     * @param finish runs on closing, if all rows were read
     * @param afterwards runs on closing
     */
    static Optional<RowCursor> open(
            Connection connection,
            ReadSession session,
            SqlQuery query,
            Wanted wanted,
            ConnectionReset finish,
            ConnectionReset afterwards)
            throws SQLException {
        String sql = query.sql();
        if (!sql.matches("(?is)(select|with)\\b[^?;]*")
                || sql.matches("(?is)with\\b.*\\b(insert|update|delete|merge)\\b.*")
                || !connection.nativeSQL(sql).equals(sql)) {
            return Optional.empty();
        }
        // Not PreparedStatement.getMetaData: it names a server statement, which a transaction pooler loses.
        try (Statement statement = connection.createStatement();
                ResultSet none = statement.executeQuery("SELECT * FROM (" + sql + "\n) q LIMIT 0")) {
            ResultSetMetaData result = none.getMetaData();
            ColumnType[] types = wanted.typesOf(result, session);
            if (!Arrays.stream(types).allMatch(PostgresBinary::decodes)) {
                return Optional.empty();
            }
            return Optional.of(
                    new CopyCursor(connection.unwrap(PGConnection.class), sql, result, types, finish, afterwards));
        }
    }

    @Override
    public List<String> names() {
        return names;
    }

    @Override
    public @Nullable Object @Nullable [] next() throws SQLException {
        // The server sends one message for each row; the first begins with the header, and the last is a trailer.
        for (byte[] message; copy.isActive() && (message = copy.readFromCopy()) != null; ) {
            CopyMessage in = new CopyMessage(message).skip(skip);
            skip = 0;
            if (in.getShort() >= 0) {
                @Nullable Object[] values = new Object[types.length];
                for (int i = 0; i < values.length; i++) {
                    values[i] = PostgresBinary.get(in, types[i], jsonb[i]);
                }
                return values;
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
