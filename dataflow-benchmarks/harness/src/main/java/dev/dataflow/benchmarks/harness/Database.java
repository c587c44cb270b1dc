package dev.dataflow.benchmarks.harness;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;

/** A database made for one contestant, and dropped when closed. */
final class Database implements AutoCloseable {
    final Server server;
    final String name = "dataflow_bench_" + UUID.randomUUID().toString().substring(0, 8);
    final String url;

    Database(Server server, Path folder) throws SQLException {
        this.server = server;
        if (server == Server.SQLITE) {
            url = "jdbc:sqlite:" + folder.resolve(name);
            execute("PRAGMA journal_mode = WAL");
        } else {
            url = server.url().replaceFirst("(//[^/?]+)[^?]*", "$1/" + name);
            executeAt(
                    server.url(),
                    "CREATE DATABASE " + name + (server == Server.MARIADB ? " CHARACTER SET utf8mb4" : ""));
        }
    }

    URI address() {
        return URI.create(url.substring("jdbc:".length()));
    }

    void execute(String... statements) throws SQLException {
        executeAt(url, statements);
    }

    private static void executeAt(String url, String... statements) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        }
    }

    interface Reading<T> {
        T from(ResultSet rows) throws SQLException;
    }

    <T> T query(String sql, Reading<T> reading) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement()) {
            connection.setAutoCommit(false);
            statement.setFetchSize(1_000);
            try (ResultSet rows = statement.executeQuery(sql)) {
                return reading.from(rows);
            }
        }
    }

    long number(String sql) throws SQLException {
        return query(sql, rows -> {
            rows.next();
            return rows.getLong(1);
        });
    }

    Digest digest(String table, Shape shape) throws SQLException {
        return query("SELECT %s FROM %s".formatted(String.join(", ", shape.names()), table), rows -> {
            Digest digest = new Digest();
            while (rows.next()) {
                List<@Nullable String> cells = new ArrayList<>();
                for (int i = 1; i <= shape.fields().size(); i++) {
                    cells.add(rows.getString(i));
                }
                digest.add(shape.parse(cells));
            }
            return digest;
        });
    }

    void createOrders(Shape shape) throws SQLException {
        String columns = shape.fields().stream()
                .map(field -> field.name() + " " + type(field.kind()))
                .collect(Collectors.joining(", "));
        execute("CREATE TABLE orders (%s, PRIMARY KEY (id))".formatted(columns));
    }

    private String type(Kind kind) {
        if (server == Server.SQLITE && kind == Kind.WHOLE) {
            return "INTEGER";
        }
        return server == Server.MARIADB && kind == Kind.TIME ? "DATETIME" : kind.sql;
    }

    void fillOrders(Path csv) throws SQLException, IOException {
        try (Connection connection = DriverManager.getConnection(url);
                InputStream in = Files.newInputStream(csv)) {
            connection
                    .unwrap(PGConnection.class)
                    .getCopyAPI()
                    .copyIn("COPY orders FROM STDIN (FORMAT csv, HEADER)", in);
        }
        execute("VACUUM ANALYZE orders");
    }

    /** Writes out what earlier turns left, so that this one does not pay for it. */
    void settle() throws SQLException {
        if (server == Server.POSTGRES) {
            execute("CHECKPOINT");
        }
    }

    @Override
    public void close() throws SQLException {
        if (server != Server.SQLITE) {
            executeAt(
                    server.url(),
                    "DROP DATABASE IF EXISTS " + name + (server == Server.POSTGRES ? " WITH (FORCE)" : ""));
        }
    }
}
