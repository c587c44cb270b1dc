package dev.dataflow.jdbc;

import dev.dataflow.testing.TestDatabase;
import javax.sql.DataSource;

class SqliteTest extends ReaderContract {
    @Override
    TestDatabase.Kind kind() {
        return TestDatabase.Kind.SQLITE;
    }

    @Override
    DataSource connect() {
        return Flows.at(db.url() + "?foreign_keys=on&transaction_mode=IMMEDIATE&synchronous=OFF");
    }
}
