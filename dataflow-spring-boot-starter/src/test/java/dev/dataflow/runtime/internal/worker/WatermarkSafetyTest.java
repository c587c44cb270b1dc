package dev.dataflow.runtime.internal.worker;

import static dev.dataflow.testing.TestTypes.type;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.Dataflow;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.DataflowException;
import dev.dataflow.DataflowType;
import dev.dataflow.JobContext;
import dev.dataflow.Partition;
import dev.dataflow.Row;
import dev.dataflow.Writers;
import dev.dataflow.handler.Handler;
import dev.dataflow.handler.HandlerType;
import dev.dataflow.handler.Setting;
import dev.dataflow.http.Http;
import dev.dataflow.jdbc.Jdbc;
import dev.dataflow.job.Job;
import dev.dataflow.job.JobRequest;
import dev.dataflow.job.Watermarks;
import dev.dataflow.pipeline.internal.Pipelines;
import dev.dataflow.runtime.JobRuntime;
import dev.dataflow.testing.Reply;
import dev.dataflow.testing.TestDatabase;
import dev.dataflow.testing.TestServer;
import dev.dataflow.testing.TestTypes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.support.DefaultListableBeanFactory;
import org.springframework.mock.env.MockEnvironment;

/** No watermark passes a change that its job may not have seen. */
@Timeout(60)
class WatermarkSafetyTest {
    private static final JobRequest SYNC = JobRequest.of("sync");
    private static final Watermarks.Key KEY = Watermarks.Key.ofType("sync");
    private static final String SERVER_DATE = "Sun, 31 Jan 2021 10:00:00 GMT";
    private static final Instant SERVER_TIME = Instant.parse("2021-01-31T10:00:00Z");

    @TempDir
    Path folder;

    private final List<AutoCloseable> opened = new ArrayList<>();
    private final TestDatabase store = closedLater(TestDatabase.create(TestDatabase.Kind.SQLITE));

    /** The run fails, once, at the item that brings this to zero. */
    private final AtomicInteger untilBreak = new AtomicInteger(-1);

    private JobRuntime runtime;

    private <T extends AutoCloseable> T closedLater(T resource) {
        opened.add(0, resource);
        return resource;
    }

    @AfterEach
    void close() throws Exception {
        for (AutoCloseable resource : opened) {
            resource.close();
        }
    }

    private <T> DataflowBuilder<T> breakable(DataflowBuilder<T> flow) {
        return flow.batchSize(2).step(item -> {
            if (untilBreak.decrementAndGet() == 0) {
                throw new DataflowException("down");
            }
            return item;
        });
    }

    private void start(DataflowType<?> type) {
        runtime = closedLater(JobRuntime.on(store).types(type).build());
    }

    /** A pipeline of this source, which is named rows. The connection that it may name is called source. */
    private void pipeline(String watermark, String handler, TestDatabase source) throws IOException {
        Path file = Files.writeString(folder.resolve("sync.yaml"), """
                watermark: %s
                handlers:
                  rows: %s
                  breaks: {type: breakable}
                """.formatted(watermark, handler));
        HandlerType breakable = new HandlerType() {
            @Override
            public String name() {
                return "breakable";
            }

            @Override
            public Handler configure(Setting settings, boolean first) {
                return new Handler.Steps((flow, name, job) -> breakable(flow));
            }
        };
        List<String> locations = List.of(file.toString());
        DefaultListableBeanFactory beans = new DefaultListableBeanFactory();
        beans.registerSingleton("source", source);
        beans.registerSingleton(
                "pipelines", new Pipelines(locations, new MockEnvironment(), beans, List.of(breakable)));
        Pipelines.register(locations, beans, beans);
        start(beans.getBean(DataflowType.class));
    }

    private TestServer api(String watermark, Function<TestServer.Call, Reply> script) throws IOException {
        TestServer server = closedLater(TestServer.start(script));
        pipeline(watermark, """
                {type: http, http: {url: "%s", query_params: {since: "{{ watermark }}"}, pagination: {type: cursor, param: at, path: next}}}\
                """.formatted(server.url("/")), store);
        return server;
    }

