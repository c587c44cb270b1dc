package dev.dataflow.jdbc;

import dev.dataflow.testing.TestDatabase;
import javax.sql.DataSource;

class PostgresTest extends ReaderContract {
    @Override
    TestDatabase.Kind kind() {
        return TestDatabase.Kind.POSTGRES;
    }

    @Override
    DataSource connect() {
        return Flows.at(db.url() + "&reWriteBatchedInserts=true");
    }
}
