package dev.dataflow.jdbc;

import dev.dataflow.testing.TestDatabase;

class H2Test extends ReaderContract {
    @Override
    TestDatabase.Kind kind() {
        return TestDatabase.Kind.H2;
    }
}
