package dev.dataflow.runtime.internal.schedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.dataflow.Dataflow;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.DataflowType;
import dev.dataflow.Default;
import dev.dataflow.JobContext;
import dev.dataflow.UsageException;
import dev.dataflow.Writers;
import dev.dataflow.job.Recurring;
import dev.dataflow.job.Schedule;
import dev.dataflow.job.Schedule.Missed;
import dev.dataflow.job.ScheduleRequest;
import dev.dataflow.job.Schedules;
import dev.dataflow.job.internal.DataflowTypes;
import dev.dataflow.runtime.ScheduleDeclaration;
import dev.dataflow.runtime.internal.database.StoreDatabase;
import dev.dataflow.runtime.internal.store.ScheduleStore;
import dev.dataflow.testing.AllDatabases;
import dev.dataflow.testing.TestDatabase;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;

@ParameterizedClass
@AllDatabases
class SchedulesTest {
    private static final Instant TEN = Instant.parse("2100-01-01T10:00:00Z");
    private static final ScheduleRequest HOURLY =
            ScheduleRequest.of("sync", "1 hour").withFirstRun(TEN).withZone(ZoneOffset.UTC);

    private static TestDatabase server;
    private static HikariDataSource pool;
    private static StoreDatabase database;

    @Parameter
    TestDatabase.Choice choice;

    private Node node;

    @Recurring(value = "every weekday at 06:30", zone = "Europe/Zurich", options = "{\"pages\": 5}")
    static class Sync implements DataflowType<Sync.Options> {
        record Options(@Default("1") int pages) {}

        @Override
        public Dataflow build(Options options, JobContext job) {
            return DataflowBuilder.from(List.of()).writer(Writers.discard()).build();
        }
    }

    static class Newer extends Sync {}

    /** One process of an application. */
    private record Node(Schedules schedules, ScheduledJobs jobs) {
        static Node of(List<DataflowType<?>> known, ScheduleDeclaration... declarations) {
            StoredSchedules schedules = new StoredSchedules(
                    database, DataflowTypes.of(known), List.of(declarations), CatchUpLimits.DEFAULT);
            return new Node(schedules, schedules.jobs());
        }

        static Node declaring(ScheduleDeclaration... declarations) {
            return of(List.of(new Sync()), declarations);
        }

        int tick(long minutesAfterTen) {
            return jobs.createDue(TEN.plus(Duration.ofMinutes(minutesAfterTen))).jobs();
        }
    }

    @BeforeParameterizedClassInvocation
    static void createDatabase(TestDatabase.Choice choice) {
        server = choice.create();
        pool = new HikariDataSource();
        pool.setJdbcUrl(server.url());
        database = StoreDatabase.of(pool);
        database.prepare();
    }

    @AfterParameterizedClassInvocation
    static void dropDatabase() throws Exception {
        if (server != null) {
            pool.close();
            server.close();
            server = null;
        }
    }

    @BeforeEach
    void start() {
        node = Node.declaring();
    }

    @AfterEach
    void empty() {
        change("DELETE FROM {job}");
        change("DELETE FROM {schedule}");
    }

    @Test
    void aScheduleKnowsWhetherItsZoneWasGiven() {
        long id = node.schedules.add(ScheduleRequest.of("sync", "1 hour")).id();
        boolean assumed = database.read(sql -> new ScheduleStore(sql).isZoneAssumed(id));
        node.schedules.update(id, HOURLY);
        boolean stillAssumed = database.read(sql -> new ScheduleStore(sql).isZoneAssumed(id));

        assertThat(List.of(assumed, stillAssumed)).containsExactly(true, false);
    }

    @Test
    void aScheduleIsStoredWithItsNextRuns() {
        Schedule added = node.schedules.add(HOURLY.withLabel("Hôtel").withOptions("{\"pages\": \"3\"}"));

        assertThat(node.schedules.list()).containsExactly(added);
        assertThat(added.label()).isEqualTo("Hôtel");
        assertThat(added.options()).isEqualTo("{\"pages\":3}");
        assertThat(added.nextRuns()).hasSize(5).startsWith(TEN, hour(11));
    }

