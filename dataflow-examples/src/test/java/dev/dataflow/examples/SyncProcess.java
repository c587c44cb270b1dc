package dev.dataflow.examples;

import com.zaxxer.hikari.HikariDataSource;
import dev.dataflow.Dataflow;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.DataflowType;
import dev.dataflow.JobContext;
import dev.dataflow.csv.Csv;
import dev.dataflow.jdbc.Jdbc;
import dev.dataflow.job.Job;
import dev.dataflow.job.JobRequest;
import dev.dataflow.job.Jobs;
import dev.dataflow.job.internal.PlainJson;
import dev.dataflow.runtime.JobRuntime;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import javax.sql.DataSource;

/**
 * Runs, approves or undoes a sync. As a process of its own it announces a given call to the database, makes it, and then waits to be
 * killed. It is a plain program, since it is started many times.
 */
final class SyncProcess {
    static final String READY = "ready to be killed";

    /** Longer than any test, so that only a clock that is moved sees it run out. */
    static final Duration LEASE = Duration.ofHours(1);

    /** Each statement and commit so far, the heartbeat's aside. */
    final List<String> calls = new ArrayList<>();

    private final int last;

    static final class Feed implements DataflowType<Feed.Options> {
        record Options(Path from) {}

        @Override
        public Dataflow build(Options options, JobContext job) {
            return DataflowBuilder.from(Csv.read(options.from()))
                    .writer(Jdbc.sync(job.dataSource(), "products", "sku"))
                    .batchSize(40)
                    .build();
        }
    }

    /** @param last the index of the call to stop at; -1 for none */
    SyncProcess(int last) {
        this.last = last;
    }

    public static void main(String[] arguments) {
        new SyncProcess(Integer.parseInt(arguments[3])).run(arguments[0], arguments[1], arguments[2]);
        System.out.println(READY);
        new Semaphore(0).acquireUninterruptibly();
    }

    Job run(String url, String command, String argument) {
        try (HikariDataSource pool = pool(url);
                JobRuntime runtime = JobRuntime.on(watched(DataSource.class, pool, ""))
                        .types(new Feed())
                        .lease(LEASE)
                        .build()) {
            return run(runtime.jobs(), command, argument);
        }
    }

    static Job run(Jobs jobs, String command, String argument) {
        return switch (command) {
            case "approve" -> jobs.approve(Long.parseLong(argument));
            case "undo" -> jobs.undo(Long.parseLong(argument));
            default -> jobs.execute(JobRequest.of("feed", PlainJson.write(Map.of("from", argument))));
        };
    }

    static HikariDataSource pool(String url) {
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl(url);
        pool.setMinimumIdle(1);
        return pool;
    }

    private <T> T watched(Class<T> type, Object target, String prepared) {
        return type.cast(Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    String sql = arguments != null && arguments[0] instanceof String text ? text : prepared;
                    boolean stops = method.getName().matches("execute.*|commit")
                            && !Thread.currentThread().getName().contains("heartbeat")
                            && isLast(sql);
                    try {
                        Object result = method.getName().equals("equals")
                                ? proxy == arguments[0]
                                : method.invoke(target, arguments);
                        Class<?> returned = method.getReturnType();
                        return returned == Connection.class || Statement.class.isAssignableFrom(returned)
                                ? watched(returned, result, sql)
                                : result;
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    } finally {
                        if (stops) {
                            new Semaphore(0).acquireUninterruptibly();
                        }
                    }
                }));
    }

    private synchronized boolean isLast(String sql) {
        calls.add(sql);
        if (calls.size() - 1 == last) {
            System.out.println(READY);
        }
        return calls.size() - 1 == last;
    }
}
