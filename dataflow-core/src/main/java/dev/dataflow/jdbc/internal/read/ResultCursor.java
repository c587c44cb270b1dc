package dev.dataflow.jdbc.internal.read;

import dev.dataflow.jdbc.internal.ConnectionReset;
import dev.dataflow.jdbc.internal.catalog.ColumnType;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a JDBC result, fetching as many rows at a time as fit a few megabytes. */
public final class ResultCursor implements RowCursor {
    public static final int FIRST_FETCH = 8;
    private static final int LARGEST_FETCH = 4096;
    private static final int FETCH_BYTES = 4 << 20;
    /** The column of an array's result that has the elements. */
    private static final int ELEMENT = 2;

    private final ReadSession session;
    private final Statement statement;
    private final ResultSet result;
    private final List<String> names;
    private final ColumnType[] types;
    private final boolean lists;
    private final ConnectionReset afterwards;
    private int fetch;
    private int fetched;
    private long widest = 1;
    private boolean ended;

    /** Makes the statement to run. */
    public interface Source {
        PreparedStatement prepare() throws SQLException;
    }

    private ResultCursor(ReadSession session, PreparedStatement statement, Wanted wanted, ConnectionReset afterwards)
            throws SQLException {
        this.session = session;
        this.statement = statement;
        this.afterwards = afterwards;
        this.fetch = statement.getFetchSize();
        this.result = statement.executeQuery();
        this.names = RowCursor.names(result.getMetaData());
        this.types = wanted.typesOf(result.getMetaData(), session);
        this.lists = wanted.lists();
    }

    /** Runs the statement; {@code afterwards} runs when the cursor is closed, or now if it cannot be opened. */
    public static RowCursor open(ReadSession session, Source source, Wanted wanted, ConnectionReset afterwards)
            throws SQLException {
        PreparedStatement statement = null;
        try {
            statement = source.prepare();
            return new ResultCursor(session, statement, wanted, afterwards);
        } catch (SQLException | RuntimeException e) {
            try (afterwards;
                    Statement failed = statement) {
                throw e;
            }
        }
    }

    @Override
    public List<String> names() {
        return names;
    }

    @Override
    public @Nullable Object @Nullable [] next() throws SQLException {
        if (!result.next()) {
            ended = true;
            return null;
        }
        @Nullable Object[] values = new Object[types.length];
        long bytes = 0;
        for (int i = 0; i < values.length; i++) {
            Object value = lists && types[i] == ColumnType.ARRAY
                    ? list(result.getArray(i + 1))
                    : session.get(result, i + 1, types[i]);
            bytes += 32
                    + (value instanceof String text ? text.length() : value instanceof byte[] data ? data.length : 0);
            values[i] = value;
        }
        widest = Math.max(widest, bytes);
        if (fetch > 0 && ++fetched == fetch) {
            fetch = (int) Math.max(1, Math.min(Math.min(LARGEST_FETCH, 2L * fetch), FETCH_BYTES / widest));
            fetched = 0;
            widest = 1;
            result.setFetchSize(fetch);
        }
        return values;
    }

    /** Each element is read as a column is: the array's own Java form has times in the JVM's zone. */
    private @Nullable Object list(java.sql.@Nullable Array array) throws SQLException {
        if (array == null) {
            return null;
        }
        List<@Nullable Object> list = new ArrayList<>();
        try (ResultSet elements = array.getResultSet()) {
            ColumnType type = null;
            while (elements.next()) {
                type = type == null ? session.typeOf(elements.getMetaData(), ELEMENT) : type;
                list.add(
                        type == ColumnType.ARRAY
                                ? list(elements.getArray(ELEMENT))
                                : session.get(elements, ELEMENT, type));
            }
        }
        return list;
    }

    @Override
    public void close() throws SQLException {
        try (afterwards;
                statement) {
            if (!ended) {
                session.abandon(statement, result);
            }
        }
    }
}