    @Test
    void wrongRequestsAndPreviewsStoreNothing() {
        assertThatThrownBy(() -> node.schedules.add(HOURLY.withOptions("{\"page\": 3}")))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining("page");
        assertThatThrownBy(() -> node.schedules.add(HOURLY.withFrequency("now")))
                .isInstanceOf(UsageException.class);
        assertThatThrownBy(() -> node.schedules.get(999_999)).hasMessageContaining("no schedule 999999");
        assertThat(node.schedules.preview(HOURLY).nextRun()).isEqualTo(TEN);
        assertThat(node.schedules.list()).isEmpty();
    }

    @Test
    void missedSlotsGiveOneJobWhoseSpanCoversThem() {
        long id = node.schedules.add(HOURLY).id();

        assertThat(node.tick(-1)).isZero();
        assertThat(node.tick(0)).isEqualTo(1);
        endJobs();
        assertThat(node.tick(200)).isEqualTo(1);

        assertThat(instants("SELECT scheduled_for FROM {job} ORDER BY id")).containsExactly(TEN, hour(13));
        assertThat(instants("SELECT previous_slot FROM {job} ORDER BY id")).containsExactly(null, TEN);
        Schedule schedule = node.schedules.get(id);
        assertThat(schedule.nextRun()).isEqualTo(hour(14));
        assertThat(schedule.lastRun()).isEqualTo(hour(13));
        assertThat(schedule.skipped()).isEqualTo(2);
    }

    @Test
    void allMissedSlotsRunOneAfterAnotherAndSkippedOnesNever() {
        node.schedules.add(HOURLY.withMissed(Missed.ALL));
        long skipping = node.schedules.add(HOURLY.withMissed(Missed.SKIP)).id();

        while (node.tick(200) == 1) {
            assertThat(node.tick(200)).as("while its job is pending").isZero();
            endJobs();
        }

        assertThat(instants("SELECT scheduled_for FROM {job} ORDER BY id"))
                .containsExactly(TEN, hour(11), hour(12), hour(13));
        assertThat(node.schedules.get(skipping).skipped()).isEqualTo(4);
        assertThat(node.schedules.get(skipping).nextRun()).isEqualTo(hour(14));
    }

    @Test
    void aPausedScheduleFollowsItsPolicyWhenResumed() {
        long id = node.schedules.add(HOURLY.withEnabled(false)).id();

        assertThat(node.tick(200)).isZero();
        node.schedules.setEnabled(id, true);

        assertThat(node.tick(200)).isEqualTo(1);
    }

    @Test
    void aScheduleWhoseTypeIsGoneIsReportedAndKeepsItsSlot() {
        Node newer = Node.of(List.of(new Sync(), new Newer()));
        long id = newer.schedules
                .add(ScheduleRequest.of("newer", "1 day").withFirstRun(TEN))
                .id();
        node.schedules.add(HOURLY);

        var created = node.jobs.createDue(TEN);

        assertThat(created.jobs()).isEqualTo(1);
        assertThat(created.broken()).singleElement().asString().contains("Schedule " + id, "'newer'");
        assertThat(newer.tick(0)).isEqualTo(1);
        assertThat(node.schedules.setEnabled(id, false).enabled()).isFalse();
    }

    @Test
    void aZoneThatIsUnknownHereStopsOnlyItsOwnSchedule() {
        long id = node.schedules.add(HOURLY).id();
        change("UPDATE {schedule} SET zone = 'Mars/Gale'");
        node.schedules.add(HOURLY);

        var created = node.jobs.createDue(TEN);

        assertThat(created.jobs()).isEqualTo(1);
        assertThat(created.broken()).singleElement().asString().contains("Schedule " + id, "'Mars/Gale'");
        assertThat(node.schedules.list()).hasSize(2);
        node.schedules.update(id, ScheduleRequest.changes().withZone(ZoneId.of("UTC")));
        assertThat(node.tick(0)).isEqualTo(1);
    }

    @Test
    void aNewFrequencyKeepsThePhaseAndRepeatsNoSlot() {
        long id = node.schedules.add(HOURLY).id();
        node.tick(60);

        Schedule changed = node.schedules.update(id, ScheduleRequest.changes().withFrequency("30 minutes"));

        assertThat(changed.nextRuns()).startsWith(hour(11).plusSeconds(1_800), hour(12));
    }

