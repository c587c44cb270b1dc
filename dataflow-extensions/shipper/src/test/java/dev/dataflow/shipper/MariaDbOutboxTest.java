package dev.dataflow.shipper;

import dev.dataflow.testing.TestDatabase;

class MariaDbOutboxTest extends ServerOutboxContract {
    @Override
    TestDatabase.Kind kind() {
        return TestDatabase.Kind.MARIADB;
    }
}
