package dev.dataflow.jdbc.internal.load;

import dev.dataflow.jdbc.internal.ConnectionReset;
import dev.dataflow.jdbc.internal.JdbcDialect;
import dev.dataflow.jdbc.internal.RefusalSearch;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.catalog.TypeSystem;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Inserts many rows with each statement. */
public final class MultiRowLoader implements RowLoader {
    private static final int MAX_ROWS = 512;

    /** SQLite takes 32,766 parameters; the others take more. */
    private static final int MAX_PARAMETERS = 32_000;

    /** Even at three bytes a character and escaped, this is below the smallest usual max_allowed_packet, 4 MiB. */
    private static final int MAX_CHARACTERS = 500_000;

    private final JdbcDialect dialect;
    private final TypeSystem types;
    private final LoadPlan load;
    private final String suffix;
    private final int maxRows;
    private final DroppedRows dropped;
    private final Map<Integer, String> sqlByRows = new ConcurrentHashMap<>();

    public MultiRowLoader(LoadPlan load, String suffix) {
        this(load, suffix, MAX_ROWS);
    }

    public MultiRowLoader(LoadPlan load, String suffix, int maxRows) {
        this.dialect = load.dialect();
        this.types = dialect.types();
        this.load = load;
        this.suffix = suffix;
        this.dropped = new DroppedRows(load, false);
        this.maxRows =
                Math.max(1, Math.min(maxRows, MAX_PARAMETERS / load.columns().size()));
    }

    @Override
    public boolean overlaps() {
        return true;
    }

    @Override
    public void load(Connection connection, TypedRows rows, RefusalSearch search) throws Exception {
        Map<Integer, PreparedStatement> prepared = new HashMap<>();
        try (ConnectionReset close = () -> closeAll(prepared.values())) {
            rows.writeChanged(connection, search, (from, to) -> {
                DroppedRows.CountedWrite insert = () -> insert(connection, prepared, rows.between(from, to));
                dropped.write(connection, rows, rows.indexes(from, to), insert);
            });
        }
    }

    private long insert(Connection connection, Map<Integer, PreparedStatement> prepared, List<@Nullable Object[]> rows)
            throws SQLException {
        long stored = 0;
        for (int done = 0; done < rows.size(); ) {
            // Powers of two keep the statements few, so that each is parsed once.
            int count = Integer.highestOneBit(fitting(rows, done));
            if (count == 1) {
                // A large row always goes alone.
                dialect.checkSize(sqlByRows.computeIfAbsent(count, this::sql), rows.get(done));
            }
            PreparedStatement statement = prepared.get(count);
            if (statement == null) {
                statement = connection.prepareStatement(sqlByRows.computeIfAbsent(count, this::sql));
                prepared.put(count, statement);
            }
            int parameter = 1;
            for (int end = done + count; done < end; done++) {
                for (Object value : rows.get(done)) {
                    types.bind(statement, parameter++, value);
                }
            }

            try {
                stored += statement.executeUpdate();
            } catch (SQLException e) {
                // SQLite's driver ends a statement that fails for anything but a constraint.
                if (!dialect.isRowFault(e)) {
                    prepared.remove(count);
                    statement.close();
                }
                throw e;
            }
            dialect.checkWarnings(statement);
        }
        return stored;
    }

    private int fitting(List<@Nullable Object[]> rows, int from) {
        long characters = 0;
        int most = Math.min(maxRows, rows.size() - from);
        for (int count = 0; count < most; count++) {
            for (Object value : rows.get(from + count)) {
                characters +=
                        value instanceof String text ? text.length() : value instanceof byte[] bytes ? bytes.length : 8;
            }
            if (characters > MAX_CHARACTERS) {
                return Math.max(1, count);
            }
        }
        return most;
    }

    private String sql(int rows) {
        String row = "(" + TableColumn.join(load.columns(), ",", types::placeholder) + ")";
        return load.insertInto() + " VALUES " + String.join(",", Collections.nCopies(rows, row)) + suffix;
    }

    private static void closeAll(Collection<PreparedStatement> statements) throws SQLException {
        for (PreparedStatement statement : statements) {
            statement.close();
        }
    }
}
