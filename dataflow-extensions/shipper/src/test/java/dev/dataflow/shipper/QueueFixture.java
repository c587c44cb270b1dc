package dev.dataflow.shipper;

import com.zaxxer.hikari.HikariDataSource;
import dev.dataflow.runtime.ExtensionStore;
import dev.dataflow.runtime.internal.database.Migrations;
import dev.dataflow.runtime.internal.database.StoreAccess;
import dev.dataflow.runtime.internal.database.StoreDatabase;
import dev.dataflow.shipper.Shipping.Report;
import dev.dataflow.shipper.internal.delivery.QueueShipping;
import dev.dataflow.shipper.internal.delivery.QueueStatus;
import dev.dataflow.shipper.internal.delivery.ShippingRules;
import dev.dataflow.shipper.internal.push.QueueShipper;
import dev.dataflow.shipper.internal.queue.ChangeQueue;
import dev.dataflow.shipper.internal.queue.OutboxQueue;
import dev.dataflow.testing.TestDatabase;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInstance;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** A queue on a real server, shippers on a controlled clock, and a new model for each test. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class QueueFixture {
    static final Duration BACK_OFF = Duration.ofSeconds(30);
    static final Duration LEASE = Duration.ofMinutes(2);
    static final ShippingRules RULES =
            new ShippingRules(10, Duration.ofMinutes(5), 10, 3, BACK_OFF, LEASE, Duration.ofDays(1));
    static final String MODEL = "product";

    final TestClock clock = new TestClock();
    final Deque<AutoCloseable> resources = new ArrayDeque<>();
    private final List<QueueShipping> processes = new ArrayList<>();
    private int tests;

    HikariDataSource pool;
    ChangeQueue queue;
    TransactionTemplate transaction;
    Mirror index;
    Shipper shipper;
    QueueShipping shipping;

    abstract TestDatabase.Kind kind();

    ChangeQueue newQueue() {

        ExtensionStore store = new StoreAccess(StoreDatabase.of(pool), List.of(), Migrations::update);
        store.require(OutboxQueue.SCHEMA);
        return new OutboxQueue(store);
    }

    @BeforeAll
    void connect() {
        TestDatabase database = TestDatabase.create(kind());
        resources.push(database);
        pool = new HikariDataSource();
        pool.setJdbcUrl(database.url());
        pool.setMinimumIdle(1);
        resources.push(pool);
        transaction = new TransactionTemplate(new DataSourceTransactionManager(pool));
        queue = newQueue();
    }

    @BeforeEach
    void newSubscriber() {
        index = new Mirror("index" + ++tests);
        shipper = shipperFor(index);
        shipping = process(index);
    }

    @AfterEach
    void stopProcesses() {
        processes.forEach(QueueShipping::close);
        processes.clear();
    }

    @AfterAll
    void disconnect() throws Exception {
        for (AutoCloseable resource : resources) {
            resource.close();
        }
    }

    Shipper shipperFor(Subscriber... subscribers) {
        return new QueueShipper(
                queue, Stream.of(subscribers).map(Subscriber::name).toList(), clock, List::of);
    }

    /** Another shipper, which shares nothing with the first but the queue. */
    QueueShipping process(Subscriber... subscribers) {
        processes.add(new QueueShipping(queue, clock, model -> RULES, List.of(subscribers), List.of()));
        return processes.get(processes.size() - 1);
    }

    ShipperStatus.Queue status(Subscriber subscriber) {
        return new QueueStatus(queue, Set.of(index.name()))
                .queues().stream()
                        .filter(status -> status.subscriber().equals(subscriber.name()))
                        .findFirst()
                        .orElseThrow();
    }

    void push(int changes) {
        shipper.pushMany(
                MODEL,
                IntStream.range(0, changes).mapToObj(id -> Map.of("id", id)).toList(),
                "id");
    }

    Report shipAfter(Duration time) {
        clock.advance(time);
        return shipping.shipDue();
    }

    /** Fails shipments until what is waiting is given up. */
    void failForGood() {
        index.goDown();
        IntStream.rangeClosed(0, RULES.maxRetries()).forEach(attempt -> shipping.shipAll());
        index.comeBack();
    }
}
