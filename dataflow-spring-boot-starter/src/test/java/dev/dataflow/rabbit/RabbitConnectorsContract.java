package dev.dataflow.rabbit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.DefaultConsumer;
import dev.dataflow.BatchWriter;
import dev.dataflow.Dataflow;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.Guarantee;
import dev.dataflow.Result;
import dev.dataflow.Row;
import dev.dataflow.RowCounts;
import dev.dataflow.RunHeldException;
import dev.dataflow.RunOptions;
import dev.dataflow.csv.Csv;
import dev.dataflow.jdbc.Guard;
import dev.dataflow.jdbc.Jdbc;
import dev.dataflow.jdbc.JdbcWriter;
import dev.dataflow.jdbc.Missing;
import dev.dataflow.job.Job;
import dev.dataflow.job.JobRequest;
import dev.dataflow.json.JsonLines;
import dev.dataflow.rabbit.internal.ChannelOpener;
import dev.dataflow.testing.RecordingJournal;
import dev.dataflow.testing.TestDatabase;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.amqp.rabbit.connection.CachingConnectionFactory;
import org.springframework.amqp.rabbit.connection.ConnectionFactory;

/** What the reader and the writer promise on every version of the broker. */
abstract class RabbitConnectorsContract {
    static final Duration BRIEFLY = Duration.ofMillis(100);

    @AutoClose
    final TestBroker rabbit;

    final ConnectionFactory broker;
    String queue;

    @TempDir
    private Path folder;

    record Order(long id, String country, BigDecimal total) {}

    RabbitConnectorsContract(TestBroker.Version version) throws IOException {
        rabbit = new TestBroker(version);
        broker = rabbit.factory;
        queue = rabbit.declare("orders");
    }

    void fill(int count) {
        DataflowBuilder.from(IntStream.rangeClosed(1, count)
                        .mapToObj(id -> new Order(id, "ch", new BigDecimal("1.10")))
                        .toList())
                .writer(Rabbit.write(broker, queue))
                .build()
                .run();
    }

    /** The lowest limit that the reader keeps within, so that a few runs show what twenty do by default. */
    void useQueueWithDeliveryLimit() throws IOException {
        queue = rabbit.declare("limited", Map.of("x-queue-type", "quorum", "x-delivery-limit", 2));
    }

    List<Long> drain() {
        List<Long> ids = new ArrayList<>();
        orders().writer(order -> ids.add(order.id())).run();
        return ids;
    }

    static List<Long> ids(long first, long last) {
        return LongStream.rangeClosed(first, last).boxed().toList();
    }

    private void failAfterReadingAll() {
        BatchWriter<Order> failing = batch -> {
            throw new IOException("The disk is full");
        };
        assertThatThrownBy(orders().writer(failing).batchSize(2_000)::run).hasMessageContaining("disk is full");
    }

    Result dryRun() {
        return orders().writer(order -> {}).build().run(RunOptions.defaults().withDryRun());
    }

    DataflowBuilder<Order> orders() {
        return DataflowBuilder.from(Rabbit.read(broker, queue, Order.class, BRIEFLY));
    }

    @Test
    void ordersGoFromAQueueToAnExchange() throws Exception {
        String exchange = rabbit.name("by-country");
        rabbit.channel.exchangeDeclare(exchange, "direct");
        rabbit.channel.queueBind(rabbit.declare("swiss"), exchange, "ch");
        rabbit.send(queue, "{\"id\": 1, \"country\": \"ch\", \"total\": 12345678901234567890.10}");

        Dataflow forward = DataflowBuilder.from(Rabbit.read(broker, queue, Order.class))
                .writer(Rabbit.write(broker, exchange, Order::country).withMessageId(order -> "order-" + order.id()))
                .build();

        assertThat(forward.run().written()).isEqualTo(1);
        assertThat(rabbit.take(rabbit.name("swiss"), 1))
                .containsExactly("{\"id\":1,\"country\":\"ch\",\"total\":12345678901234567890.10}");
        assertThat(orders().writer(order -> {}).build().run().read()).isZero();
    }

