package dev.dataflow.jdbc;

import dev.dataflow.testing.TestDatabase;

/** The databases that have a dialect, in each version that is tested. */
enum Engine {
    POSTGRES_15,
    POSTGRES_18,
    MARIADB,
    MYSQL,
    SQLITE,
    H2;

    TestDatabase create() {
        return this == SQLITE || this == H2
                ? TestDatabase.create(TestDatabase.Kind.valueOf(name()))
                : TestDatabase.create(TestDatabase.Server.valueOf(name()));
    }

    boolean isPostgres() {
        return this == POSTGRES_15 || this == POSTGRES_18;
    }

    boolean isMySql() {
        return this == MARIADB || this == MYSQL;
    }

    /** The definition of a column {@code id} whose values the database generates. */
    String generatedId() {
        return switch (this) {
            case POSTGRES_15 -> "id bigserial PRIMARY KEY";
            case POSTGRES_18, H2 -> "id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY";
            case MARIADB, MYSQL -> "id bigint AUTO_INCREMENT PRIMARY KEY";
            case SQLITE -> "id INTEGER PRIMARY KEY AUTOINCREMENT";
        };
    }
}
