package dev.dataflow.runtime.internal.worker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.dataflow.Counts;
import dev.dataflow.Dataflow;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.DataflowType;
import dev.dataflow.Default;
import dev.dataflow.JobContext;
import dev.dataflow.JobPolicy;
import dev.dataflow.Row;
import dev.dataflow.RowChange;
import dev.dataflow.RowCounts;
import dev.dataflow.UsageException;
import dev.dataflow.csv.Csv;
import dev.dataflow.jdbc.Guard;
import dev.dataflow.jdbc.Jdbc;
import dev.dataflow.jdbc.JdbcWriter;
import dev.dataflow.job.Job;
import dev.dataflow.job.JobActivity;
import dev.dataflow.job.JobQuery;
import dev.dataflow.job.JobRequest;
import dev.dataflow.job.Jobs;
import dev.dataflow.job.RunSummary;
import dev.dataflow.job.Watermarks;
import dev.dataflow.job.internal.PlainJson;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Jobs that are held, approved, cancelled, undone and purged. */
class HeldJobsTest extends OnEachDatabase {
    private static final String FULL = "A1 B2 C3 D4";
    private static final String HALF = "A100 B2";

    private final List<Long> finished = new CopyOnWriteArrayList<>();
    private Node node;
    private Jobs jobs;

    @TempDir
    Path folder;

    /** Syncs a file, and is held if more than one row would go. */
    final class Prices implements DataflowType<Prices.Options> {
        record Options(Path from, @Default("false") boolean incremental, Optional<Path> copy) {}

        @Override
        public Dataflow build(Options options, JobContext job) {
            JdbcWriter writer = Jdbc.sync(job.dataSource(), "prices", "sku").holdingIf(Guard.removesRows(1));
            if (options.incremental()) {
                job.watermark().set(job.watermark().get().orElse("") + "x");
                writer = Jdbc.upsert(job.dataSource(), "prices", "sku").holdingIf(Guard.changesRows(0));
            }
            DataflowBuilder<Row> builder = DataflowBuilder.from(Csv.read(options.from()))
                    .step(row -> row.text("sku").equals("!") ? stall() : row)
                    .writer(writer)
                    .batchSize(1);
            return options.copy()
                    .map(copy -> builder.writer(Csv.write(copy)))
                    .orElse(builder)
                    .build();
        }

        private Row stall() throws InterruptedException {
            new CountDownLatch(1).await();
            throw new AssertionError();
        }

        @Override
        public Optional<FinalAction> finalAction(Options options, JobContext job) {
            return Optional.of(total -> finished.add(job.id()));
        }

        @Override
        public JobPolicy policy() {
            return JobPolicy.defaults().withConcurrency(1).withRetries(2, Duration.ofMillis(1));
        }
    }

    @BeforeEach
    void loadTheFullFile() throws IOException {
        database.execute("CREATE TABLE prices (sku VARCHAR(5) NOT NULL PRIMARY KEY, price INTEGER)");
        node = node(new Prices());
        jobs = node.jobs;
        assertThat(run(FULL).rows()).isEqualTo(new RowCounts(4, 0, 0, 0));
        node.events.clear();
        finished.clear();
    }

    @Test
    void aHeldJobWritesNothingUntilItIsApprovedAndCanThenBeUndone() throws IOException {
        long id = jobs.add(request(HALF + " Ebad"));
        long after =
                jobs.add(JobRequest.of("prices", "{\"from\": \"none.csv\"}").withAfter(id));
        assertThat(jobs.runPending()).isEqualTo(new RunSummary(0, 0, 0, 0, 1));
        Job held = jobs.get(id);
        assertThat(held.status()).isEqualTo(Job.Status.HELD);
        assertThat(held.error()).contains("remove 2");
        assertThat(held.counts()).isEqualTo(new Counts(3, 0, 0, 2, 1));
        assertThat(held.rows()).isEqualTo(new RowCounts(0, 1, 1, 2));
        assertThat(jobs.cancel(after).startedAt()).isNull();
        assertThat(node.events).map(event -> event.getClass().getSimpleName()).containsExactly("Started", "Held");
        assertThat(jobs.list(JobQuery.newest().withStatus(Job.Status.HELD))).containsExactly(held);
        assertThat(jobs.list(JobQuery.newest().withStatus(Job.Status.FAILED))).isEmpty();
        JobActivity.Overview overview = jobs.activity().overview(List.of(), Duration.ofDays(1));
        assertThat(overview.held()).containsExactly(held);
        assertThat(overview.failed()).isEmpty();
        assertThat(jobs.activity().runsBefore(jobs.get(after)).get(0).status()).isEqualTo(Job.Status.HELD);
        for (LongFunction<Job> refused : List.<LongFunction<Job>>of(jobs::retry, jobs::replay, jobs::undo)) {
            assertThatThrownBy(() -> refused.apply(id))
                    .isInstanceOf(UsageException.class)
                    .hasMessageContaining("is held");
        }
        assertThat(table()).isEqualTo(FULL);
        assertThat(finished).isEmpty();

        Files.delete(folder.resolve("prices.csv"));
        assertThat(changes(id)).isEqualTo("REMOVE C, REMOVE D, UPDATE A");
        Job approved = jobs.approve(id);
        assertThat(approved.status()).isEqualTo(Job.Status.COMPLETED);
        assertThat(approved.counts()).isEqualTo(new Counts(3, 0, 2, 0, 1));
        assertThat(table()).isEqualTo(HALF);
        assertThat(jobs.rowHistory("prices", Map.of("sku", "A")))
                .map(RowChange::jobId)
                .containsExactly(id, 1L);

        Job dry = jobs.undoDryRun(id);
        assertThat(changes(dry.id())).isEqualTo("INSERT C, INSERT D, UPDATE A");
        assertThat(dry.preview()).isEmpty();
        assertThat(table()).isEqualTo(HALF);
        long undo = jobs.addUndo(id);
        assertThat(jobs.runPending().completed()).isOne();
        assertThat(jobs.get(undo))
                .extracting(Job::type, Job::undoOf, Job::rows)
                .containsExactly("undo:prices", id, new RowCounts(2, 1, 0, 0));
        assertThat(changes(undo)).isEqualTo(changes(dry.id()));
        assertThat(table()).isEqualTo(FULL);

        database.execute("UPDATE prices SET price = 7 WHERE sku = 'A'");
        Job redo = jobs.undo(undo);
        assertThat(redo.counts().rejected()).isOne();
        assertThat(table()).isEqualTo("A7 B2");
        assertThatThrownBy(() -> jobs.replay(redo.id())).hasMessageContaining("is an undo");
        assertThat(finished).containsExactly(id);
        assertThat(workTables()).isEmpty();
    }

