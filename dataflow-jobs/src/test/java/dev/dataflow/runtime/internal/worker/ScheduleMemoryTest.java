package dev.dataflow.runtime.internal.worker;

import static dev.dataflow.testing.TestTypes.task;
import static dev.dataflow.testing.TestTypes.type;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.Counts;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.DataflowException;
import dev.dataflow.JobContext;
import dev.dataflow.jdbc.Jdbc;
import dev.dataflow.job.JobRequest;
import dev.dataflow.job.Watermarks;
import dev.dataflow.runtime.internal.database.StoreDatabase;
import dev.dataflow.runtime.internal.store.JobStore;
import dev.dataflow.runtime.internal.store.NewJob;
import dev.dataflow.testing.TestTypes;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ScheduleMemoryTest extends OnEachDatabase {
    private static final JobRequest LOAD = JobRequest.of("load");

    private final List<String> recalled = new CopyOnWriteArrayList<>();
    private volatile String next = "";

    @BeforeEach
    void addSchedule() {
        StoreDatabase.of(database).prepare();
        database.execute("""
                INSERT INTO dataflow_schedule (label, type, options, frequency, zone, missed, enabled, first_run, next_run)
                VALUES ('', 'load', '{}', '1h', 'UTC', 'ONCE', FALSE, '2100-01-01T00:00', 0)""");
    }

    @Test
    void onlyAWholeCompletedJobOfTheScheduleLeavesAValue() {
        Node node = node(task("load", job -> {
            exchange(job);
            if (next.equals("failed")) {
                throw new DataflowException("The source is away.");
            }
        }));

        runScheduled(node, "first", LOAD);
        runScheduled(node, "failed", LOAD);
        runScheduled(node, "dry", LOAD.withDryRun());
        runScheduled(node, "limited", LOAD.withLimit(1));
        node.jobs.execute(LOAD);
        runScheduled(node, "last", LOAD);

        assertThat(recalled).containsExactly("", "first", "", "", "", "first");
    }

    @Test
    void aSyncMayLackAKeyUnlessAnotherHasComeInItsPlace() {
        database.execute("CREATE TABLE orders (id INTEGER PRIMARY KEY, coupon INTEGER DEFAULT 0)");
        Iterator<Map<String, Integer>> changes = List.of(
                        Map.of("id", 1, "coupon", 5), Map.of("id", 2, "voucher", 6), Map.of("id", 3))
                .iterator();
        Node node = node(type("load", job -> {
            job.watermark().set("x");
            return DataflowBuilder.from(List.of(changes.next()))
                    .writer(Jdbc.upsert(job.dataSource(), "orders"))
                    .build();
        }));

        for (int job = 0; job < 3; job++) {
            runScheduled(node, "", LOAD);
        }

        assertThat(node.jobs.get(2).error()).contains("last completed job filled");
        assertThat(database.query("SELECT id FROM orders ORDER BY id")).containsExactly(List.of("1"), List.of("3"));
    }

    @Test
    void partitionsShareTheirSchedulesMemory() {
        PartitionsTest.Load load = new PartitionsTest.Load();
        load.visit = (number, job) -> {
            if (number == 15) {
                exchange(job);
            }
        };
        Node node = node(load);

        runScheduled(node, "first", LOAD);
        runScheduled(node, "second", LOAD);

        assertThat(recalled).containsExactly("", "first");
    }

    @Test
    void aRetryOfTheFinalActionAloneLeavesTheValueAndTheWatermark() {
        List<Counts> totals = new CopyOnWriteArrayList<>();
        Node node = node(new FinalActionTest.Load(
                job -> Node.intoTarget(
                        TestTypes.numbers(1).step(n -> {
                            exchange(job);
                            job.watermark().set(next);
                            return n;
                        }),
                        job),
                job -> {
                    if (totals.size() < 3) {
                        throw new DataflowException("No mail.");
                    }
                },
                totals));
        runScheduled(node, "first", LOAD);
        for (int retry = 0; retry < 2; retry++) {
            assertThat(node.watermarks.list(Watermarks.Key.ofSchedule(1))).isEmpty();
            node.jobs.retry(1);
            node.jobs.runPending();
        }

        assertThat(node.watermarks.list(Watermarks.Key.ofSchedule(1)))
                .map(Watermarks.Entry::value)
                .containsExactly("first");
        database.execute("DELETE FROM target");
        runScheduled(node, "second", LOAD);
        assertThat(recalled).containsExactly("", "first");
    }

    @Test
    void aJobHasAZoneOnlyIfItsUserGaveOne() {
        Node node = node(
                task("load", job -> recalled.add(job.zone().map(ZoneId::getId).orElse("none"))));

        runScheduled(node, "", LOAD);
        database.execute("UPDATE dataflow_schedule SET zone_assumed = TRUE");
        runScheduled(node, "", LOAD);
        node.jobs.execute(LOAD.withSlot(Instant.EPOCH));
        node.jobs.execute(LOAD.withZone(ZoneId.of("Asia/Tokyo")));

        assertThat(recalled).containsExactly("Z", "none", "none", "Asia/Tokyo");
    }

    private void exchange(JobContext job) {
        recalled.add(job.recall("key").orElse(""));
        job.remember("key", next);
    }

    private void runScheduled(Node node, String value, JobRequest request) {
        next = value;
        NewJob job = NewJob.requested(request, "", 0).scheduled(1, null, null, ZoneOffset.UTC);
        StoreDatabase.of(database).transaction(sql -> new JobStore(sql).add(job));
        node.jobs.runPending();
    }
}
