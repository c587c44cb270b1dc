package dev.dataflow.benchmarks.harness;

import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The databases' own clients, on one connection. They store no job, so they have one time only. */
final class Floors {
    private static final int CLAIM = 1_000;
    private static final String STAGE = "BEGIN;\nCREATE TEMP TABLE stage (LIKE orders);\n" + copyInto("stage");
    private static final String ON_CONFLICT = " ON CONFLICT (id) DO UPDATE SET (%s) = ROW(excluded.*);\nCOMMIT;"
            .formatted(String.join(", ", Shape.ORDERS.names()));

    static final Contestant COPY_IN = psql(copyInto("orders"));
    static final Contestant COPY_OUT = psql("\\copy orders TO '{file}' (FORMAT csv, HEADER)");
    static final Contestant UPSERT_ALL = psql(STAGE + "INSERT INTO orders SELECT * FROM stage" + ON_CONFLICT);
    static final Contestant UPSERT_CHANGED = psql(STAGE
            + "INSERT INTO orders SELECT s.* FROM stage s LEFT JOIN orders o USING (id) WHERE (s.*) IS DISTINCT FROM (o.*)"
            + ON_CONFLICT);
    static final Contestant BATCHED_JOBS = floor(Floors::runJobs);
    static final Contestant LOAD_DATA = floor(Floors::loadData);
    static final Contestant SQLITE_IMPORT = floor(Floors::sqliteImport);

    private interface Client {
        Duration run(Arena arena, String file) throws Exception;
    }

    private Floors() {}

    private static Contestant floor(Client client) {
        return new Contestant(
                "floor", Contestant.Role.FLOOR, Edit.NONE, Contestant.Install.NOTHING, (arena, options) -> {
                    Duration process = client.run(arena, options.getOrDefault("from", options.getOrDefault("to", "")));
                    return new Timing(process, process);
                });
    }

    private static String copyInto(String table) {
        return "\\copy " + table + " FROM '{file}' (FORMAT csv, HEADER)\n";
    }

    private static Contestant psql(String script) {
        return floor((arena, file) -> psql(arena, script.replace("{file}", file.replace("'", "''"))));
    }

    /** The script times itself, because on some systems psql is a wrapper that takes a while to start. */
    private static Duration psql(Arena arena, String script) throws Exception {
        Path file = Files.writeString(arena.folder.resolve("floor.sql"), "\\timing on\n" + script);
        arena.time(
                List.of(
                        "psql",
                        "-X",
                        "-v",
                        "ON_ERROR_STOP=1",
                        "-f",
                        file.toString(),
                        arena.database.address().toString()),
                Map.of());
        double millis = Files.readAllLines(arena.output).stream()
                .filter(line -> line.startsWith("Time: "))
                .mapToDouble(line -> Double.parseDouble(line.split(" ", -1)[1]))
                .sum();
        return Duration.ofNanos(Math.round(millis * 1e6));
    }

    private static Duration runJobs(Arena arena, String unused) throws Exception {
        arena.database.execute("""
                DROP TABLE IF EXISTS jobs CASCADE;
                CREATE TABLE jobs AS SELECT id, 'PENDING' AS status, NULL::timestamptz AS started_at,
                    NULL::timestamptz AS ended_at FROM generate_series(1, %d) id;
                ALTER TABLE jobs ADD PRIMARY KEY (id);
                CREATE INDEX ON jobs (status, id) WHERE status <> 'COMPLETED';
                CREATE VIEW history AS SELECT * FROM jobs WHERE status = 'COMPLETED';
                ANALYZE jobs""".formatted(arena.rows));
        String batch = """
                WITH claimed AS (UPDATE jobs SET status = 'RUNNING', started_at = now() WHERE id = ANY (ARRAY(
                    SELECT id FROM jobs WHERE status = 'PENDING' ORDER BY id LIMIT %d FOR UPDATE SKIP LOCKED)) RETURNING id)
                SELECT array_agg(id) AS ids FROM claimed \\gset
                UPDATE jobs SET status = 'COMPLETED', ended_at = now() WHERE id = ANY (:'ids');
                """.formatted(CLAIM);
        return psql(arena, batch.repeat(Math.toIntExact((arena.rows + CLAIM - 1) / CLAIM)));
    }

    private static Duration loadData(Arena arena, String file) throws Exception {
        URI address = arena.database.address();
        String sql = """
                LOAD DATA LOCAL INFILE '%s' INTO TABLE orders CHARACTER SET utf8mb4
                FIELDS TERMINATED BY ',' OPTIONALLY ENCLOSED BY '"' ESCAPED BY '' IGNORE 1 LINES
                (id, customer, quantity, price, ordered_on, updated_at, @paid, @note)
                SET paid = @paid = 'true', note = NULLIF(@note, '')""".formatted(file.replace("'", "''"));
        List<String> command = List.of(
                "mariadb",
                "--local-infile",
                "--protocol=tcp",
                "--host=" + address.getHost(),
                "--port=" + (address.getPort() < 0 ? 3306 : address.getPort()),
                "--user=" + parameter(address, "user"),
                "--execute=" + sql,
                arena.database.name);
        return arena.time(command, Map.of("MYSQL_PWD", parameter(address, "password")));
    }

    private static String parameter(URI address, String name) {
        return Stream.of(String.valueOf(address.getQuery()).split("&"))
                .filter(pair -> pair.startsWith(name + "="))
                .map(pair -> pair.substring(name.length() + 1))
                .findFirst()
                .orElse("");
    }

    private static Duration sqliteImport(Arena arena, String file) throws Exception {
        String database = arena.folder.resolve(arena.database.name).toString();
        Duration took = arena.time(
                List.of("sqlite3", database, ".import --csv --skip 1 \"%s\" orders".formatted(file)), Map.of());
        // .import knows no null. Mending that is not timed.
        arena.database.execute("UPDATE orders SET note = NULL WHERE note = ''");
        return took;
    }
}
