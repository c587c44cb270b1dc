package dev.dataflow.launch;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Starts real JVMs, with the empty environment that cron gives. */
class CommandLauncherTest {
    @TempDir
    Path folder;

    private record Ended(int code, String out, String err) {}

    @Test
    void aCommandRunsInPlaceOfTheApplication() throws Exception {
        Ended ended = run("--a.b=c", "shop:greet", "--limit=2", "--json", "--connection", "jobs");

        assertThat(ended.out()).isEqualToIgnoringNewLines("\"é shop:greet jobs c unset 0\"");
        assertThat(ended.code()).isEqualTo(3);
        assertThat(ended.err().replaceAll("[\\d-]{10} [\\d:]{8} ", "").lines())
                .containsExactlyInAnyOrder(
                        "client started",
                        "storage started",
                        "printed ?[2J¿ é",
                        "WARN warned é",
                        "client stopped",
                        "storage stopped");
    }

    @Test
    void anApplicationsOwnArgumentsAreLeftAlone() throws Exception {
        Ended ended = run("reindex", "execute");

        assertThat(ended.code()).isZero();
        assertThat(ended.out())
                .contains("Spring Boot", "busy: runner [reindex, execute]", "busy: consumer started", "busy: listener");
    }

    @Test
    void helpNeedsNoApplicationAndAFailedStartIsOneMessage() throws Exception {
        String broken = "--spring.config.import=file:missing.properties";

        assertThat(run("shop:greet", "--help", broken)).satisfies(ended -> {
            assertThat(ended.code()).isZero();
            assertThat(ended.out()).contains("Usage: shop:greet");
        });
        assertThat(run("shop:greet", broken)).satisfies(ended -> {
            assertThat(ended.code()).isEqualTo(1);
            assertThat(ended.out()).isEmpty();
            assertThat(ended.err()).contains("missing.properties").hasLineCount(2);
        });
    }

    @Test
    void anApplicationWithOnlyCommandsSendsOtherWordsToHelp() {
        assertThat(CommandLauncher.commandsOnly("exceute", "noop")).containsExactly("dataflow:help", "exceute", "noop");
        assertThat(CommandLauncher.commandsOnly("help", "worker")).containsExactly("dataflow:help", "worker");
        assertThat(CommandLauncher.commandsOnly("--a.b=c")).containsExactly("--a.b=c");
    }

    private Ended run(String... arguments) throws Exception {
        List<String> line = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                BusyApplication.class.getName()));
        line.addAll(List.of(arguments));
        Path out = folder.resolve("out");
        Path err = folder.resolve("err");
        ProcessBuilder builder = new ProcessBuilder(line)
                .directory(folder.toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile());
        builder.environment().clear();
        Process process = builder.start();
        try {
            assertThat(process.waitFor(60, TimeUnit.SECONDS)).isTrue();
            return new Ended(process.exitValue(), Files.readString(out), Files.readString(err));
        } finally {
            process.destroyForcibly();
        }
    }
}
