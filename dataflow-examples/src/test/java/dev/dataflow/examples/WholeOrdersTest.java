package dev.dataflow.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.dataflow.Counts;
import dev.dataflow.RowCounts;
import dev.dataflow.examples.scenarios.ShopTables;
import dev.dataflow.job.Job;
import dev.dataflow.job.JobRequest;
import dev.dataflow.job.Jobs;
import dev.dataflow.job.internal.PlainJson;
import dev.dataflow.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Four jobs at once load orders with random bad lines, while their worker is killed. For more: {@code -Dcrash.seed=2
 * -Dcrash.kills=10}.
 */
@DisabledOnOs(OS.WINDOWS)
class WholeOrdersTest {
    private static final int KILLS = Integer.getInteger("crash.kills", 1);
    private static final int ORDERS_PER_LIFE = 150;
    private static final int ORDERS = KILLS * ORDERS_PER_LIFE + 50;
    private static final int ARTICLES = 9;

    /** What spoils a value when it stands before it. Each is noticed elsewhere, and deleting it corrects the line. */
    private static final String NO_NUMBER = "many";

    private static final String FAILS_CHECK = "77700";
    private static final String UNKNOWN_CODE = "unknown";
    private static final String TOO_LONG = "long".repeat(10);
    private static final List<String> FAULTS = List.of(NO_NUMBER, FAILS_CHECK, UNKNOWN_CODE, TOO_LONG);

    private final Random random = new Random(Long.getLong("crash.seed", 1));

    @TempDir
    Path folder;

    private record Line(String orderNo, String customer, String sku, String quantity) {
        String joined(String separator) {
            return String.join(separator, orderNo, customer, sku, quantity);
        }
    }

    private record Feed(String name, List<List<Line>> orders) {}

    @ParameterizedTest
    @EnumSource(names = {"POSTGRES", "MARIADB", "SQLITE"})
    void everyOrderIsStoredWholeOrRejectedWholeAndReplaysGiveTheTablesOfACleanFile(TestDatabase.Kind kind)
            throws Exception {
        try (Deployment app = new Deployment(kind, folder)) {
            ShopTables.create(app.database);
            ShopTables.addArticles(app.database, ARTICLES);
            Jobs jobs = app.bean(Jobs.class);
            Map<Long, Feed> feeds = new LinkedHashMap<>();
            for (String name : List.of("records.csv", "rows.csv", "records.json", "rows.json")) {
                Feed feed = new Feed(
                        name,
                        IntStream.range(0, ORDERS)
                                .mapToObj(n -> order(name + n))
                                .toList());
                feeds.put(jobs.add(request(feed, List.of())), feed);
            }

            for (int kill = 0; kill < KILLS; kill++) {
                killInTheMiddle(app, feeds.keySet());
                assertThat(byOrder(ShopTables.orderLines(app.database))).isNotEmpty();
                assertThat(byOrder(expected(feeds.values(), List.of())))
                        .containsAllEntriesOf(byOrder(ShopTables.orderLines(app.database)));
            }
            await().atMost(Deployment.PATIENCE).until(() -> {
                jobs.runPending();
                return feeds.keySet().stream()
                        .allMatch(id -> jobs.get(id).status().hasEnded());
            });

            feeds.forEach((id, feed) -> {
                Job job = jobs.get(id);
                List<List<Line>> good = good(feed, List.of());
                assertThat(job.error()).isNull();
                assertThat(job.attempt()).isGreaterThan(KILLS);
                assertThat(job.rows()).isEqualTo(new RowCounts(good.size(), 0, 0, 0));
                long read = items(feed, feed.orders);
                assertThat(job.counts()).isEqualTo(new Counts(read, 0, items(feed, good), 0, read - items(feed, good)));
            });
            assertThat(ShopTables.orderLines(app.database)).isEqualTo(expected(feeds.values(), List.of()));

            for (List<String> mended : List.of(List.of(NO_NUMBER, UNKNOWN_CODE), FAULTS)) {
                for (long id : feeds.keySet()) {
                    Path rejections = folder.resolve("rejections.csv");
                    jobs.exportRejections(id, rejections);
                    Files.writeString(rejections, without(mended, Files.readString(rejections)));
                    assertThat(jobs.replay(id, rejections).error()).isNull();
                }
                assertThat(ShopTables.orderLines(app.database)).isEqualTo(expected(feeds.values(), mended));
            }
            for (Feed feed : feeds.values()) {
                assertThat(jobs.execute(request(feed, FAULTS)).rows()).isEqualTo(new RowCounts(0, 0, ORDERS, 0));
            }
        }
    }