    @Test
    void whatIsNotCommittedStaysInTheQueue() {
        fill(10);
        BatchWriter<Order> failing = batch -> {
            if (batch.items().stream().anyMatch(order -> order.id() == 7)) {
                throw new IOException("The disk is full");
            }
        };
        assertThatThrownBy(orders().writer(failing).batchSize(1).build()::run).hasMessageContaining("disk is full");

        assertThat(drain()).containsExactlyInAnyOrder(7L, 8L, 9L, 10L);
    }

    @Test
    void messagesStayUntilTheirRowsAreAppliedAndCannotBeSynced() throws IOException {
        fill(10);
        try (TestDatabase shop = TestDatabase.create(TestDatabase.Kind.H2)) {
            shop.execute("CREATE TABLE orders (id INT PRIMARY KEY, country VARCHAR(2), total DECIMAL(5, 2))");
            JdbcWriter table = Jdbc.upsert(shop, "orders", "id");

            assertThatThrownBy(orders().writer(table.whenMissing(Missing.delete()))::run)
                    .hasMessageContaining("Upsert instead");
            assertThatThrownBy(orders().writer(table.holdingIf(Guard.matches("any", change -> true)))
                            .batchSize(2)::run)
                    .isInstanceOf(RunHeldException.class);
            assertThatThrownBy(orders().writer(table).batchSize(2).minItems(11)::run)
                    .hasMessageContaining("had 10 items");
            assertThat(shop.count("orders")).isZero();

            assertThat(orders().writer(table.atomic()).batchSize(2).run().rows())
                    .isEqualTo(new RowCounts(10, 0, 0, 0));
            assertThat(drain()).isEmpty();
        }
    }

    @Test
    void messagesThatWaitedForMinItemsAreAcknowledgedAsTheyAreCommitted() {
        fill(10);
        BatchWriter<Order> failing = batch -> {
            if (batch.items().get(0).id() == 4) {
                throw new IOException("The disk is full");
            }
        };

        assertThatThrownBy(orders().writer(failing).batchSize(1).minItems(8)::run)
                .hasMessageContaining("disk is full");

        assertThat(drain()).containsExactlyInAnyOrderElementsOf(ids(4, 10));
    }

    @Test
    void aDryRunLeavesAClassicQueueAsItWas() throws Exception {
        queue = rabbit.declare("classic", Map.of());
        fill(10);

        assertThat(dryRun().read()).isEqualTo(10);
        assertThat(drain()).isEqualTo(ids(1, 10));
    }

    @Test
    void runsWithALimitTakeOnlyWhatTheyRead() throws Exception {
        fill(800);
        List<Long> written = new ArrayList<>();
        for (int run = 0; run < 25; run++) {
            Result result = orders().writer(order -> written.add(order.id()))
                    .batchSize(5)
                    .build()
                    .run(RunOptions.defaults().withLimit(10));
            assertThat(result.notices()).isEmpty();
        }

        assertThat(written).isEqualTo(ids(1, 250));
        assertThat(drain()).isEqualTo(ids(251, 800));
    }

    @Test
    void noAcknowledgementIsLostAtTheEndOfARun() {
        fill(400);
        List<Long> written = new ArrayList<>();
        orders().writer(order -> written.add(order.id()))
                .batchSize(1_000)
                .build()
                .run(RunOptions.defaults().withLimit(300));

        written.addAll(drain());
        assertThat(written).isEqualTo(ids(1, 400));
    }

    @Test
    void runsThatFailAgainAndAgainLoseNoMessageAndKeepTheOrder() throws Exception {
        useQueueWithDeliveryLimit();
        fill(1_200);
        for (int run = 0; run < 6; run++) {
            failAfterReadingAll();
        }

        List<Long> written = new ArrayList<>();
        Result result = orders().writer(order -> written.add(order.id())).run();
        assertThat(written).isEqualTo(ids(1, 1_200));
        assertThat(result.notices()).singleElement().asString().contains(queue, "1200 were published to it again");
    }

