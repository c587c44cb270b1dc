package dev.dataflow.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.testing.TestDatabase.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every command once, on a real store. */
class CommandTourTest {
    @TempDir
    Path folder;

    private Deployment app;

    @BeforeEach
    void deploy() {
        app = new Deployment(Kind.SQLITE, folder);
    }

    @AfterEach
    void close() throws IOException {
        app.close();
    }

    @Test
    void typesAreListedWithTheirDefaults() {
        Map<String, Object> noop =
                app.here("type:list", "noop", "--json").expect(0).array().get(0);

        assertThat(noop).containsOnlyKeys("name", "aliases", "label", "options");
        assertThat(noop.get("options").toString()).contains("name=sleep, kind=duration, required=false, default=0s");
        assertThat(app.here("type:list").expect(0).out()).contains("price-list", "read.delimiter", "required");
        assertThat(app.here("execute", "nop").expect(2).err()).contains("Did you mean 'noop'?");
    }

    @Test
    void ofManyOutputsTheFirstAreShown() throws IOException {
        Path from = Files.writeString(
                folder.resolve("in.csv"),
                IntStream.range(0, 23).mapToObj(Integer::toString).collect(Collectors.joining("\n", "n\n", "\n")));

        String shown = app.here(
                        "execute", "convert", "-o", "from=" + from, "-o", "to=" + folder + "/part-{column:n}.csv")
                .expect(0)
                .out();

        assertThat(shown.lines().filter(line -> line.matches(".*part-\\d+\\.csv")))
                .hasSize(20);
        assertThat(shown).contains("... and 3 more");
    }

    @Test
    void onlyACommandThatRunsAJobReportsItsOutcome() {
        Ended failed = app.here("execute", "noop", "-o", "fail=true", "--json").expect(1);

        assertThat(failed.object())
                .containsKeys("id", "type", "label", "attempt", "parentId", "scheduleId", "scheduledFor", "startedAt")
                .containsKeys("endedAt", "read", "written", "filtered", "rejected", "error", "outputs")
                .containsEntry("options", Map.of("fail", true))
                .containsEntry("status", "FAILED");
        assertThat(app.here("job:show", "--type", "Noop", "--details", "--json")
                        .expect(0)
                        .object())
                .containsKeys("rejections", "log");
        assertThat(app.here("job:retry", failed.id(), "--json").expect(0).object())
                .containsEntry("status", "PENDING");
        assertThat(app.here("run-pending").expect(1).out()).contains("1 failed");
        assertThat(app.here("run-pending").expect(0).out()).isEmpty();
        assertThat(app.here("job:list", "--status", "failed").expect(0).out()).contains("Failed on purpose");
        assertThat(app.here("job:cleanup", "--older-than", "1d", "--json").object())
                .isEqualTo(Map.of("deleted", 0));
        app.here("job:show", "--job-id", "999").expect(2);
        app.here("job:show", "--schedule-id", "999").expect(2);
        app.here("job:list", "--type", "nop").expect(2);
    }

    @Test
    void jobsAreQueuedForLaterAndCancelled() {
        app.here("job:add", "noop", "--at", "2999-01-01T06:30", "--zone", "Asia/Tokyo", "--priority", "-2")
                .expect(0);
        Ended pending = app.here("job:show", "--json");

        assertThat(pending.object())
                .containsEntry("runAt", "2998-12-31T21:30:00Z")
                .containsEntry("priority", -2);
        assertThat(app.here("job:cancel", pending.id(), "--json").expect(0).object())
                .containsEntry("status", "CANCELLED");
    }

    @Test
    void aFileOfOptionsIsQueuedWholeOrNotAtAll() throws IOException {
        Path lines = Files.writeString(folder.resolve("jobs.jsonl"), "\uFEFF{}\r\n\r\n{\"slep\": \"1s\"}\r\n");

        assertThat(app.here("job:add", "noop", "--each", lines.toString())
                        .expect(2)
                        .err())
                .contains("line 3", "'sleep'");
        assertThat(app.here("job:list", "--json").array()).isEmpty();

        Files.writeString(lines, Files.readString(lines).replace("slep", "sleep"));
        app.here("job:add", "noop", "-o", "fail=true", "--each", lines.toString())
                .expect(0);
        assertThat(app.here("job:list", "--json").array())
                .extracting(job -> job.get("options"))
                .containsExactly(Map.of("sleep", "PT1S", "fail", true), Map.of("fail", true));
    }

    @Test
    void aDryRunShowsRowsAndALimitedRunWritesSome() {
        assertThat(app.here("execute", "price-list", "--dry-run").expect(0).out())
                .contains("Would write", "TEA-001");
        assertThat(app.here("execute", "price-list", "--limit", "2", "--json")
                        .expect(0)
                        .object())
                .containsEntry("read", 2);
        assertThat(app.database.count("products")).isEqualTo(2);
    }

    @Test
    void aScheduleIsChangedPausedRunAndRemoved() {
        String[] monthly = {
            "schedule:add", "--type=noop", "--frequency=1 month", "--first-run=2999-01-31T06:00", "--zone=UTC"
        };
        assertThat(app.here(with(monthly, "--dry-run")).expect(0).out())
                .contains("2999-02-28 06:00", "2999-03-31 06:00");
        assertThat(app.here("schedule:list", "--json").array()).isEmpty();
        String id = app.here(with(monthly, "-osleep=1ms", "--label=\u001b[2J", "--json"))
                .expect(0)
                .id();

        assertThat(app.here("schedule:update", id, "-ofail=false", "--json")
                        .expect(0)
                        .object())
                .containsEntry("options", Map.of("sleep", "PT0.001S", "fail", false))
                .containsEntry("nextRun", "2999-01-31T06:00:00Z");
        app.here("schedule:change-status", id).expect(2);
        app.here("schedule:change-status", id, "--disable").expect(0);
        assertThat(app.here("schedule:list").expect(0).out()).contains("disabled", "\\u001b[2J");
        assertThat(app.here("schedule:run-now", id, "--json").expect(0).object())
                .containsEntry("status", "PENDING");
        app.here("schedule:remove", id).expect(0);
        assertThat(app.here("schedule:list", "--json").array()).isEmpty();
        assertThat(app.here("job:list", "--schedule-id", id, "--json").expect(0).array())
                .hasSize(1);
    }

    @Test
    void aPersonIsAskedForWhatIsMissingAndAScriptIsNot() {
        assertThat(app.here("schedule:add", "--type", "noop").expect(2).err()).contains("--frequency");
        app.typing("noop\n", "schedule:add").expect(2);

        Ended added = app.typing("nop\nnoop\n5s\n\nsoon\n@daily\n\nTry\n", "schedule:add", "--json")
                .expect(0);

        assertThat(added.err()).contains("Did you mean 'noop'?", "soon");
        assertThat(added.object())
                .containsEntry("label", "Try")
                .containsEntry("frequency", "@daily")
                .containsEntry("options", Map.of("sleep", "PT5S"));
    }

    @Test
    void aWatermarkIsSetShownAndReset() {
        app.here("state:set", "--type", "noop", "42").expect(0);
        assertThat(app.here("state:show", "--type", "noop", "--json").expect(0).object())
                .containsEntry("value", "42");

        assertThat(app.here("state:reset", "--type", "noop").expect(0).err()).contains("was 42");
        assertThat(app.here("state:show", "--type", "noop", "--json").object()).containsEntry("value", null);
    }

    private static String[] with(String[] arguments, String... more) {
        return Stream.concat(Stream.of(arguments), Stream.of(more)).toArray(String[]::new);
    }
}