    @Test
    void approvalCoversOnlyWhatWasShownAndANewerJobCancelsIt() throws IOException {
        long id = run(HALF).id();
        database.execute("UPDATE prices SET price = 9 WHERE sku = 'B'");
        assertThat(jobs.approve(id).status()).isEqualTo(Job.Status.HELD);
        assertThat(changes(id)).contains("UPDATE B");

        Job newer = run(FULL);
        assertThat(jobs.get(id)).extracting(Job::status, Job::rows).containsExactly(Job.Status.CANCELLED, null);
        assertThatThrownBy(() -> jobs.approve(id)).hasMessageContaining("Job %d has newer rows", newer.id());
        assertThat(table()).isEqualTo(FULL);
        assertThat(workTables()).isEmpty();
    }

    @Test
    void ofThoseWhoDecideAtOnceOneWins() throws IOException {
        long id = run(HALF).id();
        Stream.<LongFunction<Job>>of(jobs::approve, node(new Prices()).jobs::approve, jobs::cancel)
                .map(decision -> inBackground(() -> catchThrowable(() -> decision.apply(id))))
                .toList()
                .forEach(thrown -> assertThat(Optional.ofNullable(thrown.join()).stream())
                        .allMatch(UsageException.class::isInstance));

        Job job = jobs.get(id);
        assertThat(job.attempt()).isLessThanOrEqualTo(2);
        assertThat(job.status() + " " + table()).isIn("COMPLETED " + HALF, "CANCELLED " + FULL);
        assertThat(workTables()).isEmpty();
    }

    @Test
    void cancellingDropsWhatWasGatheredAndARetryBeginsAnew() throws IOException {
        long held = run(HALF).id();
        assertThat(workTables()).isNotEmpty();
        assertThat(jobs.cancel(held).status()).isEqualTo(Job.Status.CANCELLED);
        assertThat(workTables()).isEmpty();

        long id = jobs.add(request("A5 B5 C5 !0"));
        CompletableFuture<RunSummary> running = inBackground(jobs::runPending);
        Node.until(() -> jobs.get(id).counts().written() > 0);
        assertThat(jobs.cancel(id).counts().written()).isZero();
        running.join();
        assertThat(workTables()).isEmpty();
        assertThat(table()).isEqualTo(FULL);

        request("A6 B6 C6");
        jobs.retry(id);
        jobs.runPending();
        assertThat(table()).isEqualTo("A6 B6 C6");

        long failed = run("A7").id();
        database.execute("UPDATE dataflow_job SET held_at = NULL WHERE id = " + failed);
        assertThat(jobs.get(failed).status())
                .as("as if its worker had died once too often")
                .isEqualTo(Job.Status.FAILED);
        assertThat(jobs.cancel(failed).status()).isEqualTo(Job.Status.CANCELLED);
        assertThat(workTables()).isEmpty();
    }