    @Test
    void runningNowLeavesTheSlotsAndWaitsForTheLastJob() {
        long id = node.schedules.add(HOURLY).id();

        node.schedules.runNow(id);

        assertThatThrownBy(() -> node.schedules.runNow(id)).hasMessageContaining("pending or running");
        assertThat(node.schedules.remove(id).nextRun()).isEqualTo(TEN);
        assertThat(node.schedules.list()).isEmpty();
        assertThat(instants("SELECT scheduled_for FROM {job}")).containsExactly((Instant) null);
    }

    @Test
    void aDeclarationIsFollowedWithoutUndoingAPause() {
        ScheduleDeclaration first = ScheduleDeclaration.on(new Sync()).get(0);
        Schedule stored = Node.declaring(first).schedules.list().get(0);
        Node.declaring(first).schedules.setEnabled(stored.id(), false);

        Node next =
                Node.declaring(new ScheduleDeclaration(first.name(), HOURLY, ScheduleDeclaration.Start.AT_FIRST_SLOT));

        assertThat(stored.zone()).isEqualTo(ZoneId.of("Europe/Zurich"));
        assertThat(next.schedules.list()).singleElement().satisfies(schedule -> {
            assertThat(schedule.id()).isEqualTo(stored.id());
            assertThat(schedule.enabled()).isFalse();
            assertThat(schedule.options()).isEqualTo("{}");
            assertThat(schedule.nextRun()).isEqualTo(TEN);
        });
        assertThatThrownBy(() -> next.schedules.remove(stored.id())).hasMessageContaining("declared");
        assertThatThrownBy(() -> next.schedules.update(
                        stored.id(), ScheduleRequest.changes().withLabel("x")))
                .hasMessageContaining("declared");
    }

    @Test
    void onlyAVersionThatDeclaresAScheduleRunsIt() {
        Node declaring =
                Node.declaring(new ScheduleDeclaration("hourly", HOURLY, ScheduleDeclaration.Start.AT_FIRST_SLOT));
        long id = declaring.schedules.list().get(0).id();

        assertThat(node.tick(0)).isZero();
        assertThat(node.schedules.get(id).label()).endsWith("(no longer declared)");
        assertThat(declaring.tick(0)).isEqualTo(1);
    }

    @Test
    void aScheduleThatStartsWithWorkersGetsOneJobForSeveral() {
        var daily = new ScheduleDeclaration(
                "daily", ScheduleRequest.of("sync", "1 day"), ScheduleDeclaration.Start.WITH_EACH_WORKER);

        assertThat(Node.declaring(daily).jobs.createDue(database.now()).jobs()).isZero();
        Node.declaring(daily).jobs.workerStarted();
        Node.declaring(daily).jobs.workerStarted();

        assertThat(instants("SELECT created_at FROM {job}")).hasSize(1);
    }

    @Test
    void nodesReleasedTogetherGiveEachSlotOneJob() throws Exception {
        int schedules = 40;
        int rounds = 25;
        for (int i = 0; i < schedules; i++) {
            node.schedules.add(HOURLY);
        }
        CyclicBarrier together = new CyclicBarrier(4, SchedulesTest::endJobs);
        Callable<Integer> scheduler = () -> {
            int created = 0;
            for (int round = 0; round < rounds; round++) {
                together.await(60, TimeUnit.SECONDS);
                created += node.tick(60L * round);
            }
            return created;
        };
        ExecutorService threads = Executors.newFixedThreadPool(4);
        List<Future<Integer>> results = new ArrayList<>(threads.invokeAll(Collections.nCopies(4, scheduler)));
        threads.shutdown();

        int created = 0;
        for (Future<Integer> result : results) {
            created += result.get();
        }
        assertThat(created).isEqualTo(schedules * rounds);
        assertThat(instants("SELECT scheduled_for FROM {job}")).hasSize(schedules * rounds);
    }

    private static void endJobs() {
        change("UPDATE {job} SET status = 'COMPLETED', ended_at = 1 WHERE ended_at IS NULL");
    }

    private static void change(String statement) {
        database.change(sql -> sql.update(statement));
    }

    private static List<Instant> instants(String query) {
        return database.read(sql -> sql.list(query, row -> row.instantOrNull()));
    }

    private static Instant hour(int hour) {
        return TEN.plus(Duration.ofHours(hour - 10L));
    }
}
