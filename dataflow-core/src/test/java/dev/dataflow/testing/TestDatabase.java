package dev.dataflow.testing;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.apache.commons.io.file.PathUtils;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;

/** An empty database of a test's own, dropped on closing. It is also a data source, without a pool. */
public final class TestDatabase implements DataSource, AutoCloseable {

    public enum Kind {
        POSTGRES,
        MARIADB,
        SQLITE,
        H2
    }

    private final Kind kind;
    private final String name = "dataflow_test_" + UUID.randomUUID().toString().replace("-", "");
    private final String url;
    private Path folder;

    private TestDatabase(Kind kind) {
        this.kind = kind;
        this.url = switch (kind) {
            case POSTGRES, MARIADB -> {
                run(serverUrl(kind), "CREATE DATABASE " + name);
                yield serverUrl(kind).replaceFirst("(//[^/]+)/[^?]*", "$1/" + name);
            }
            case SQLITE -> {
                folder = temporaryFolder();
                yield "jdbc:sqlite:" + folder.resolve("test.db");
            }
            case H2 -> "jdbc:h2:mem:" + name + ";DB_CLOSE_DELAY=-1";
        };
    }

    public static TestDatabase create(Kind kind) {
        return new TestDatabase(kind);
    }

    public Kind kind() {
        return kind;
    }

    public String name() {
        return name;
    }

    /** The JDBC URL, with the user and password in it. */
    public String url() {
        return url;
    }

    public void execute(String... statements) {
        run(url, statements);
    }

    /** The rows of a query, each value as the driver's text for it. */
    public List<List<String>> query(String sql) {
        try (Connection connection = getConnection();
                Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            List<List<String>> result = new ArrayList<>();
            while (rows.next()) {
                List<String> row = new ArrayList<>();
                for (int column = 1; column <= rows.getMetaData().getColumnCount(); column++) {
                    row.add(rows.getString(column));
                }
                result.add(row);
            }
            return result;
        } catch (SQLException e) {
            throw new IllegalStateException(sql, e);
        }
    }

    /** The first value of a query. */
    public String value(String sql) {
        return query(sql).get(0).get(0);
    }

    public long count(String table) {
        return Long.parseLong(value("SELECT count(*) FROM " + table));
    }

    @Override
    public void close() throws IOException {
        switch (kind) {
            case POSTGRES -> run(serverUrl(kind), "DROP DATABASE " + name + " WITH (FORCE)");
            case MARIADB -> run(serverUrl(kind), "DROP DATABASE " + name);
            case SQLITE -> PathUtils.deleteDirectory(folder);
            case H2 -> execute("SHUTDOWN");
        }
    }

    private static String serverUrl(Kind kind) {
        if (kind == Kind.POSTGRES) {
            return Servers.url(
                    "DATAFLOW_TEST_POSTGRES_URL",
                    "jdbc:postgresql://localhost:5432/postgres?user=postgres",
                    () -> new GenericContainer<>("postgres:15")
                            .withEnv("POSTGRES_HOST_AUTH_METHOD", "trust")
                            .withExposedPorts(5432)
                            .waitingFor(Wait.forLogMessage(".*ready to accept connections.*", 2)),
                    server -> "jdbc:postgresql://%s:%d/postgres?user=postgres"
                            .formatted(server.getHost(), server.getFirstMappedPort()));
        }
        return Servers.url(
                "DATAFLOW_TEST_MARIADB_URL",
                "jdbc:mariadb://localhost:3306/mysql?user=root",
                () -> new GenericContainer<>("mariadb:10.11")
                        .withEnv("MARIADB_ALLOW_EMPTY_ROOT_PASSWORD", "1")
                        .withExposedPorts(3306)
                        .waitingFor(Wait.forLogMessage(".*port: 3306.*", 1)),
                server -> "jdbc:mariadb://%s:%d/mysql?user=root"
                        .formatted(server.getHost(), server.getFirstMappedPort()));
    }

    private static void run(String url, String... statements) {
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        } catch (SQLException e) {
            throw new IllegalStateException(String.join("; ", statements), e);
        }
    }

    private static Path temporaryFolder() {
        try {
            return Files.createTempDirectory("dataflow-test");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public Connection getConnection() throws SQLException {
        return DriverManager.getConnection(url);
    }

    @Override
    public Connection getConnection(String user, String password) throws SQLException {
        return DriverManager.getConnection(url, user, password);
    }

    @Override
    public PrintWriter getLogWriter() {
        return null;
    }

    @Override
    public void setLogWriter(PrintWriter out) {}

    @Override
    public void setLoginTimeout(int seconds) {}

    @Override
    public int getLoginTimeout() {
        return 0;
    }

    @Override
    public Logger getParentLogger() throws SQLFeatureNotSupportedException {
        throw new SQLFeatureNotSupportedException();
    }

    @Override
    public <T> T unwrap(Class<T> type) {
        return type.cast(this);
    }

    @Override
    public boolean isWrapperFor(Class<?> type) {
        return type.isInstance(this);
    }
}
