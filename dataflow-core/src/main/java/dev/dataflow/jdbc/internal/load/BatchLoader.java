package dev.dataflow.jdbc.internal.load;

import dev.dataflow.jdbc.internal.RefusalSearch;
import java.sql.Connection;

/** Inserts with a plain JDBC batch. */
public record BatchLoader(LoadPlan load) implements RowLoader {

    @Override
    public void load(Connection connection, TypedRows rows, RefusalSearch search) throws Exception {
        String sql = "%s VALUES (%s)".formatted(load.insertInto(), load.placeholders());
        try (RowStatement insert = new RowStatement(connection, sql, load, load.columns())) {
            rows.write(connection, search, (from, to) -> insert.executeAll(rows.between(from, to)));
        }
    }
}
