package dev.dataflow.jdbc;

import dev.dataflow.testing.TestDatabase;

class MariaDbTest extends ReaderContract {
    @Override
    TestDatabase.Kind kind() {
        return TestDatabase.Kind.MARIADB;
    }
}
