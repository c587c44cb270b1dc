package dev.dataflow.jdbc.internal.load;

import dev.dataflow.jdbc.internal.JdbcDialect;
import dev.dataflow.jdbc.internal.RefusalSearch;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import java.sql.Connection;

/** Inserts with a plain JDBC batch. */
public record BatchLoader(JdbcDialect dialect, LoadPlan load) implements RowLoader {

    @Override
    public void load(Connection connection, TypedRows rows, RefusalSearch search) throws Exception {
        String sql = "%s VALUES (%s)"
                .formatted(load.insertInto(), TableColumn.join(load.columns(), ", ", dialect.types()::placeholder));
        try (RowStatement insert = new RowStatement(connection, dialect, sql, load, load.columns())) {
            rows.write(connection, search, (from, to) -> insert.executeAll(rows.between(from, to)));
        }
    }
}