    @Test
    void runsThatAreStoppedLoseNoMessage() throws Exception {
        useQueueWithDeliveryLimit();
        fill(600);
        List<Long> written = new ArrayList<>();
        for (int run = 0; run < 5; run++) {
            AtomicBoolean stop = new AtomicBoolean();
            Result result = orders().filter(order -> !stop.getAndSet(true))
                    .writer(order -> written.add(order.id()))
                    .build()
                    .run(RunOptions.defaults().withStopSignal(stop::get));
            assertThat(result.stopped()).isTrue();
        }

        written.addAll(drain());
        assertThat(written).containsExactlyInAnyOrderElementsOf(ids(1, 600));
    }

    @Test
    void aFileWithALimitLeavesItsMessagesInTheQueueAndSaysSo() throws Exception {
        useQueueWithDeliveryLimit();
        fill(30);
        for (int run = 0; run < 5; run++) {
            Result result = orders().writer(JsonLines.write(folder.resolve(run + ".jsonl")))
                    .build()
                    .run(RunOptions.defaults().withLimit(10));
            assertThat(result.notices()).anyMatch(notice -> notice.contains("stay in the RabbitMQ queue"));
        }

        assertThat(drain()).containsExactlyInAnyOrderElementsOf(ids(1, 30));
    }

    @Test
    void aQueueThatIsTooFullForCopiesIsReadAllTheSame() throws Exception {
        queue = rabbit.declare(
                "full", Map.of("x-queue-type", "quorum", "x-max-length", 3, "x-overflow", "reject-publish"));
        // Messages that a consumer holds do not count towards the length.
        Channel holder = ChannelOpener.forConsuming(broker);
        holder.basicConsume(queue, false, new DefaultConsumer(holder));
        fill(600);
        holder.close();
        failAfterReadingAll();

        List<Long> written = new ArrayList<>();
        Result result = orders().writer(order -> written.add(order.id())).run();
        assertThat(written).containsExactlyInAnyOrderElementsOf(ids(1, 600));
        assertThat(result.notices()).anyMatch(notice -> notice.contains("could not be published"));
    }

    @Test
    void aStreamIsWrittenButNotRead() throws Exception {
        queue = rabbit.declare("stream", Map.of("x-queue-type", "stream"));
        fill(3);

        assertThatThrownBy(this::drain).hasMessageContainingAll(queue, "is a stream");
    }

    @Test
    void aCrashBetweenCommitAndAcknowledgementRepeatsNoRow() throws Exception {
        fill(20);
        try (TestDatabase database = App.database();
                CuttingProxy proxy = new CuttingProxy(rabbit.url)) {
            AtomicBoolean cut = new AtomicBoolean();
            CachingConnectionFactory fragile = new CachingConnectionFactory(URI.create(proxy.url()));
            App.Type load = new App.Type(
                    "load",
                    job -> DataflowBuilder.from(Rabbit.read(fragile, queue, Order.class, BRIEFLY))
                            .writer(Jdbc.<Order>transactional(job.dataSource(), (connection, batch) -> {
                                try (var statement = connection.createStatement()) {
                                    for (Order order : batch) {
                                        statement.execute("INSERT INTO marks VALUES (" + order.id() + ")");
                                        if (order.id() == 8 && !cut.getAndSet(true)) {
                                            proxy.cut();
                                        }
                                    }
                                }
                            }))
                            .batchSize(5)
                            .build());
            try (App app = new App(database.url(), List.of(), load)) {
                Job job = app.jobs.execute(JobRequest.of("load"));
                assertThat(job.error()).contains("Cannot read the RabbitMQ queue");
                app.jobs.retry(job.id());
                assertThat(app.jobs.runPending().completed()).isEqualTo(1);
            } finally {
                fragile.destroy();
            }
            assertThat(database.query("SELECT count(*), count(DISTINCT job) FROM marks"))
                    .containsExactly(List.of("20", "20"));
        }
    }

