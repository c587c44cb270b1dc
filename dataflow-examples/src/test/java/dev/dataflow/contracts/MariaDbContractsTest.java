package dev.dataflow.contracts;

import dev.dataflow.testing.TestDatabase;

class MariaDbContractsTest extends DatabaseContracts {
    MariaDbContractsTest() {
        super(TestDatabase.Kind.MARIADB);
    }
}
