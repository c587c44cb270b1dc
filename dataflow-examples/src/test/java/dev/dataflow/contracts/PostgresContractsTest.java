package dev.dataflow.contracts;

import dev.dataflow.testing.TestDatabase;

class PostgresContractsTest extends DatabaseContracts {
    PostgresContractsTest() {
        super(TestDatabase.Kind.POSTGRES);
    }
}
