package dev.dataflow.shipper;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.runtime.internal.database.Migrations;
import dev.dataflow.runtime.internal.database.StoreAccess;
import dev.dataflow.runtime.internal.database.StoreDatabase;
import dev.dataflow.runtime.internal.database.TableNames;
import dev.dataflow.shipper.internal.delivery.QueueShipping;
import dev.dataflow.shipper.internal.queue.OutboxQueue;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.datasource.DelegatingDataSource;

/** What the outbox promises on a database server, where several transactions are open at once. */
abstract class ServerOutboxContract extends QueueContract {
    private static final Duration PATIENCE = Duration.ofSeconds(20);

    /** The same outbox, on connections that first report each call's name and its SQL, if any. */
    OutboxQueue watchedBy(BiConsumer<String, String> watcher) {
        DelegatingDataSource watched = new DelegatingDataSource(pool) {
            @Override
            public Connection getConnection() throws SQLException {
                Connection real = super.getConnection();
                return (Connection) Proxy.newProxyInstance(
                        getClass().getClassLoader(), new Class<?>[] {Connection.class}, (proxy, method, arguments) -> {
                            watcher.accept(method.getName(), arguments == null ? "" : String.valueOf(arguments[0]));
                            try {
                                return method.invoke(real, arguments);
                            } catch (InvocationTargetException e) {
                                throw e.getCause();
                            }
                        });
            }
        };
        return new OutboxQueue(new StoreAccess(
                new StoreDatabase(watched, TableNames.DEFAULT, database -> {}), List.of(), Migrations::update));
    }

    /** A shipment writes its lane to take it, before sending, after sending, and to hand it back. */
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4})
    void aShipperThatFreezesInAnyCommitHoldsUpNoOther(int frozenWrite) {
        push(10);
        AtomicInteger writes = new AtomicInteger();
        CompletableFuture<Void> frozen = new CompletableFuture<>();
        CompletableFuture<Void> thawed = new CompletableFuture<>();
        OutboxQueue freezing = watchedBy((call, sql) -> {
            if (sql.matches("(?s).*(INSERT INTO|UPDATE) \\S*outbox_lane.*")) {
                writes.incrementAndGet();
            } else if (writes.get() == frozenWrite && call.matches("commit|close") && frozen.complete(null)) {
                thawed.join();
            }
        });
        try (QueueShipping stalled = new QueueShipping(freezing, clock, model -> RULES, List.of(index), List.of())) {
            stalled.shipDueInBackground();
            try {
                assertThat(frozen).succeedsWithin(PATIENCE);
                shipper.push(MODEL, "later", Map.of("v", 1));
                clock.advance(LEASE);

                assertThat(CompletableFuture.supplyAsync(shipping::shipAll)).succeedsWithin(PATIENCE);
                assertThat(index.documents).hasSize(11);
            } finally {
                thawed.complete(null);
            }
        }
    }

    @Test
    void aChangeThatCommitsIntoAnUnansweredPageIsNotTakenForSent() {
        shipper.push(MODEL, "slow", Map.of("v", 1));
        CompletableFuture<Void> sending = new CompletableFuture<>();
        CompletableFuture<Void> committed = new CompletableFuture<>();
        index.before = parcel -> {
            sending.complete(null);
            committed.join();
            throw new TimeoutException();
        };
        CompletableFuture<Shipping.Report> unanswered = transaction.execute(status -> {
            shipper.push(MODEL, "slow", Map.of("v", 2));
            CompletableFuture<Shipping.Report> shipment = CompletableFuture.supplyAsync(() -> {
                push(1);
                return shipping.shipAll();
            });
            assertThat(sending).succeedsWithin(PATIENCE);
            return shipment;
        });
        committed.complete(null);
        assertThat(unanswered).succeedsWithin(PATIENCE);
        index.comeBack();
        shipping.shipAll();

        index.parcels.get(0).forEach(index::apply);
        assertThat(index.documents).containsEntry("slow", Map.of("v", 1));
        shipAfter(Duration.ofHours(1));

        assertThat(index.documents).containsEntry("slow", Map.of("v", 2));
        assertThat(index.parcels.get(index.parcels.size() - 1))
                .extracting(Change::id)
                .containsExactly("slow");
    }

    @Test
    void aChangeThatCommitsBehindTheReaderIsKeptAndKeepsItsOrder() {
        push(200);
        CompletableFuture<Void> sending = new CompletableFuture<>();
        CompletableFuture<Void> committed = new CompletableFuture<>();
        index.before = parcel -> {
            // The third page is out once the first has been removed, with the open transaction's row in its midst.
            if (index.parcels.size() == 3) {
                sending.complete(null);
                committed.join();
            }
        };
        CompletableFuture<Shipping.Report> first = transaction.execute(status -> {
            shipper.push(MODEL, "slow", Map.of("a", 1, "b", 1));
            CompletableFuture<Shipping.Report> shipment = CompletableFuture.supplyAsync(() -> {
                push(10_000);
                return shipping.shipAll();
            });
            assertThat(sending).succeedsWithin(PATIENCE);
            return shipment;
        });
        shipper.push(MODEL, "slow", Map.of("b", 2));
        committed.complete(null);
        assertThat(first).succeedsWithin(PATIENCE);
        shipping.shipAll();

        assertThat(index.documents).hasSize(10_001).containsEntry("slow", Map.of("a", 1, "b", 2));
        assertThat(status(index).waiting()).isZero();
    }
}