    private static Reply page(String field, String next, Object... values) {
        return Reply.json("{\"results\":[%s],\"next\":%s}"
                .formatted(
                        List.of(values).stream()
                                .map(value -> "{\"%s\":%s}".formatted(field, value))
                                .collect(Collectors.joining(",")),
                        next == null ? null : "\"" + next + "\""));
    }

    private Job sync() {
        Job job = runtime.jobs().execute(SYNC);
        assertThat(job.error()).isNull();
        return job;
    }

    /** Runs a job that breaks at its seventh item, and resumes it after the source has changed. */
    private Job syncWithBreak(String... changes) {
        untilBreak.set(7);
        Job failed = runtime.jobs().execute(SYNC);
        assertThat(failed.error()).contains("down");
        store.execute(changes);
        runtime.jobs().retry(failed.id());
        runtime.jobs().runPending();
        Job job = runtime.jobs().get(failed.id());
        assertThat(job.status()).isEqualTo(Job.Status.COMPLETED);
        return job;
    }

    private String left() {
        return runtime.watermarks().list(KEY).get(0).value();
    }

    private void versions() {
        store.execute("CREATE TABLE items (id INTEGER PRIMARY KEY, version INTEGER NOT NULL)");
        store.execute(IntStream.rangeClosed(1, 10)
                .mapToObj(id -> "INSERT INTO items VALUES (%1$d, %1$d)".formatted(id))
                .toArray(String[]::new));
    }

