package dev.dataflow.benchmarks.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One contestant's place in one case: a database, a folder, and the means to start processes there. */
final class Arena implements AutoCloseable {
    /** The product's exit code for a job that completed with rejections. The check judges whether they were right. */
    private static final int REJECTIONS = 3;

    private static final Duration PATIENCE = Duration.ofMinutes(20);

    final long rows;
    final Inputs inputs;
    final Path folder;
    final Database database;
    final Path output;

    private final List<String> jvmFlags;
    private final Path log;
    private final Thread onInterrupt = new Thread(this::clearAway);
    private volatile @Nullable Process process;
    private volatile @Nullable Database source;
    private Duration cpu = Duration.ZERO;

    Arena(String name, Server server, long rows, Inputs inputs, Path work, List<String> jvmFlags)
            throws IOException, SQLException {
        this.rows = rows;
        this.inputs = inputs;
        this.jvmFlags =
                jvmFlags.stream().map(flag -> flag.replace("{name}", name)).toList();
        log = Files.createDirectories(work.resolve("logs")).resolve(name + ".log");
        folder = Files.createTempDirectory(work, name);
        output = folder.resolve("stdout");
        database = new Database(server, folder);
        Runtime.getRuntime().addShutdownHook(onInterrupt);
    }

    /** A second database, made when first asked for. */
    Database source() throws SQLException {
        Database made = source;
        if (made == null) {
            made = new Database(database.server, folder);
            source = made;
        }
        return made;
    }

    /** The user and system time of the last process, without the database's. Zero but on Linux. */
    Duration cpu() {
        return cpu;
    }

    private static Duration cpuOfChildren() throws IOException {
        Path stat = Path.of("/proc/self/stat");
        if (Files.notExists(stat)) {
            return Duration.ZERO;
        }
        String[] fields = Files.readString(stat).split(" ", -1);
        return Duration.ofMillis(10 * (Long.parseLong(fields[15]) + Long.parseLong(fields[16])));
    }

    /** Runs a JVM that prepares a turn. */
    void setUp(App app, String... arguments) throws IOException, InterruptedException {
        java(List.of("-XX:TieredStopAtLevel=1"), app, database.url, List.of(arguments));
    }

    Duration time(App app, String url, List<String> arguments) throws IOException, InterruptedException, SQLException {
        database.settle();
        return java(jvmFlags, app, url, arguments);
    }

    Duration time(List<String> command, Map<String, String> environment)
            throws IOException, InterruptedException, SQLException {
        database.settle();
        return run(command, environment);
    }

    /** Starts a JVM that runs until it is destroyed. */
    Process serve(App app, List<String> arguments) throws IOException, SQLException {
        database.settle();
        return start(javaCommand(jvmFlags, app, arguments), Map.of("SPRING_DATASOURCE_URL", database.url));
    }

    private Duration java(List<String> flags, App app, String url, List<String> arguments)
            throws IOException, InterruptedException {
        return run(javaCommand(flags, app, arguments), Map.of("SPRING_DATASOURCE_URL", url));
    }

    private static List<String> javaCommand(List<String> flags, App app, List<String> arguments) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(flags);
        command.addAll(List.of("-jar", app.jar().toString()));
        command.addAll(arguments);
        return command;
    }

    private Process start(List<String> command, Map<String, String> environment) throws IOException {
        var builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectOutput(output.toFile())
                .redirectError(log.toFile());
        builder.environment().keySet().removeIf(name -> name.startsWith("SPRING_") || name.startsWith("DATAFLOW_"));
        builder.environment().put("LC_ALL", "C.UTF-8");
        builder.environment().putAll(environment);
        Process started = builder.start();
        process = started;
        return started;
    }

    private Duration run(List<String> command, Map<String, String> environment)
            throws IOException, InterruptedException {

        Duration cpuBefore = cpuOfChildren();
        long start = System.nanoTime();
        Process started = start(command, environment);
        if (!started.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
            started.destroyForcibly();
            throw new IllegalStateException("Not done after %d minutes.".formatted(PATIENCE.toMinutes()));
        }
        Duration took = Duration.ofNanos(System.nanoTime() - start);
        cpu = cpuOfChildren().minus(cpuBefore);
        Files.write(log, Files.readAllBytes(output), StandardOpenOption.APPEND);
        if (started.exitValue() != 0 && started.exitValue() != REJECTIONS) {
            throw new IllegalStateException("Exit code %d: see %s".formatted(started.exitValue(), log));
        }
        return took;
    }

    @Override
    public void close() {
        try {
            Runtime.getRuntime().removeShutdownHook(onInterrupt);
            clearAway();
        } catch (IllegalStateException e) {
            // The JVM is shutting down, and the hook is clearing away.
        }
    }

    private void clearAway() {
        Process last = process;
        if (last != null) {
            last.destroyForcibly().onExit().join();
        }
        Database second = source;
        try (database;
                second;
                Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        } catch (IOException | SQLException e) {
            System.err.printf("Could not remove %s and the database %s: %s%n", folder, database.name, e);
        }
    }
}
