package dev.dataflow.runtime.internal.database;

import dev.dataflow.jdbc.internal.ConnectionReset;
import java.sql.SQLException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The job store on H2. It is for tests in memory, where every user of the store is in one process. */
final class H2StoreDialect implements StoreDialect {

    @Override
    public String name() {
        return "h2";
    }

    @Override
    public Map<String, String> changelogWords() {
        return Map.of("text", "VARCHAR");
    }

    @Override
    public String now() {
        return "CAST(FLOOR(EXTRACT(EPOCH FROM CURRENT_TIMESTAMP) * 1000) AS BIGINT)";
    }

    @Override
    public Refusal refusalOf(SQLException failure) {
        return switch (String.valueOf(failure.getSQLState())) {
            case "23505" -> Refusal.DUPLICATE_KEY;
            case "42S02", "42S03", "42S04", "90079" -> Refusal.MISSING_TABLE;
            case "42S21" -> Refusal.COLUMN_OR_INDEX_EXISTS;
            default -> Refusal.OTHER;
        };
    }

    @Override
    public ConnectionReset begin(StoreSql sql, @Nullable String owner, boolean lent) throws SQLException {
        sql.connection().setAutoCommit(false);
        return ConnectionReset.NOTHING;
    }

    @Override
    public ConnectionReset lockSchema(StoreSql sql) {
        return ConnectionReset.NOTHING;
    }
}
