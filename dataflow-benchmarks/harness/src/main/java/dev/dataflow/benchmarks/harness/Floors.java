package dev.dataflow.benchmarks.harness;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The databases' own clients. They store no job, so they have one time only. */
final class Floors {

    static final Contestant COPY_IN = psql(copyInto("orders"));
    static final Contestant COPY_OUT = psql("\\copy orders TO '{file}' (FORMAT csv, HEADER)");

    static final Contestant COPY_SALES_TWICE = floor((arena, file) -> shell(
            arena,
            "psql -X -c '\\timing' -c \"$2\" \"$1\" & psql -X -c '\\timing' -c \"$3\" \"$1\"; wait",
            Inputs.halves(file, arena.rows).stream()
                    .map(half -> copyInto("sales (" + SaleLoad.COLUMNS + ")")
                            .strip()
                            .replace("{file}", half.replace("'", "''")))
                    .toList()));
    static final Contestant PIPE = floor((arena, file) -> shell(
            arena,
            "psql -X -c 'COPY orders TO STDOUT' \"$2\" | psql -X -c '\\timing' -c 'COPY orders FROM STDIN' \"$1\"",
            List.of(arena.source().address().toString())));
    static final Contestant UPSERT_SALES = psql("""
    BEGIN;
    CREATE TEMP TABLE stage AS SELECT %1$s FROM sales LIMIT 0;
    %2$sINSERT INTO sales (%1$s) SELECT s.* FROM stage s LEFT JOIN sales o USING (reference) WHERE (s.*) IS DISTINCT FROM (%3$s)
        ON CONFLICT (reference) DO UPDATE SET (%1$s) = (%4$s);
    COMMIT;""".formatted(
                    SaleLoad.COLUMNS,
                    copyInto("stage"),
                    each(Shape.SALES.names(), "o.%s", ", "),
                    each(Shape.SALES.names(), "excluded.%s", ", ")));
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
        return timings(arena).reduce(Duration.ZERO, Duration::plus);
    }

    /** Runs several psql at once, and gives the time of the slowest. The script's first argument is the database. */
    private static Duration shell(Arena arena, String script, List<String> arguments) throws Exception {
        List<String> command = new ArrayList<>(
                List.of("sh", "-c", script, "sh", arena.database.address().toString()));
        command.addAll(arguments);
        arena.time(command, Map.of());
        return timings(arena).max(Duration::compareTo).orElseThrow();
    }

    private static Stream<Duration> timings(Arena arena) throws IOException {
        return Files.readAllLines(arena.output).stream()
                .filter(line -> line.startsWith("Time: "))
                .map(line -> Duration.ofNanos(Math.round(Double.parseDouble(line.split(" ", -1)[1]) * 1e6)));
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
