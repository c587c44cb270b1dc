package dev.dataflow.benchmarks.harness;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Dataflow as its users run it: by its commands, with default settings and the job store in the target database. */
final class Product {
    private static final String LAST_JOB = "SELECT ended_at - started_at FROM dataflow_job ORDER BY id DESC LIMIT 1";

    private static final String SCRIPTS =
            "dataflow-spring-boot-starter/src/main/resources/dev/dataflow/schema/postgresql";

    private Product() {}

    static Contestant type(String type) {
        return executing(App.EXAMPLES, type, Edit.NONE);
    }

    static Contestant importingSales() {
        return of(App.OWN_TYPES, Edit.NONE, Product::importSales);
    }

    /** The floor of a load with broken rows: the same load without them. */
    static Contestant withCleanSales() {
        return new Contestant(
                "floor",
                Contestant.Role.FLOOR,
                Edit.UNBROKEN,
                arena -> createTables(arena, App.OWN_TYPES),
                (arena, options) -> importSales(
                        arena,
                        Map.of(
                                "from",
                                arena.inputs
                                        .file(Data.SALES, FileKind.CSV, arena.rows)
                                        .toString(),
                                "table",
                                "sales")));
    }

    private static Timing importSales(Arena arena, Map<String, String> options) throws Exception {
        Timing timing = execute(arena, App.OWN_TYPES, arena.database.url, "sale-import", options);
        SaleLoad.requireIdsInOrder(arena.database);
        return timing;
    }

    static Contestant executing(App app, String type, Edit step, String... more) {
        return of(app, step, (arena, options) -> execute(arena, app, arena.database.url, type, options, more));
    }

    /** The floor of a load with lookups: the same type, on a file that gives the ids. */
    static Contestant withIdsGiven() {
        return new Contestant(
                "floor",
                Contestant.Role.FLOOR,
                Edit.NONE,
                arena -> createTables(arena, App.OWN_TYPES),
                (arena, options) -> {
                    Path ids = arena.inputs.file(Data.PRODUCTS, FileKind.CSV, arena.rows);
                    return execute(
                            arena,
                            App.OWN_TYPES,
                            arena.database.url,
                            "product-import",
                            Map.of("from", ids.toString(), "ids", "true"));
                });
    }

    static Contestant persisting() {
        return of(
                App.JPA,
                Edit.NONE,
                (arena, options) -> execute(
                        arena,
                        App.JPA,
                        arena.database.url,
                        "persist",
                        Map.of("from", Objects.requireNonNull(options.get("from")))));
    }

    static Contestant afar(String type) {
        return of(App.EXAMPLES, Edit.NONE, (arena, options) -> {
            try (var proxy = new DelayProxy(arena.database.address(), Duration.ofMillis(1))) {
                return execute(
                        arena,
                        App.EXAMPLES,
                        arena.database.url.replaceFirst("//[^/]+", "//" + proxy.authority()),
                        type,
                        options);
            }
        });
    }

    /** Queues the job through the dashboard's API. The process's time is then from that request to the answer that it has ended. */
    static Contestant throughWeb(String type) {
        return of(App.EXAMPLES, Edit.NONE, (arena, options) -> {
            try (var api = new WebApi(arena)) {
                Duration wait = api.run(type, options);
                return new Timing(Duration.ofMillis(arena.database.number(LAST_JOB)), wait);
            }
        });
    }

    static Contestant lookingUp() {
        return of(App.OWN_TYPES, Edit.CAPITALS, (arena, options) -> {
            try (var service = new SlowService(Duration.ofMillis(50))) {
                return execute(
                        arena, App.OWN_TYPES, arena.database.url, "look-up", options, "-o", "service=" + service.url());
            }
        });
    }

    /** Imports under a CHECK that refuses the broken rows, drops it, and times the replay of those rows. */
    static Contestant replaying() {
        return of(App.EXAMPLES, Edit.NONE, (arena, options) -> {
            arena.database.execute("ALTER TABLE orders ADD CONSTRAINT positive CHECK (quantity > 0)");
            arena.setUp(App.EXAMPLES, command("import", options).toArray(String[]::new));
            arena.database.execute("ALTER TABLE orders DROP CONSTRAINT positive");
            long job = arena.database.number("SELECT max(id) FROM dataflow_job");
            return timed(arena, App.EXAMPLES, arena.database.url, List.of("job:replay", Long.toString(job)), LAST_JOB);
        });
    }

    static Contestant queue() {
        return runningPending(App.OWN_TYPES, "id", arena -> {
            Path lines = Files.write(
                    arena.folder.resolve("jobs.jsonl"),
                    LongStream.rangeClosed(1, arena.rows)
                            .mapToObj(id -> "{\"id\": " + id + "}")
                            .toList());
            arena.setUp(App.OWN_TYPES, "job:add", "write-event", "--each", lines.toString());
        });
    }

    /** Adds a schedule that is due, and copies its row: a command for each would take an hour. */
    static Contestant schedules() {
        String columns = "label, type, options, frequency, zone, missed, enabled, first_run, next_run";
        return runningPending(App.EXAMPLES, "schedule_id", arena -> {
            arena.setUp(
                    App.EXAMPLES,
                    "schedule:add",
                    "--type",
                    "noop",
                    "--frequency",
                    "1 day",
                    "--first-run",
                    "2020-01-01");
            arena.database.execute(
                    "INSERT INTO dataflow_schedule (%1$s) SELECT %1$s FROM dataflow_schedule, generate_series(2, %2$d)"
                            .formatted(columns, arena.rows));
        });
    }

    private static Contestant runningPending(App app, String id, Contestant.Install work) {
        return of(app, Edit.NONE, (arena, options) -> {
            arena.database.execute(
                    "TRUNCATE dataflow_job, dataflow_log, dataflow_schedule RESTART IDENTITY",
                    "CREATE OR REPLACE VIEW history AS SELECT %s AS id, started_at, ended_at FROM dataflow_job WHERE status = 'COMPLETED'"
                            .formatted(id));
            work.in(arena);
            arena.database.execute("ANALYZE dataflow_job, dataflow_schedule");
            return timed(arena, app, arena.database.url, List.of("run-pending"), ManyJobs.SPAN);
        });
    }

    private static Contestant of(App app, Edit step, Contestant.Turn turn) {
        return new Contestant("dataflow", Contestant.Role.PRODUCT, step, arena -> createTables(arena, app), turn);
    }

    /** From the versioned SQL where one statement can hold it all, since any command would take seconds. */
    private static void createTables(Arena arena, App app) throws Exception {
        if (arena.database.server != Server.POSTGRES) {
            arena.setUp(app, "job:list");
            return;
        }
        try (Stream<Path> scripts = Files.list(App.ROOT.resolve(SCRIPTS))) {
            for (Path script : scripts.sorted().toList()) {
                arena.database.execute(Files.readString(script));
            }
        }
    }

    private static Timing execute(
            Arena arena, App app, String url, String type, Map<String, String> options, String... more)
            throws Exception {
        List<String> command = command(type, options);
        command.addAll(List.of(more));
        return timed(arena, app, url, command, LAST_JOB);
    }

    private static List<String> command(String type, Map<String, String> options) {
        List<String> command = new ArrayList<>(List.of("execute", type));
        options.forEach((name, value) -> command.addAll(List.of("-o", name + "=" + value)));
        return command;
    }

    private static Timing timed(Arena arena, App app, String url, List<String> command, String span) throws Exception {
        Duration process = arena.time(app, url, command);
        return new Timing(Duration.ofMillis(arena.database.number(span)), process);
    }
}
