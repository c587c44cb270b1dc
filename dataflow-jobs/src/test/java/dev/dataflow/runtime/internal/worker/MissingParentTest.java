package dev.dataflow.runtime.internal.worker;

import static dev.dataflow.testing.TestTypes.type;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.Counts;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.JobContext;
import dev.dataflow.UsageException;
import dev.dataflow.Writer;
import dev.dataflow.Writers;
import dev.dataflow.jdbc.Jdbc;
import dev.dataflow.job.Job;
import dev.dataflow.job.JobRequest;
import dev.dataflow.job.Watermarks;
import dev.dataflow.testing.TestDatabase;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A sync of orders, some of which come before their customer. */
class MissingParentTest extends OnEachDatabase {
    private static final JobRequest SYNC = JobRequest.of("sync");

    private volatile List<Order> changes = List.of();
    private volatile boolean incremental = true;
    private volatile Function<JobContext, Writer<Object>> writer = job -> Jdbc.upsert(job.dataSource(), "orders", "id");
    private Node node;

    record Order(int id, int customer, String note) {}

    @BeforeEach
    void createTables() {
        database.execute(
                "CREATE TABLE customers (id INTEGER PRIMARY KEY)",
                "INSERT INTO customers VALUES (1)",
                "CREATE TABLE orders (id INTEGER PRIMARY KEY, customer INTEGER, note VARCHAR(10),"
                        + " FOREIGN KEY (customer) REFERENCES customers (id))");
        String url = database.url() + (database.kind() == TestDatabase.Kind.SQLITE ? "?foreign_keys=true" : "");
        node = node(url, type("sync", job -> {
            if (incremental) {
                job.watermark().set(job.watermark().get().orElse("") + "x");
            }
            return DataflowBuilder.from(changes)
                    .filter(order -> !order.note().equals("cancelled"))
                    .writer(writer.apply(job))
                    .build();
        }));
    }

    @Test
    void aRowComesOnceItsParentHas() {
        Job first = sync(new Order(1, 1, "a"), new Order(2, 9, "b"));
        Job tooEarly = sync();
        addCustomer();
        Job inTime = sync(new Order(3, 1, "c"));
        Job later = sync();

        assertThat(first.counts().rejected()).isEqualTo(1);
        assertThat(tooEarly.status()).isEqualTo(Job.Status.COMPLETED);
        assertThat(tooEarly.counts()).isEqualTo(Counts.ZERO);
        assertThat(tooEarly.notices()).singleElement().asString().startsWith("Could not yet write 1 row that job 1");
        assertThat(inTime.notices()).singleElement().asString().startsWith("Wrote 1 row that job 1");
        assertThat(later.notices()).isEmpty();
        assertThat(orders()).containsExactly("1a", "2b", "3c");
        assertThat(database.count("dataflow_rejection")).isEqualTo(1);
        assertThat(node.watermarks.list(Watermarks.Key.ofType("sync", "{}")))
                .map(Watermarks.Entry::value)
                .containsExactly("xxxx");
        assertThatThrownBy(() -> node.jobs.replay(first.id())).isInstanceOf(UsageException.class);
    }

    @Test
    void aRowWhoseKeyWasReadSinceIsLeftAlone() {
        writer = job -> Writers.converting("orders", item -> item, Jdbc.upsert(job.dataSource(), "orders", "id"));
        sync(
                new Order(1, 9, "old"),
                new Order(2, 9, "old"),
                new Order(3, 9, "old"),
                new Order(4, 9, "old"),
                new Order(5, 9, "old"),
                new Order(5, 1, "same job"));
        sync(
                new Order(1, 1, "written"),
                new Order(2, 1, "cancelled"),
                new Order(3, 1, "far too long a note"),
                new Order(4, 9, "newer"));
        addCustomer();
        sync();

        assertThat(orders()).containsExactly("1written", "4newer", "5same job");
    }

    @Test
    void manyRowsThatStillLackTheirParentFailNoJob() {
        sync(IntStream.range(0, 300)
                .mapToObj(id -> new Order(id, id % 2 == 0 ? 1 : id < 299 ? 8 : 9, ""))
                .toArray(Order[]::new));
        addCustomer();

        assertThat(sync().status()).isEqualTo(Job.Status.COMPLETED);
        assertThat(orders()).hasSize(151).endsWith("299");
    }

    @Test
    void afterSevenDaysARowWaitsForAReplay() {
        Job first = sync(new Order(1, 1, "a"), new Order(2, 9, "b"));
        database.execute("UPDATE dataflow_job SET created_at = created_at - 7 * 86400000 - 1000");
        addCustomer();

        assertThat(sync().notices()).singleElement().asString().contains("no longer tried again", "job:replay");
        assertThat(orders()).containsExactly("1a");
        node.jobs.replay(first.id());
        assertThat(orders()).containsExactly("1a", "2b");
    }

    @Test
    void aSyncThatBringsOnlyEarlyRowsCompletesAndOutlastsACleanup() {
        assertThat(sync(new Order(1, 9, "a")).status()).isEqualTo(Job.Status.COMPLETED);
        assertThat(node.jobs.cleanup(Duration.ZERO)).isZero();
        addCustomer();

        assertThat(sync(new Order(2, 8, "b")).status()).isEqualTo(Job.Status.COMPLETED);
        assertThat(orders()).containsExactly("1a");
    }

    @Test
    void aKeyThatTheTableTakesForTheSameEndsTheWait() {
        database.execute("CREATE TABLE codes (note VARCHAR(10) PRIMARY KEY, id INTEGER, customer INTEGER,"
                + " FOREIGN KEY (customer) REFERENCES customers (id))");
        writer = job -> Jdbc.upsert(job.dataSource(), "codes");
        sync(new Order(1, 9, "Ann"));
        sync(new Order(2, 1, "ann"));
        addCustomer();
        sync();

        assertThat(database.value("SELECT id FROM codes WHERE note = 'ann'")).isEqualTo("2");
        // H2 does not say how it compares, so there the row is left for a replay.
        boolean exact = database.kind() == TestDatabase.Kind.POSTGRES || database.kind() == TestDatabase.Kind.SQLITE;
        assertThat(database.count("codes")).isEqualTo(exact ? 2 : 1);
    }

    @Test
    void allElseWaitsForAReplay() {
        sync(new Order(1, 1, "a"), new Order(2, 1, "far too long a note"));
        incremental = false;
        sync(new Order(3, 1, "c"), new Order(4, 9, "no mark"));
        incremental = true;
        writer = job -> Jdbc.insert(job.dataSource(), "orders");
        sync(new Order(5, 1, "e"), new Order(6, 9, "inserted"));
        writer = job -> Jdbc.upsert(job.dataSource(), "orders", "id");
        addCustomer();

        assertThat(sync().notices()).isEmpty();
        assertThat(orders()).containsExactly("1a", "3c", "5e");
    }

    @Test
    void aDryRunTriesNothingAndForgetsNothing() {
        sync(new Order(1, 1, "a"), new Order(2, 9, "b"));
        addCustomer();
        changes = List.of(new Order(2, 1, "dry"));

        node.jobs.execute(SYNC.withDryRun());
        assertThat(orders()).containsExactly("1a");
        sync();
        assertThat(orders()).containsExactly("1a", "2b");
    }

    private Job sync(Order... orders) {
        changes = List.of(orders);
        return node.jobs.execute(SYNC);
    }

    private void addCustomer() {
        database.execute("INSERT INTO customers VALUES (9)");
    }

    private List<String> orders() {
        return database.query("SELECT id, note FROM orders ORDER BY id").stream()
                .map(row -> String.join("", row))
                .toList();
    }
}