    @Test
    void aChangeBehindThePagesThatWereReadIsAskedForByTheNextJob() throws IOException {
        TestServer server = api(
                "{start: 2020-01-01T00:00:00Z, next: '{{ rows.at }}', overlap: 1s}",
                call -> call.query("at") == null
                        ? page("at", "b", "\"2021-01-30T00:00:00Z\"").header("Date", SERVER_DATE)
                        : page("at", null, "\"2021-01-31T10:00:04Z\"").header("Date", "Sun, 31 Jan 2021 10:00:05 GMT"));

        Job first = sync();
        sync();

        assertThat(Instant.parse(server.calls().get(2).query("since")))
                .isBetween(SERVER_TIME.minusSeconds(60), SERVER_TIME.minusSeconds(2));
        assertThat(first.notices()).singleElement().asString().contains("not 2021-01-31T10:00:04Z", "source's clock");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            updated_at | 3218832000                      | 161208\\d{4}
            modified   | 3218832000000                   | 161208\\d{7}
            at         | "2072-01-01 00:00:00.000+02:00" | 2021-01-31 11:59:\\d\\d.\\d{3}\\+02:00
            at         | "Fri, 01 Jan 2072 10:30:00 GMT" | Sun, 31 Jan 2021 09:59:\\d\\d GMT
            at         | "2072-01-01"                    | 2021-01-30
            id         | 3218832000                      | 3218832000
            version    | 3218832000                      | 3218832000
            """)
    void aTimeInTheFutureIsCappedInItsOwnSpelling(String field, String value, String expected) throws IOException {
        api(
                "{start: 0, next: '{{ rows.%s }}'}".formatted(field),
                call -> page(field, null, value).header("Date", SERVER_DATE));

        sync();

        assertThat(left()).matches(expected);
    }

    @ParameterizedTest
    @CsvSource({"POSTGRES, timestamp", "MARIADB, datetime", "MYSQL, datetime(6)", "SQLITE, text", "H2, timestamp"})
    void aLocalTimeIsCappedAtTheDatabasesAndTakesAnOverlap(String server, String type) throws IOException {
        TestDatabase source = closedLater(
                server.equals("MYSQL")
                        ? TestDatabase.create(TestDatabase.Server.MYSQL)
                        : TestDatabase.create(TestDatabase.Kind.valueOf(server)));
        String now = server.equals("SQLITE") ? "CURRENT_TIMESTAMP" : "LOCALTIMESTAMP";
        if (server.equals("POSTGRES")) {
            source.execute("ALTER DATABASE %s SET timezone = 'Pacific/Honolulu'".formatted(source.name()));
            now = "now() AT TIME ZONE 'Pacific/Honolulu'";
        }
        source.execute(
                "CREATE TABLE items (id INTEGER PRIMARY KEY, changed %s)".formatted(type),
                "INSERT INTO items VALUES (1, '2021-01-01 00:00:00'), (2, '2021-01-02 00:00:00'), (3, '2072-01-01 00:00:00')");
        pipeline(
                "{start: '2020-01-01 00:00:00', next: '{{ rows.changed }}', overlap: 1s}",
                "{type: jdbc, jdbc: {connection: source, query: 'SELECT id, changed AS \"changed\" FROM items WHERE changed > {{ watermark }}'}}",
                source);

        assertThat(sync().notices()).singleElement().asString().contains("not 2072-01-01");
        source.execute("UPDATE items SET changed = %s WHERE id = 1".formatted(now));

        assertThat(sync().counts().read()).as("the change and the row of 2072").isEqualTo(2);
        assertThat(sync().counts().read()).isPositive();
    }

    @ParameterizedTest
    @CsvSource({"POSTGRES, timestamp", "SQLITE, text"})
    void theReadersZoneGoesBeforeTheDatabases(TestDatabase.Kind kind, String type) throws IOException {
        TestDatabase source = closedLater(TestDatabase.create(kind));
        source.execute(
                "CREATE TABLE items (changed %s)".formatted(type), "INSERT INTO items VALUES ('2072-01-01 00:00:00')");
        pipeline(
                "{start: '2020-01-01 00:00:00', next: '{{ rows.changed }}'}",
                "{type: jdbc, jdbc: {connection: source, table: items, zone: Pacific/Honolulu}}",
                source);

        sync();

        LocalDateTime there = LocalDateTime.now(ZoneOffset.ofHours(-10));
        assertThat(LocalDateTime.parse(left().replace(' ', 'T'))).isBetween(there.minusMinutes(5), there);
    }

    @Test
    void httpDatesGoByTheCalendar() throws IOException {
        api(
                "{start: 2020-01-01T00:00:00Z, next: '{{ rows.at }}'}",
                call -> page("at", null, "\"Wed, 06 Jan 2021 10:00:00 GMT\"", "\"Fri, 08 Jan 2021 10:00:00 GMT\""));

        sync();

        assertThat(left()).isEqualTo("Fri, 08 Jan 2021 10:00:00 GMT");
    }

    @ParameterizedTest
    @CsvSource({"1, 0", "4, 1"})
    void countedPagesThatShiftedLeaveNoWatermark(int lastId, int watermarks) throws IOException {
        List<String> pages =
                List.of("[{\"id\":1,\"v\":1},{\"id\":2,\"v\":2}]", "[{\"id\":%d,\"v\":9}]".formatted(lastId), "[]");
        TestServer server = closedLater(TestServer.start(call -> Reply.json(pages.get(call.number() - 1))));
        pipeline(
                "{start: 0, next: '{{ rows.v }}', ordered: true}",
                "{type: http, http: {url: '%s', pagination: {type: page, param: page}}}".formatted(server.url("/")),
                store);

        assertThat(sync().notices()).hasSize(watermarks == 0 ? 2 : 0);
        assertThat(runtime.watermarks().list(KEY)).hasSize(watermarks);
    }

    @Test
    void aLookUpThatFindsNothingSaysThatTheWatermarkPassesItsItem() throws IOException {
        versions();
        pipeline(
                "{start: 0, next: '{{ rows.version }}'}",
                "{type: jdbc, jdbc: {table: items}}\n  next: {type: jdbc, jdbc: {query: 'SELECT id FROM items WHERE id = {{ rows.id }} + 1'}}",
                store);

        assertThat(sync().notices()).singleElement().asString().contains("'next' found no row", "state:set");
    }

    @Test
    void aTimeThatAnEarlierJobLeftInTheFutureIsNotReadButOneSetByHandStays() throws IOException {
        TestServer server = api(
                "{start: 2020-01-01T00:00:00Z, next: '{{ rows.at }}'}",
                call -> call.number() == 2
                        ? page("at", null)
                        : page("at", null, "\"%d-01-01T00:00:00Z\"".formatted(call.number() == 1 ? 2021 : 2073)));
        Job first = sync();
        store.execute("UPDATE dataflow_state SET watermark = '2072-01-01T00:00:00Z'");

        assertThat(sync().notices()).singleElement().asString().contains("lay in the future");
        assertThat(server.calls().get(1).query("since")).isEqualTo(left());
        assertThat(Instant.parse(left())).isBetween(first.startedAt().minusSeconds(2), first.startedAt());

        runtime.watermarks().set(KEY, "2072-01-01T00:00:00Z");
        sync();
        sync();
        assertThat(server.calls().get(3).query("since")).isEqualTo(left()).isEqualTo("2072-01-01T00:00:00Z");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 3600})
    void aBoundStaysUnlessTheSourcesClockIsBehindIt(int behind) {
        TestServer server = closedLater(TestServer.start(call -> Reply.json("[1]")
                .header(
                        "Date",
                        DateTimeFormatter.RFC_1123_DATE_TIME.format(
                                Instant.now().minusSeconds(behind).atOffset(ZoneOffset.UTC)))));
        start(type("sync", job -> {
            job.watermark().set(job.slot().toInstant());
            return DataflowBuilder.from(Http.read(server.url("/")))
                    .writer(Writers.discard())
                    .build();
        }));

        Job job = sync();

        if (behind == 0) {
            assertThat(left()).isEqualTo(job.createdAt().toString());
            assertThat(job.notices()).isEmpty();
        } else {
            assertThat(Instant.parse(left())).isBefore(job.startedAt().minusSeconds(3590));
        }
    }

    @ParameterizedTest
    @CsvSource({"id, true", "version, false"})
    void aResumedPipelineRaisesANumberOnlyIfItReadsInThatOrder(String order, boolean held) throws IOException {
        versions();
        pipeline(
                "{start: 0, next: '{{ rows.version }}'}",
                "{type: jdbc, jdbc: {query: 'SELECT * FROM items WHERE version > {{ watermark }}', order_by: %s}}"
                        .formatted(order),
                store);

        assertHeld(held);
    }

    @ParameterizedTest
    @CsvSource({"id, true", "version, false"})
    void soDoesAResumedJobInJava(String order, boolean held) {
        versions();
        start(type("sync", job -> {
            AtomicLong highest =
                    new AtomicLong(Long.parseLong(job.watermark().get().orElse("0")));
            return breakable(DataflowBuilder.from(Jdbc.read(job.dataSource(), "items")
                            .where("version > ?", highest.get())
                            .orderedBy(order)))
                    .writer(Writers.<Row>idempotent(row -> job.watermark()
                            .set("" + highest.accumulateAndGet(Long.parseLong(row.text("version")), Math::max))))
                    .build();
        }));

        assertHeld(held);
    }

    /** Every row comes in the order of its version, and the last even has it as its id. */
    private void assertHeld(boolean held) {
        Job job = syncWithBreak("UPDATE items SET version = 11 WHERE id = 1", "INSERT INTO items VALUES (12, 12)");

        assertThat(Integer.parseInt(left())).isBetween(held ? 1 : 12, held ? 7 : 12);
        assertThat(job.notices()).hasSize(held ? 1 : 0);
        assertThat(sync().notices()).isEmpty();
        assertThat(left()).isEqualTo("12");
    }

    @ParameterizedTest
    @CsvSource({"1 2 3 4 5 6 7 8 9, 9, 9", "1 2 3 4 5 6 7 9 8, 1, 7"})
    void aFileIsTakenToBeInTheOrderThatItShows(String numbers, int least, int most) throws IOException {
        Path file = Files.writeString(folder.resolve("rows.csv"), "n\n" + numbers.replace(' ', '\n') + "\n");
        pipeline("{start: 0, next: '{{ rows.n }}'}", "{type: file, file: {path: '%s'}}".formatted(file), store);

        syncWithBreak("SELECT 1");

        assertThat(Integer.parseInt(left())).isBetween(least, most);
    }

    @Test
    void pagesInAnotherOrderLeaveOnlyWhatTheFirstOfThemOrAnEarlierJobSaw() throws IOException {
        api(
                "{start: 0, next: '{{ rows.v }}'}",
                call -> call.query("at") == null ? page("v", "b", 2, 1) : page("v", null, 8 + call.number() / 2));

        assertThat(sync().notices()).singleElement().asString().contains("at 2, not 9");
        sync();

        assertThat(left()).isEqualTo("9");
    }

    @ParameterizedTest
    @CsvSource({"'', 3, 1", "', ordered: true', 3, 0", "', ordered: false', 2, 1"})
    void pagesThatSeemInOrderAreSaidToBeTakenSo(String declared, String expected, int notices) throws IOException {
        api(
                "{start: 0, next: '{{ rows.v }}'%s}".formatted(declared),
                call -> call.query("at") == null ? page("v", "b", 1, 2) : page("v", null, 3));

        assertThat(sync().notices()).hasSize(notices);
        assertThat(left()).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"5, 9, 5", "2020-01-01 00:00:00, 2072-01-01 00:00:00, 2021-01-3.*"})
    void aFinalActionPassesNothingThatThePartitionsMayHaveMissed(String bound, String last, String expected) {
        TestServer server = closedLater(TestServer.replying(Reply.json("[1]").header("Date", SERVER_DATE)));
        start(new DataflowType<DataflowType.NoOptions>() {
            @Override
            public String name() {
                return "sync";
            }

            @Override
            public List<Partition> partitions(NoOptions options, JobContext job) {
                job.watermark().set(bound);
                return List.of(new Partition("a", "a"), new Partition("b", "b"));
            }

            @Override
            public Dataflow build(NoOptions options, JobContext job) {
                String query = "/?%s=%d"
                        .formatted(
                                job.partition().orElseThrow().value(),
                                job.watermark().get().stream().count());
                return DataflowBuilder.from(Http.read(server.url(query)))
                        .writer(Writers.discard())
                        .build();
            }

            @Override
            public Optional<FinalAction> finalAction(NoOptions options, JobContext job) {
                return Optional.of(total -> job.watermark().set(last));
            }
        });

        sync();

        assertThat(left()).matches(expected);
    }

    @Test
    void aResumedJobLeavesNoTimeLaterThanItsFirstStart() {
        start(type(
                "sync",
                job -> breakable(TestTypes.numbers(10))
                        .writer(Writers.idempotent(
                                n -> job.watermark().set(Instant.now().plusSeconds(60))))
                        .build()));

        Job job = syncWithBreak("SELECT 1");

        assertThat(Instant.parse(left())).isBetween(job.startedAt().minusSeconds(2), job.startedAt());
    }

    @Test
    void norALocalTimeOfUnknownZoneLaterThanItsFirstAttemptSaw() {
        start(type(
                "sync",
                job -> breakable(TestTypes.numbers(10))
                        .writer(Writers.<Integer>idempotent(
                                n -> job.watermark().set("2021-01-01 10:00:%02d".formatted(n))))
                        .build()));

        syncWithBreak("SELECT 1");

        assertThat(left()).isBetween("2021-01-01 10:00:01", "2021-01-01 10:00:06");
    }

    @Test
    void anOverlapInJavaTakesLocalTimesAndDates() {
        List<Object> seen = new CopyOnWriteArrayList<>();
        start(TestTypes.task("sync", job -> {
            seen.add(job.watermark().sinceLocal(Duration.ofHours(1)).orElseThrow());
            seen.add(job.watermark().since(Duration.ofHours(1)).orElseThrow());
        }));
        runtime.watermarks().set(KEY, "2021-01-31");

        sync();

        LocalDateTime expected = LocalDate.of(2021, 1, 30).atTime(23, 0);
        assertThat(seen.get(0)).isEqualTo(expected);
        assertThat((Instant) seen.get(1))
                .isBetween(expected.toInstant(ZoneOffset.ofHours(14)), expected.toInstant(ZoneOffset.UTC));
    }

    @Test
    void aSecondOrderIsRefusedRatherThanForgotten() {
        assertThatThrownBy(() -> Jdbc.read(store, "items").orderedBy("version").orderedBy("id"))
                .hasMessageContaining("ordered by version already");
    }
}
