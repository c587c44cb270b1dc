package dev.dataflow.runtime.internal.worker;

import com.zaxxer.hikari.HikariDataSource;
import dev.dataflow.Dataflow;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.DataflowType;
import dev.dataflow.JobContext;
import dev.dataflow.jdbc.Jdbc;
import dev.dataflow.job.Job;
import dev.dataflow.job.JobEvent;
import dev.dataflow.job.Jobs;
import dev.dataflow.job.Watermarks;
import dev.dataflow.job.internal.DataflowTypes;
import dev.dataflow.runtime.AttemptWatcher;
import dev.dataflow.runtime.SchemaPart;
import dev.dataflow.runtime.internal.database.Migrations;
import dev.dataflow.runtime.internal.database.StoreDatabase;
import dev.dataflow.runtime.internal.database.TableNames;
import dev.dataflow.runtime.internal.schedule.CatchUpLimits;
import dev.dataflow.runtime.internal.service.JobServices;
import dev.dataflow.testing.MovableClock;
import java.time.Clock;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import org.awaitility.Awaitility;
import org.jspecify.annotations.Nullable;

/** One application's workers, with a pool of their own. */
final class Node implements AutoCloseable {
    final HikariDataSource pool = new HikariDataSource();
    final List<JobEvent> events = new CopyOnWriteArrayList<>();
    final Workers workers;
    final Jobs jobs;
    final Watermarks watermarks;

    Node(String url, Duration lease, Duration poll, DataflowType<?>... types) {
        this(url, null, lease, poll, types);
    }

    Node(String url, MovableClock clock, DataflowType<?>... types) {
        this(url, clock.withZone(ZoneOffset.UTC), Duration.ofSeconds(1), Duration.ofMillis(50), types);
    }

    private Node(String url, @Nullable Clock clock, Duration lease, Duration poll, DataflowType<?>... types) {
        pool.setJdbcUrl(url);
        pool.setMinimumIdle(1);
        pool.setConnectionTimeout(2_000);
        DataflowTypes known = DataflowTypes.of(List.of(types));
        WorkerSettings settings = new WorkerSettings(3, lease, poll, true, Duration.ofSeconds(1), "jobs");
        JobServices services = new JobServices(
                new WorkerContext(
                        new StoreDatabase(
                                pool, TableNames.DEFAULT, new Migrations(List.of(SchemaPart.JOBS))::update, clock),
                        () -> known,
                        settings,
                        Map.of("token", "s3cr3t")::get,
                        events::add,
                        () -> AttemptWatcher.NONE,
                        type -> null),
                List::of,
                () -> CatchUpLimits.DEFAULT,
                List::of,
                null);
        workers = services.workers();
        jobs = services.jobs();
        watermarks = services.watermarks();
    }

    Node(String url, DataflowType<?>... types) {
        this(url, Duration.ofSeconds(1), Duration.ofMillis(50), types);
    }

    /** Inserts each number into the table {@code target}, with the checkpoint. */
    static Dataflow intoTarget(DataflowBuilder<Integer> numbers, JobContext job) {
        return numbers.step(n -> Map.of("n", n))
                .writer(Jdbc.insert(job.dataSource(), "target"))
                .batchSize(5)
                .build();
    }

    static void until(Callable<Boolean> condition) {
        Awaitility.await()
                .pollInterval(Duration.ofMillis(20))
                .atMost(Duration.ofSeconds(40))
                .until(condition);
    }

    Job await(long id, Job.Status status) {
        until(() -> jobs.get(id).status() == status);
        return jobs.get(id);
    }

    @Override
    public void close() {
        workers.close();
        pool.close();
    }
}
