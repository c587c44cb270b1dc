package dev.dataflow.benchmarks.harness;

import java.util.Objects;

enum Server {
    POSTGRES,
    MARIADB,
    SQLITE;

    String variable() {
        return "DATAFLOW_TEST_" + name() + "_URL";
    }

    boolean available() {
        return this == SQLITE || System.getenv(variable()) != null;
    }

    String url() {
        return Objects.requireNonNull(System.getenv(variable()));
    }
}
