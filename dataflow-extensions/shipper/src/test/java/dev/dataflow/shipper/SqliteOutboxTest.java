package dev.dataflow.shipper;

import dev.dataflow.testing.TestDatabase;

class SqliteOutboxTest extends QueueContract {
    @Override
    TestDatabase.Kind kind() {
        return TestDatabase.Kind.SQLITE;
    }
}
