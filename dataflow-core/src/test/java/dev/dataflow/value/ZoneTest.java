package dev.dataflow.value;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.Checkpoint;
import dev.dataflow.Counts;
import dev.dataflow.Dataflow;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.JobContext;
import dev.dataflow.Reader;
import dev.dataflow.Rejection;
import dev.dataflow.Result;
import dev.dataflow.Row;
import dev.dataflow.RunContext;
import dev.dataflow.RunOptions;
import dev.dataflow.Writer;
import dev.dataflow.csv.Csv;
import dev.dataflow.file.FileSource;
import dev.dataflow.file.ReadOptions;
import dev.dataflow.format.Runs;
import dev.dataflow.jdbc.Jdbc;
import dev.dataflow.json.JsonLines;
import dev.dataflow.testing.RecordingJournal;
import dev.dataflow.testing.TestDatabase;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class ZoneTest {
    private static final ReadOptions DEFAULTS = ReadOptions.defaults();
    private static final ReadOptions BERLIN = DEFAULTS.withZone("Europe/Berlin");
    private static final ZoneId TOKYO = ZoneId.of("Asia/Tokyo");
    private static final String SUMMER = "2026-07-15 10:30";
    private static final LocalDateTime LOCAL = LocalDateTime.of(2026, 7, 15, 10, 30);
    private static final String IN_BERLIN = "2026-07-15T08:30:00Z";
    private static final String IN_TOKYO = "2026-07-15T01:30:00Z";

    private final List<String> written = new ArrayList<>();

    record Moment(Instant at) {}

    record Local(LocalDateTime at) {}

    record Zoned(ZonedDateTime at) {}

    record Nest(List<Instant> times, List<Moment> moments, Map<Instant, String> keyed) {}

    @Test
    void aFileGoesIntoATableInItsZone() throws IOException {
        try (TestDatabase database = TestDatabase.create(TestDatabase.Kind.POSTGRES)) {
            database.execute("CREATE TABLE t (at timestamptz)");
            Result result = DataflowBuilder.from(csv(BERLIN, SUMMER))
                    .writer(Jdbc.insert(database, "t"))
                    .build()
                    .run(inZone("Asia/Tokyo"));
            assertThat(database.value("SELECT (at AT TIME ZONE 'UTC')::text FROM t"))
                    .isEqualTo("2026-07-15 08:30:00");
            assertThat(result.notices()).isEmpty();
        }
    }

    @Test
    void aSkippedTimeIsRejectedAndARepeatedOneTakesItsFirstPass() {
        Result result = load(csv(
                        BERLIN,
                        "2026-03-29 02:30",
                        "2026-10-25 02:30",
                        "2026-01-15",
                        "2026-01-15 10:00+05:00",
                        "2026-03-29 02:30[Europe/Paris]"))
                .run();
        assertThat(written).containsExactly("2026-10-25T00:30:00Z", "2026-01-14T23:00:00Z", "2026-01-15T05:00:00Z");
        assertThat(result.rejections()).hasSize(2).allMatch(it -> it.reason().contains("whose clocks skip it"));
    }

    @Test
    void withoutAZoneItIsUtcWithANotice() {
        assertThat(load(csv(DEFAULTS, SUMMER)).run(inZone("Etc/UTC")).notices())
                .singleElement()
                .asString()
                .contains("'at'", "UTC", "zone");
        assertThat(written).containsExactly("2026-07-15T10:30:00Z");
    }

    @Test
    void aJobsZoneOrALocaleAsksForOneBeforeAnythingIsWritten() {
        assertThatThrownBy(() -> load(csv(DEFAULTS, IN_BERLIN, SUMMER)).run(inZone("Europe/Berlin")))
                .hasMessageContainingAll("'at'", "10:30", "the job's zone Europe/Berlin", "option zone");
        ReadOptions german = DEFAULTS.withLocale("de-DE");
        assertThatThrownBy(() -> load(Csv.read(source(IN_BERLIN, SUMMER), Moment.class, german))
                        .run())
                .hasMessageContainingAll("in.csv", "the locale de-DE");
        assertThatThrownBy(() ->
                        load(Csv.read(source(SUMMER), Local.class, german)).run())
                .hasMessageContaining("the locale de-DE");
        assertThat(written).isEmpty();
    }

    @Test
    void nobodyIsAskedUnlessALocalTimeMeetsATypeWithAnOffset() {
        RunOptions job = inZone("Europe/Berlin");
        assertThat(load(csv(DEFAULTS, IN_BERLIN)).run(job).notices()).isEmpty();
        assertThat(DataflowBuilder.from(csv(DEFAULTS, SUMMER))
                        .writer(new Typing(LocalDateTime.class, null))
                        .build()
                        .run(job)
                        .notices())
                .isEmpty();
        DataflowBuilder.from(csv(DEFAULTS, SUMMER))
                .step(row -> row.with("at", LOCAL.atZone(TOKYO)))
                .writer(new Typing(Instant.class, null))
                .build()
                .run(job);
        assertThat(written).containsExactly(IN_BERLIN, "2026-07-15T10:30:00", IN_TOKYO);
    }

    @Test
    void aWritersZoneServesWhereTheSourceHasNone() {
        DataflowBuilder.from(List.of(new Local(LOCAL), Map.of("at", LocalDate.of(2026, 7, 15))))
                .writer(new Typing(Instant.class, TOKYO))
                .run();
        DataflowBuilder.from(csv(BERLIN, SUMMER))
                .writer(new Typing(Instant.class, TOKYO))
                .run();
        assertThat(written).containsExactly(IN_TOKYO, "2026-07-14T15:00:00Z", IN_BERLIN);
    }

    @Test
    void itHoldsThroughStepsRecordsAndNestedValues() {
        DataflowBuilder.from(csv(BERLIN, SUMMER))
                .step(row -> Map.of("at", row.text("at")))
                .writer(new Typing(Instant.class, TOKYO))
                .run();
        load(Csv.read(source(SUMMER), Local.class, BERLIN)).run();
        assertThat(written).containsExactly(IN_BERLIN, IN_BERLIN);

        assertThat(Runs.read(Csv.read(source(SUMMER), Zoned.class, BERLIN)).items())
                .containsExactly(new Zoned(LOCAL.atZone(ZoneId.of("Europe/Berlin"))));
        String json = "{'times':['T'],'moments':[{'at':'T'}],'keyed':{'T':'x'}}"
                .replace("T", SUMMER)
                .replace('\'', '"');
        Instant at = Instant.parse(IN_BERLIN);
        assertThat(Runs.read(JsonLines.read(file("in.jsonl", json), Nest.class, BERLIN))
                        .items())
                .containsExactly(new Nest(List.of(at), List.of(new Moment(at)), Map.of(at, "x")));
    }

    @Test
    void aReplayKeepsToIt() {
        RecordingJournal journal = new RecordingJournal();
        Supplier<Dataflow> flow = () -> load(Csv.read(source("2026-03-29 02:30", SUMMER), Moment.class, BERLIN));
        Rejection skipped = flow.get()
                .run(RunOptions.defaults().withJournal(journal))
                .rejections()
                .get(0);

        flow.get()
                .replaying(List.of(skipped.withItem(skipped.item().replace("02:30", "03:30")))
                        .iterator())
                .run(RunOptions.defaults().withJournal(journal.forReplay()));
        assertThat(written).containsExactly(IN_BERLIN, "2026-03-29T01:30:00Z");
    }

    @Test
    void aJobThatBeganBeforeThereWasAZoneEndsInUtc() {
        RecordingJournal journal = new RecordingJournal();
        journal.checkpoints.add(
                new Checkpoint(Counts.ZERO, null, Checkpoint.START.recovery(), null, Map.of("date:at", "UNKNOWN en ")));

        Result result = load(csv(DEFAULTS, SUMMER)).run(inZone("Europe/Berlin").withJournal(journal.forReplay()));
        assertThat(written).containsExactly("2026-07-15T10:30:00Z");
        assertThat(result.notices()).hasSize(1);
    }

    @Test
    void aTimeWithAnOffsetIsMovedToTheZoneOfATypeWithout() {
        Runs<Local> run = Runs.read(
                Csv.read(source(IN_BERLIN, "2026-07-15T17:30+09:00", "2026-10-25T01:30Z"), Local.class, BERLIN));
        assertThat(run.items())
                .containsExactly(new Local(LOCAL), new Local(LOCAL), new Local(LocalDateTime.of(2026, 10, 25, 2, 30)));
        assertThat(run.result().notices()).singleElement().asString().contains("twice");
    }

    @Test
    void aTimeWithoutADateNeedsAFixedOffset() {
        DataflowBuilder.from(csv(DEFAULTS.withZone("+01:00"), "10:30"))
                .writer(new Typing(OffsetTime.class, null))
                .run();
        assertThat(written).containsExactly("10:30+01:00");
        assertThatThrownBy(() -> DataflowBuilder.from(csv(BERLIN, "10:30"))
                        .writer(new Typing(OffsetTime.class, null))
                        .run())
                .hasMessageContaining("has no date");
    }

    @Test
    void theJvmsZoneDoesNotMoveATimestamp() {
        TimeZone before = TimeZone.getDefault();
        TimeZone.setDefault(TimeZone.getTimeZone(TOKYO));
        try {
            Timestamp stamp = Timestamp.from(Instant.parse(IN_BERLIN));
            assertThat(Values.text(stamp)).isEqualTo(IN_BERLIN);
            assertThat(Values.converter(Instant.class, "c").convert(stamp)).hasToString(IN_BERLIN);
            assertThat(Values.converter(LocalDateTime.class, "c").convert(Timestamp.valueOf(LOCAL)))
                    .isEqualTo(LOCAL);
            DataflowBuilder.from(List.of(Map.of("at", stamp)))
                    .writer(new Typing(LocalDateTime.class, ZoneId.of("Europe/Berlin")))
                    .run();
            load(csv(DEFAULTS, SUMMER)).run();
            assertThat(written).containsExactly("2026-07-15T10:30:00", "2026-07-15T10:30:00Z");
        } finally {
            TimeZone.setDefault(before);
        }
    }

    /** Types the column as a table's writer does. */
    private final class Typing implements Writer<Object> {
        private final Class<?> type;
        private final ZoneId zone;
        private RunContext context;

        Typing(Class<?> type, ZoneId zone) {
            this.type = type;
            this.zone = zone;
        }

        @Override
        public void prepare(RunContext run) {
            context = run;
            run.header().ifPresent(header -> Values.converter(type, header, 0, run, zone));
        }

        @Override
        public void write(Object item) {
            Row row = new ToRow().apply(item);
            written.add(Values.text(
                    Values.converter(type, row.header(), 0, context, zone).convert(row.get(0))));
        }
    }

    private Dataflow load(Reader<?> reader) {
        return DataflowBuilder.from(reader)
                .writer(new Typing(Instant.class, null))
                .build();
    }

    private static RunOptions inZone(String zone) {
        return RunOptions.of(JobContext.standalone(LOCAL.atZone(ZoneId.of(zone))));
    }

    private static Reader<Row> csv(ReadOptions options, String... times) {
        return Csv.read(source(times), options);
    }

    private static FileSource source(String... times) {
        return file("in.csv", "at\n" + String.join("\n", times) + "\n");
    }

    private static FileSource file(String name, String text) {
        return FileSource.of(name, new ByteArrayInputStream(text.getBytes(UTF_8)));
    }
}