    @Test
    void aFileTakesMoreMessagesThanOneConsumerIsSent() throws Exception {
        fill(2_600);
        Path file = folder.resolve("orders.jsonl");

        orders().writer(JsonLines.write(file)).build().run();

        assertThat(Files.readAllLines(file))
                .map(line -> Integer.parseInt(line.replaceAll(".*\"id\": ?(\\d+).*", "$1")))
                .hasSize(2_600)
                .doesNotHaveDuplicates()
                .isSorted();
        assertThat(orders().writer(order -> {}).build().run().read()).isZero();
    }

    @Test
    void badMessagesAreRejectedWithTheirBodies() throws Exception {
        rabbit.channel.basicPublish("", queue, null, new byte[] {'{', '"', (byte) 0xE9, '"'});
        rabbit.send(
                queue,
                "not json",
                "{\"id\":NaN}",
                "",
                "[1]",
                "{\"id\":1,\"id\":2}",
                "{} {}",
                "{}",
                "{\"id\":\"x\",\"country\":\"ch\",\"total\":1}",
                "\uFEFF {\"total\":1,\"country\":\"ch\",\"id\":9}\r\n");
        RecordingJournal journal = new RecordingJournal();
        List<Long> ids = new ArrayList<>();

        orders().writer(order -> ids.add(order.id()))
                .build()
                .run(RunOptions.defaults().withJournal(journal));

        assertThat(ids).containsExactly(9L);
        assertThat(journal.rejections)
                .hasSize(9)
                .asString()
                .contains("eyLpIg==", "not json", "twice", "NaN")
                .doesNotContain("JsonReadFeature");
    }

    @Test
    void messagesWithDifferentKeysShareAFile() throws Exception {
        rabbit.send(queue, "{\"id\":1}", "{\"note\":\"late\",\"id\":2}", "{\"id\":3}");
        Path file = folder.resolve("orders.csv");

        DataflowBuilder.from(Rabbit.read(broker, queue, Row.class, BRIEFLY))
                .writer(Csv.write(file))
                .run();

        assertThat(Files.readAllLines(file)).containsExactly("id,note", "1,", "2,late", "3,");
    }

    @Test
    void aMissingQueueFailsTheRun() {
        String missing = rabbit.name("missing");
        assertThatThrownBy(DataflowBuilder.from(List.of(Map.of("id", 1)))
                        .writer(Rabbit.write(broker, missing))
                        .build()::run)
                .hasMessageContainingAll("No queue takes", missing);
        assertThatThrownBy(DataflowBuilder.from(Rabbit.read(broker, missing))
                        .writer(row -> {})
                        .build()::run)
                .hasMessageContainingAll("NOT_FOUND", missing);
    }

    @Test
    void aPipelineReadsAndPublishes() throws Exception {
        fill(2);
        Files.writeString(folder.resolve("forward.yaml"), """
                handlers:
                  orders:
                    type: rabbit
                    rabbit: {queue: %s, idle: 100ms}
                  notify:
                    type: rabbit
                    rabbit:
                      queue: %s
                      message_id: "order-{{ orders.id }}"
                      body: {order: "{{ orders.id }}"}
                """.formatted(queue, rabbit.declare("notices")));
        try (TestDatabase database = TestDatabase.create(TestDatabase.Kind.SQLITE);
                App app = new App(
                        database.url(),
                        List.of("spring.rabbitmq.addresses=" + rabbit.url, "dataflow.pipelines.locations=" + folder))) {
            Job job = app.jobs.execute(JobRequest.of("forward"));

            assertThat(job.error()).isNull();
            assertThat(job.guarantee()).isEqualTo(Guarantee.AT_LEAST_ONCE);
            assertThat(rabbit.take(rabbit.name("notices"), 2))
                    .map(body -> body.replace(" ", ""))
                    .containsExactly("{\"order\":1}", "{\"order\":2}");
        }
    }
}
