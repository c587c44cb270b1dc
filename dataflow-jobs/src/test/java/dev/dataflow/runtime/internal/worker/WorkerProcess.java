package dev.dataflow.runtime.internal.worker;

import static dev.dataflow.testing.TestTypes.numbers;
import static dev.dataflow.testing.TestTypes.type;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.DataflowBuilder;
import dev.dataflow.jdbc.Jdbc;
import dev.dataflow.testing.TestTypes;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** A {@code run-pending} in a process of its own, which pauses inside a transaction until it reads a line. */
final class WorkerProcess implements AutoCloseable {
    /** Longer than any test, so that only a clock that is moved sees it run out. */
    static final Duration LEASE = Duration.ofHours(1);

    private static final String PAUSED = "paused";

    private final Process process;
    private final BufferedReader output;

    WorkerProcess(String url, String type) throws IOException {
        process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "-cp",
                        System.getProperty("java.class.path"),
                        WorkerProcess.class.getName(),
                        url,
                        type)
                .redirectErrorStream(true)
                .start();
        output = process.inputReader(StandardCharsets.UTF_8);
        assertThat(output.lines().anyMatch(PAUSED::equals)).isTrue();
    }

    /** @param pause runs with item 13 inserted but not committed */
    static TestTypes.Type load(String name, TestTypes.Work pause) {
        return type(name, job -> {
            DataflowBuilder<Integer> numbers =
                    name.equals("list") ? DataflowBuilder.from(OnEachDatabase.upTo(20)) : numbers(20);
            return numbers.writer(Jdbc.<Integer>transactional(job.dataSource(), (connection, batch) -> {
                        try (var statement = connection.createStatement()) {
                            for (int n : batch) {
                                statement.executeUpdate("INSERT INTO target VALUES (" + n + ")");
                            }
                            if (batch.contains(13)) {
                                if (name.equals("fenced")) {
                                    // The lock that a worker has between its checkpoint and its commit.
                                    statement.executeUpdate(
                                            "UPDATE dataflow_job SET items_read = 99 WHERE id = " + job.id());
                                }
                                pause.run(job);
                            }
                        }
                    }))
                    .batchSize(5)
                    .build();
        });
    }

    /** Each job inserts its id. Every hundredth pauses with its row inserted but not committed. */
    static TestTypes.Type flood(TestTypes.Work pause) {
        return type(
                "flood",
                job -> DataflowBuilder.from(List.of(job.id()))
                        .writer(Jdbc.<Long>transactional(job.dataSource(), (connection, batch) -> {
                            try (var statement = connection.createStatement()) {
                                statement.executeUpdate("INSERT INTO target VALUES (" + job.id() + ")");
                            }
                            if (job.id() % 100 == 0) {
                                pause.run(job);
                            }
                        }))
                        .build());
    }

    public static void main(String[] arguments) {
        TestTypes.Work pause = job -> {
            System.out.println(PAUSED);
            System.in.read();
        };
        boolean floods = arguments[1].equals("flood");
        try (Node node = new Node(
                arguments[0], LEASE, Duration.ofMillis(50), floods ? flood(pause) : load(arguments[1], pause))) {
            node.jobs.runPending(floods ? 3 : 1);
        }
    }

    void signal(String name) throws Exception {
        assertThat(new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid())
                        .start()
                        .waitFor())
                .isZero();
    }

    void finish() throws Exception {
        process.getOutputStream().close();
        String rest = String.join("\n", output.lines().toList());
        assertThat(process.waitFor()).as(rest).isZero();
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