    @Test
    void theWatermarkWaitsForApprovalAndOldRowsNeverLandOnNew() throws IOException {

        request("A5");
        long older = incremental();
        request("A6");
        long newer = incremental();
        Watermarks.Key key = Watermarks.Key.ofType("prices", jobs.get(newer).options());
        assertThat(node.watermarks.list(key)).isEmpty();

        assertThat(jobs.queueApproval(newer).status()).isEqualTo(Job.Status.PENDING);
        jobs.runPending();
        assertThat(node.watermarks.list(key)).map(Watermarks.Entry::value).containsExactly("x");
        assertThatThrownBy(() -> jobs.approve(older)).hasMessageContaining("the watermark has moved");
        assertThat(table()).isEqualTo("A6 B2 C3 D4");
    }

    @Test
    void aHeldReplayKeepsItsRejectionsUntilItIsDecided() throws IOException {
        request("Abad E5");
        long id = incremental();
        Path corrected = folder.resolve("rejections.csv");
        jobs.exportRejections(id, corrected);
        Files.writeString(corrected, Files.readString(corrected).replace("A,bad", "A,9"));
        Job first = jobs.replay(id, corrected);
        assertThat(first.status()).isEqualTo(Job.Status.HELD);
        assertThatThrownBy(() -> jobs.replay(id, corrected)).hasMessageContaining("taken by a replay");
        assertThat(jobs.cleanup(Duration.ZERO)).isZero();

        jobs.cancel(first.id());
        assertThat(jobs.approve(jobs.replay(id, corrected).id()).rows()).isEqualTo(new RowCounts(0, 1, 0, 0));
        assertThat(table()).isEqualTo("A9 B2 C3 D4 E5");
    }

    @Test
    void aFileThatAHeldJobAlsoWritesAppearsOnApproval() throws IOException {
        request(HALF);
        Path copy = folder.resolve("copy.csv");
        long id = jobs.execute(JobRequest.of(
                        "prices", PlainJson.write(Map.of("from", folder.resolve("prices.csv"), "copy", copy))))
                .id();
        assertThat(copy).doesNotExist();
        assertThat(jobs.approve(id).counts()).isEqualTo(new Counts(2, 0, 2, 0, 0));
        assertThat(copy).content().contains("A,100");
        assertThat(table()).isEqualTo(HALF);
    }

    @Test
    void purgingSparesWhatCanBeApprovedOrUndone() throws IOException {
        jobs.execute(request(HALF).withDryRun());
        long held = run(HALF).id();
        assertThat(jobs.cleanup(Duration.ZERO)).as("the dry run").isOne();
        assertThat(jobs.rowHistory("prices", Map.of("sku", "A"))).hasSize(1);
        assertThat(jobs.cleanupWithHistory(Duration.ZERO)).as("the first job").isOne();
        assertThat(jobs.rowHistory("prices", Map.of("sku", "A"))).isEmpty();

        long longAgo = Duration.ofDays(31).toMillis();
        database.execute("UPDATE dataflow_job SET held_at = held_at - %1$d, ended_at = ended_at - %1$d WHERE id = %2$d"
                .formatted(longAgo, held));
        assertThat(jobs.cleanup(Duration.ZERO)).isOne();
        assertThat(workTables()).isEmpty();

        run("A5 B2 C3 D4");
        assertThat(node().jobs.cleanupWithHistory(Duration.ZERO))
                .as("without its type")
                .isOne();
        run(FULL);
        database.execute("DROP TABLE prices");
        assertThat(jobs.cleanupWithHistory(Duration.ZERO))
                .as("without its table")
                .isOne();
    }

    private JobRequest request(String rows) throws IOException {
        Path file = Files.writeString(
                folder.resolve("prices.csv"), "sku,price\n" + rows.replaceAll("(\\S)(\\S+) ?", "$1,$2\n"));
        return JobRequest.of("prices", PlainJson.write(Map.of("from", file)));
    }

    /** Upserts the file as it is, and is held if a row would change. */
    private long incremental() {
        return jobs.execute(JobRequest.of(
                        "prices", PlainJson.write(Map.of("from", folder.resolve("prices.csv"), "incremental", true))))
                .id();
    }

    private Job run(String rows) throws IOException {
        return jobs.execute(request(rows));
    }

    private String table() {
        return database.query("SELECT sku, price FROM prices ORDER BY sku").stream()
                .map(row -> String.join("", row))
                .collect(Collectors.joining(" "));
    }

    private String changes(long id) {
        Set<String> all = new TreeSet<>();
        DataflowBuilder.from(jobs.changes(id))
                .writer((RowChange change) -> all.add(
                        change.kind() + " " + change.key().values().iterator().next()))
                .build()
                .run();
        return String.join(", ", all);
    }

    private List<String> workTables() {
        List<String> names = new ArrayList<>();
        try (Connection connection = database.getConnection();
                ResultSet tables = connection.getMetaData().getTables(connection.getCatalog(), null, "%", null)) {
            while (tables.next()) {
                names.add(tables.getString("TABLE_NAME").toLowerCase(Locale.ROOT));
            }
        } catch (SQLException e) {
            throw new AssertionError(e);
        }
        return names.stream().filter(name -> name.startsWith("dataflow_stage_")).toList();
    }
}
