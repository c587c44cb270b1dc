package dev.dataflow.jdbc;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import javax.sql.DataSource;

/** H2 under another name, so that only standard SQL is used. */
class UnknownDatabaseTest extends H2Test {
    @Override
    DataSource connect() {
        return Flows.dataSource(() -> {
            Connection connection = db.getConnection();
            DatabaseMetaData renamed = Flows.answering(
                    DatabaseMetaData.class, connection.getMetaData(), "getDatabaseProductName", "Other");
            return Flows.answering(Connection.class, connection, "getMetaData", renamed);
        });
    }
}
