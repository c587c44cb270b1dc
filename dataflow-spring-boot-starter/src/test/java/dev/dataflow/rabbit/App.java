package dev.dataflow.rabbit;

import dev.dataflow.Dataflow;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.DataflowType;
import dev.dataflow.JobContext;
import dev.dataflow.Position;
import dev.dataflow.Reader;
import dev.dataflow.RunContext;
import dev.dataflow.autoconfigure.DataflowAutoConfiguration;
import dev.dataflow.jdbc.Jdbc;
import dev.dataflow.job.Job;
import dev.dataflow.job.JobRequest;
import dev.dataflow.job.Jobs;
import dev.dataflow.pipeline.autoconfigure.DataflowPipelineAutoConfiguration;
import dev.dataflow.rabbit.autoconfigure.DataflowRabbitAutoConfiguration;
import dev.dataflow.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.rabbitmq.autoconfigure.RabbitAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;

/** An application with the starter, in this process or, through {@link #main}, as a worker process. */
final class App implements AutoCloseable {
    static final String WORKER = "dataflow.worker.enabled=true";

    /** Leaves only messages to wake a worker. */
    static final String NO_POLL = "dataflow.worker.poll=1h";

    final ConfigurableApplicationContext context;
    final Jobs jobs;

    @ImportAutoConfiguration({
        DataSourceAutoConfiguration.class,
        RabbitAutoConfiguration.class,
        DataflowAutoConfiguration.class,
        DataflowPipelineAutoConfiguration.class,
        DataflowRabbitAutoConfiguration.class
    })
    static class Wiring {}

    interface Build {
        Dataflow build(JobContext job) throws Exception;
    }

    record Type(@Override String name, Build build) implements DataflowType<DataflowType.NoOptions> {
        @Override
        public Dataflow build(NoOptions options, JobContext job) throws Exception {
            return build.build(job);
        }
    }

    App(String databaseUrl, List<String> properties, Type... types) {
        this(databaseUrl, properties, List.of(), types);
    }

    private App(String databaseUrl, List<String> properties, List<String> command, Type... types) {
        context = new SpringApplicationBuilder(Wiring.class)
                .web(WebApplicationType.NONE)
                .registerShutdownHook(!command.isEmpty())
                .properties(
                        "spring.main.banner-mode=off",
                        "spring.main.log-startup-info=false",
                        "spring.datasource.hikari.minimum-idle=1",
                        "spring.datasource.url=" + databaseUrl)
                .properties(properties.toArray(String[]::new))
                .initializers((GenericApplicationContext beans) -> {
                    for (Type type : types) {
                        beans.registerBean("type:" + type.name(), Type.class, () -> type);
                    }
                })
                .run(command.toArray(String[]::new));
        jobs = context.getBean(Jobs.class);
    }

    /** Takes the database's URL, and then properties and the words of a command. */
    public static void main(String[] arguments) {
        Map<Boolean, List<String>> properties =
                Stream.of(arguments).skip(1).collect(Collectors.partitioningBy(word -> word.contains("=")));
        new App(arguments[0], properties.get(true), properties.get(false), mark("mark"));
    }

    static Process start(TestDatabase database, List<String> properties, Path log, String... command)
            throws IOException {
        List<String> line = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                App.class.getName(),
                database.url()));
        line.addAll(properties);
        line.addAll(List.of(command));
        return new ProcessBuilder(line)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
    }

    static TestDatabase database() {
        TestDatabase database = TestDatabase.create(TestDatabase.Kind.POSTGRES);
        database.execute("CREATE TABLE marks (job bigint)");
        return database;
    }

    /** Inserts its job's id into the table {@code marks}, which has no key to hide a second insert. */
    static Type mark(String name) {
        return new Type(
                name,
                job -> DataflowBuilder.from(new Reader<Map<String, Long>>() {
                            private boolean done;

                            @Override
                            public void open(RunContext run) {
                                done = run.resumeFrom()
                                        .map(Boolean::parseBoolean)
                                        .orElse(false);
                            }

                            @Override
                            public Map<String, Long> read() {
                                boolean first = !done;
                                done = true;
                                return first ? Map.of("job", job.id()) : null;
                            }

                            @Override
                            public Position position() {
                                String here = Boolean.toString(done);
                                return () -> here;
                            }
                        })
                        .writer(Jdbc.insert(job.dataSource(), "marks"))
                        .build());
    }

    static void until(Callable<Boolean> condition) {
        Awaitility.await()
                .pollInSameThread()
                .pollInterval(Duration.ofMillis(20))
                .atMost(Duration.ofSeconds(40))
                .until(condition);
    }

    long add(String type) {
        return jobs.add(JobRequest.of(type));
    }

    void await(long id, Job.Status status) {
        until(() -> jobs.get(id).status() == status);
    }

    @Override
    public void close() {
        context.close();
    }
}
