package dev.dataflow.autoconfigure;

/** The names of Spring Boot's classes that moved between 3.5 and 4. Annotations pass over a name that has no class. */
final class BootClassNames {

    static final String DATA_SOURCE_3 = "org.springframework.boot.autoconfigure.jdbc.DataSourceAutoConfiguration";
    static final String DATA_SOURCE_4 = "org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration";
    static final String CONNECTION_DETAILS_3 = "org.springframework.boot.autoconfigure.jdbc.JdbcConnectionDetails";
    static final String CONNECTION_DETAILS_4 = "org.springframework.boot.jdbc.autoconfigure.JdbcConnectionDetails";

    private BootClassNames() {}
}