    private void killInTheMiddle(Deployment app, Set<Long> ids) throws Exception {
        Jobs jobs = app.bean(Jobs.class);
        Map<Long, Long> before = ids.stream()
                .collect(Collectors.toMap(id -> id, id -> jobs.get(id).counts().read()));
        Deployment.Running worker = app.start(
                "worker",
                "--dataflow.worker.concurrency=4",
                "--dataflow.worker.lease=2s",
                "--gate.passing=" + ORDERS_PER_LIFE);
        await().pollInterval(Duration.ofMillis(5))
                .atMost(Deployment.PATIENCE)
                .until(() -> !worker.process().isAlive()
                        || ids.stream()
                                .map(jobs::get)
                                .allMatch(job ->
                                        job.status().hasEnded() || job.counts().read() > before.get(job.id())));
        worker.process().waitFor(random.nextInt(40_000), TimeUnit.MICROSECONDS);
        worker.process().destroyForcibly();
        worker.end().expect(128 + 9);
    }

    private List<Line> order(String number) {
        String customer = spoilt(TOO_LONG) + "c" + random.nextInt(9);
        int first = random.nextInt(ARTICLES);
        return IntStream.range(first, first + 1 + random.nextInt(5))
                .mapToObj(n -> new Line(
                        number,
                        customer,
                        spoilt(UNKNOWN_CODE) + "a" + n % ARTICLES,
                        spoilt(random.nextBoolean() ? NO_NUMBER : FAILS_CHECK) + (1 + random.nextInt(9))))
                .toList();
    }

    private String spoilt(String fault) {
        return random.nextInt(40) == 0 ? fault : "";
    }

    private static String without(List<String> faults, String text) {
        return faults.stream().reduce(text, (rest, fault) -> rest.replace(fault, ""));
    }

    private JobRequest request(Feed feed, List<String> mended) throws IOException {
        String text = feed.name.endsWith(".csv")
                ? feed.orders.stream()
                        .flatMap(List::stream)
                        .map(line -> line.joined(","))
                        .collect(Collectors.joining("\n", "order_no,customer,sku,quantity\n", "\n"))
                : PlainJson.write(feed.orders.stream()
                        .map(lines -> Map.of(
                                "order_no",
                                lines.get(0).orderNo,
                                "customer",
                                lines.get(0).customer,
                                "lines",
                                lines.stream()
                                        .map(line -> Map.of("sku", line.sku, "quantity", line.quantity))
                                        .toList()))
                        .toList());
        Path file = Files.writeString(folder.resolve(feed.name), without(mended, text));
        return JobRequest.of(
                "gated-orders",
                PlainJson.write(Map.of("from", file.toString(), "records", feed.name.startsWith("records"))));
    }

    private static List<List<Line>> good(Feed feed, List<String> mended) {
        return feed.orders.stream()
                .filter(lines -> FAULTS.stream().noneMatch(without(mended, lines.toString())::contains))
                .toList();
    }

    /** A flat file's job counts lines. */
    private static long items(Feed feed, List<List<Line>> orders) {
        return orders.stream()
                .mapToLong(lines -> feed.name.endsWith(".csv") ? lines.size() : 1)
                .sum();
    }

    private static List<String> expected(Collection<Feed> feeds, List<String> mended) {
        return feeds.stream()
                .flatMap(feed -> good(feed, mended).stream())
                .flatMap(List::stream)
                .map(line -> without(mended, line.joined(" ")))
                .sorted()
                .toList();
    }

    private static Map<String, List<String>> byOrder(List<String> lines) {
        return lines.stream().collect(Collectors.groupingBy(line -> line.substring(0, line.indexOf(' '))));
    }
}
