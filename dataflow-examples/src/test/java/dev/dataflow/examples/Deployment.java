package dev.dataflow.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.cli.ExitCode;
import dev.dataflow.cli.internal.Commands;
import dev.dataflow.cli.internal.Invocation;
import dev.dataflow.cli.internal.Invocation.Beans;
import dev.dataflow.cli.internal.render.CommandTerminal;
import dev.dataflow.cli.internal.render.TerminalCapabilities;
import dev.dataflow.testing.TestDatabase;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;

/**
 * The example application on a database of its own. {@link #start} runs a command in a JVM of its own, with cron's empty
 * environment. {@link #here} runs one in this JVM, which saves seconds where the process is not the point.
 */
final class Deployment implements AutoCloseable {
    static final Duration PATIENCE = Duration.ofMinutes(3);

    final TestDatabase database;
    private final Path folder;
    private final List<Process> processes = new ArrayList<>();
    private final Map<String, String> environment = new HashMap<>();
    private ConfigurableApplicationContext context;

    Deployment(TestDatabase.Kind kind, Path folder) {
        this.database = TestDatabase.create(kind);
        this.folder = folder;
        environment.put("SPRING_DATASOURCE_URL", database.url());
    }

    /** Processes started from now on are told of no database, and use the embedded one. */
    void forgetDatabase() {
        environment.clear();
    }

    record Running(Process process, Path out, Path err) {
        Ended end() throws Exception {
            assertThat(process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS)).isTrue();
            return new Ended(process.exitValue(), Files.readString(out), Files.readString(err));
        }

        void signal(String name) throws Exception {
            Process kill = new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid()).start();
            assertThat(kill.waitFor()).isZero();
        }
    }

    Ended run(String... arguments) throws Exception {
        return start(arguments).end();
    }

    Running start(String... arguments) throws IOException {
        return startIn(folder, arguments);
    }

    Running startIn(Path directory, String... arguments) throws IOException {
        List<String> line = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Duser.home=" + folder,
                "-cp",
                System.getProperty("java.class.path"),
                ExampleApplication.class.getName()));
        line.addAll(List.of(arguments));
        Path out = Files.createTempFile(folder, "out", ".log");
        Path err = Files.createTempFile(folder, "err", ".log");
        ProcessBuilder builder = new ProcessBuilder(line)
                .directory(directory.toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile());
        builder.environment().clear();
        builder.environment().putAll(environment);
        Process process = builder.start();
        processes.add(process);
        return new Running(process, out, err);
    }

    Ended here(String... arguments) {
        return here(false, "", arguments);
    }

    /** Runs a command on a terminal, where a person types these lines. */
    Ended typing(String answers, String... arguments) {
        return here(true, answers, arguments);
    }

    Map<String, Object> job(String id) {
        return here("job:show", id, "--json").expect(0).object();
    }

    <T> T bean(Class<T> type) {
        if (context == null) {
            context = SpringApplication.run(
                    ExampleApplication.class,
                    "--spring.datasource.url=" + database.url(),
                    "--spring.main.banner-mode=off",
                    "--spring.main.register-shutdown-hook=false",
                    "--logging.threshold.console=off");
        }
        return context.getBean(type);
    }

    private Ended here(boolean interactive, String input, String... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        CommandTerminal terminal = new CommandTerminal(
                new PrintWriter(out),
                new PrintWriter(err),
                new BufferedReader(new StringReader(input)),
                new TerminalCapabilities(interactive, false, false));
        Invocation invocation = new Commands(List.of()).parse(List.of(arguments), terminal);
        Beans beans = this::bean;
        ExitCode code = invocation instanceof Invocation.Ready ready
                ? ready.run(beans)
                : ((Invocation.Answered) invocation).exitCode();
        return new Ended(code.value(), out.toString(), err.toString());
    }

    @Override
    public void close() throws IOException {
        processes.forEach(process -> process.destroyForcibly().onExit().join());
        if (context != null) {
            context.close();
        }
        database.close();
    }
}
