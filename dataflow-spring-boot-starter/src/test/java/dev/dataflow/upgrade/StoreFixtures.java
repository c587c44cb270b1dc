package dev.dataflow.upgrade;

import dev.dataflow.Dataflow;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.DataflowException;
import dev.dataflow.DataflowType;
import dev.dataflow.JobContext;
import dev.dataflow.autoconfigure.DataflowAutoConfiguration;
import dev.dataflow.csv.Csv;
import dev.dataflow.file.FileSource;
import dev.dataflow.jdbc.Jdbc;
import dev.dataflow.job.JobRequest;
import dev.dataflow.job.Jobs;
import dev.dataflow.job.ScheduleRequest;
import dev.dataflow.job.Schedules;
import dev.dataflow.shipper.Change;
import dev.dataflow.shipper.Shipper;
import dev.dataflow.shipper.Subscriber;
import dev.dataflow.shipper.autoconfigure.DataflowShipperAutoConfiguration;
import dev.dataflow.testing.TestDatabase;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import javax.sql.DataSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

/** The application that writes a store for later versions to open, and that opens those of earlier ones. */
final class StoreFixtures {
    final List<Change> shipped = new CopyOnWriteArrayList<>();
    private final TestDatabase database;

    StoreFixtures(TestDatabase database) {
        this.database = database;
    }

    /** Until it is mended, it rejects the second row and fails at the fifth. */
    record Stock(boolean mended) implements DataflowType<Stock.Source> {
        record Source(FileSource from) {}

        record Item(String sku, int quantity) {}

        @Override
        public Dataflow build(Source options, JobContext job) {
            return DataflowBuilder.from(Csv.read(options.from(), Item.class))
                    .step(item -> mended ? item : stumbleOver(item))
                    .writer(Jdbc.insert(job.dataSource(), "stock"))
                    .batchSize(2)
                    .build();
        }

        private static Item stumbleOver(Item item) {
            return switch (item.quantity()) {
                case 2 -> throw new IllegalArgumentException("Unknown product");
                case 5 -> throw new DataflowException("The catalogue is away.");
                default -> item;
            };
        }
    }

    /** Counts its runs in its watermark. */
    static final class Sync implements DataflowType<Sync.Options> {
        record Options(int step) {}

        @Override
        public Dataflow build(Options options, JobContext job) {
            int next = job.watermark().get().map(Integer::parseInt).orElse(0) + options.step();
            job.watermark().set(Integer.toString(next));
            return DataflowBuilder.from(List.of(next)).writer(item -> {}).build();
        }
    }

    ApplicationContextRunner application(boolean mended) {
        return new ApplicationContextRunner()
                .withConfiguration(
                        AutoConfigurations.of(DataflowAutoConfiguration.class, DataflowShipperAutoConfiguration.class))
                .withPropertyValues("dataflow.shipper.subscribers=search", "dataflow.shipper.max-wait=36500d")
                .withBean(DataSource.class, () -> database, bean -> bean.setDestroyMethodName(""))
                .withBean(Stock.class, () -> new Stock(mended))
                .withBean(Sync.class, Sync::new)
                .withBean(Subscriber.class, () -> Subscriber.of("search", () -> shipped::add));
    }

    /** Fills the SQLite database, and returns it as SQL. */
    String write() {
        database.execute("CREATE TABLE stock (sku TEXT, quantity INTEGER)");
        application(false).run(context -> {
            Jobs jobs = context.getBean(Jobs.class);
            Schedules schedules = context.getBean(Schedules.class);
            jobs.execute(JobRequest.of("stock", "{\"from\": \"classpath:dev/dataflow/upgrade/stock.csv\"}"));
            schedules.runNow(schedules
                    .add(ScheduleRequest.of("sync", "30 2 * * *")
                            .withLabel("Nächtlich")
                            .withOptions("{\"step\": 10}")
                            .withZone(ZoneId.of("Europe/Zurich"))
                            .withFirstRun(Instant.parse("2100-01-01T00:00:00Z")))
                    .id());
            jobs.runPending();
            jobs.add(JobRequest.of("sync", "{\"step\": 1}"));
            context.getBean(Shipper.class).push("product", "thé", Map.of("stock", 12));
            context.getBean(Shipper.class).delete("product", "mug");
        });
        database.execute("UPDATE dataflow_job SET worker = 'worker' WHERE worker IS NOT NULL");
        return dump();
    }

    private String dump() {
        StringBuilder sql = new StringBuilder();
        for (List<String> object : database.query(
                "SELECT type, name, sql FROM sqlite_master WHERE name NOT LIKE 'sqlite%' ORDER BY rowid")) {
            sql.append(object.get(2)).append(";\n");
            if (object.get(0).equals("table")) {
                String table = object.get(1);
                String values = database.query("SELECT name FROM pragma_table_info('" + table + "')").stream()
                        .map(column -> "quote(\"" + column.get(0) + "\")")
                        .collect(Collectors.joining(", "));
                database.query("SELECT " + values + " FROM " + table)
                        .forEach(row ->
                                sql.append("INSERT INTO %s VALUES (%s);\n".formatted(table, String.join(", ", row))));
            }
        }
        return sql.toString();
    }
}
