package dev.dataflow.contracts;

import dev.dataflow.testing.TestDatabase;

class SqliteContractsTest extends DatabaseContracts {
    SqliteContractsTest() {
        super(TestDatabase.Kind.SQLITE);
    }
}
