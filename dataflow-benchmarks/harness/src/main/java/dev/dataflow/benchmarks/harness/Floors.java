package dev.dataflow.benchmarks.harness;

import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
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
    static final Contestant COPY_ORDERS = new Contestant(
            "floor",
            Contestant.Role.FLOOR,
            Edit.NONE,
            Floors::splitOrders,
            psql("""
    BEGIN;
    \\copy orders (order_no, customer, ordered_on) FROM orders.csv (FORMAT csv)
    \\copy order_lines (order_id, line_no, sku, quantity, price) FROM lines.csv (FORMAT csv)
    COMMIT;""").turn());
    static final Contestant SYNC = floor(Floors::sync);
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

    /** Makes a file for each table. The orders get their ids in the file's order, so the lines can be given them. */
    private static void splitOrders(Arena arena) throws Exception {
        psql(arena, """
    CREATE TEMP TABLE flat (order_no BIGINT, customer TEXT, ordered_on DATE, line_no INT, sku TEXT, quantity INT, price NUMERIC);
    \\copy flat FROM '%s' (FORMAT csv, HEADER)
    \\copy (SELECT order_no, customer, ordered_on FROM flat WHERE line_no = 1) TO orders.csv (FORMAT csv)
    \\copy (SELECT order_no, line_no, sku, quantity, price FROM flat) TO lines.csv (FORMAT csv)
    """.formatted(arena.inputs
                .file(OrderLoad.LINES, FileKind.CSV, arena.rows)
                .toString()
                .replace("'", "''")));
    }

    /** Loads the file into a temporary table, then deletes, updates and inserts. */
    private static Duration sync(Arena arena, String file) throws Exception {
        String quoted = file.replace("'", "''");
        String stage = """
    CREATE TEMPORARY TABLE stage (sku VARCHAR(20) NOT NULL%s, name VARCHAR(100), quantity INTEGER, price DECIMAL(12, 2),
        category_id BIGINT, supplier_id BIGINT);
    """.formatted(arena.database.server == Server.POSTGRES ? "" : " PRIMARY KEY");
        List<String> columns = Shape.PRODUCTS.names();
        List<String> values = columns.subList(1, columns.size());
        String differs = "p.sku = s.sku AND (%s)".formatted(each(values, "p.%1$s <> s.%1$s", " OR "));
        String update = arena.database.server == Server.MARIADB
                ? "UPDATE products p, stage s SET %s WHERE %s".formatted(each(values, "p.%1$s = s.%1$s", ", "), differs)
                : "UPDATE products AS p SET %s FROM stage s WHERE %s"
                        .formatted(each(values, "%1$s = s.%1$s", ", "), differs);
        String apply = """
    BEGIN;
    DELETE FROM products WHERE NOT EXISTS (SELECT 1 FROM stage s WHERE s.sku = products.sku);
    %s;
    INSERT INTO products (%s) SELECT * FROM stage s WHERE NOT EXISTS (SELECT 1 FROM products p WHERE p.sku = s.sku);
    COMMIT;""".formatted(update, String.join(", ", columns));
        return switch (arena.database.server) {
            case POSTGRES ->
                psql(arena, stage + copyInto("stage").replace("{file}", quoted) + "ANALYZE stage;\n" + apply);
            case MARIADB ->
                mariadb(
                        arena,
                        stage
                                + "LOAD DATA LOCAL INFILE '%s' INTO TABLE stage CHARACTER SET utf8mb4 FIELDS TERMINATED BY ',' IGNORE 1 LINES;"
                                        .formatted(quoted)
                                + apply);
            case SQLITE ->
                sqlite(arena, stage, ".import --csv --skip 1 --schema temp \"%s\" stage".formatted(file), apply);
        };
    }

    private static String each(List<String> columns, String format, String separator) {
        return columns.stream().map(column -> String.format(format, column)).collect(Collectors.joining(separator));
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
        String sql = """
                LOAD DATA LOCAL INFILE '%s' INTO TABLE orders CHARACTER SET utf8mb4
                FIELDS TERMINATED BY ',' OPTIONALLY ENCLOSED BY '"' ESCAPED BY '' IGNORE 1 LINES
                (id, customer, quantity, price, ordered_on, updated_at, @paid, @note)
                SET paid = @paid = 'true', note = NULLIF(@note, '')""".formatted(file.replace("'", "''"));
        return mariadb(arena, sql);
    }

    private static Duration mariadb(Arena arena, String sql) throws Exception {
        URI address = arena.database.address();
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
        Duration took = sqlite(arena, ".import --csv --skip 1 \"%s\" orders".formatted(file));
        // .import knows no null. Mending that is not timed.
        arena.database.execute("UPDATE orders SET note = NULL WHERE note = ''");
        return took;
    }

    private static Duration sqlite(Arena arena, String... commands) throws Exception {
        List<String> command = new ArrayList<>(
                List.of("sqlite3", arena.folder.resolve(arena.database.name).toString()));
        command.addAll(List.of(commands));
        return arena.time(command, Map.of());
    }
}
