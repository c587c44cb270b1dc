package dev.dataflow.shipper;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.dataflow.shipper.internal.delivery.QueueShipping;
import dev.dataflow.shipper.internal.delivery.ShippingRules;
import dev.dataflow.shipper.internal.queue.ChangeQueue;
import dev.dataflow.testing.TestDatabase;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.aopalliance.intercept.MethodInterceptor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/** What every queue promises about transactions and order. */
abstract class QueueContract extends RulesContract {

    @Test
    void shipsNothingThatWasRolledBack() {
        TransactionTemplate nested = new TransactionTemplate(transaction.getTransactionManager());
        nested.setPropagationBehavior(TransactionDefinition.PROPAGATION_NESTED);
        transaction.executeWithoutResult(status -> {
            shipper.push(MODEL, "rolled back", Map.of("v", 1));
            status.setRollbackOnly();
        });
        transaction.executeWithoutResult(status -> {
            nested.executeWithoutResult(inner -> pushAndRollBack("first savepoint", inner));
            shipper.push(MODEL, "kept", Map.of("v", 1));
            nested.executeWithoutResult(inner -> pushAndRollBack("second savepoint", inner));
        });
        shipping.shipAll();
        assertThat(index.documents).containsOnlyKeys("kept");
    }

    private void pushAndRollBack(String id, TransactionStatus status) {
        shipper.push(MODEL, id, Map.of("v", 1));
        status.setRollbackOnly();
    }

    @Test
    void aPushFromAListenerAfterTheCommitComesLater() {
        transaction.executeWithoutResult(status -> {
            TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                @Override
                public void afterCompletion(int outcome) {
                    shipper.push(MODEL, 1, Map.of("v", 2));
                }
            });
            shipper.push(MODEL, 1, Map.of("v", 1));
        });
        shipping.shipAll();
        assertThat(index.documents).isEqualTo(Map.of("1", Map.of("v", 2)));
    }

    @Test
    void aChangeThatCommitsAfterALaterOneStillArrives() {
        // SQLite has one writer at a time, so there the other can only come first.
        boolean concurrent = kind() != TestDatabase.Kind.SQLITE;
        Runnable other = () -> {
            shipper.push(MODEL, "quick", Map.of("v", 1));
            shipping.shipAll();
        };
        transaction.executeWithoutResult(status -> {
            if (!concurrent) {
                CompletableFuture.runAsync(other).join();
            }
            shipper.push(MODEL, "slow", Map.of("v", 1));
            if (concurrent) {
                CompletableFuture.runAsync(other).join();
            }
            assertThat(index.documents).containsOnlyKeys("quick");
        });
        shipping.shipAll();
        assertThat(index.documents).containsOnlyKeys("quick", "slow");
    }

    @Test
    void mergesTheChangesOfAnIdInOrder() {
        shipper.push(MODEL, "updated", Map.of("a", 1, "b", 1));
        shipper.push(MODEL, "updated", Map.of("b", 2));
        shipper.push(MODEL, "deleted", Map.of("a", 1));
        shipper.delete(MODEL, "deleted");
        shipper.push(MODEL, "back", Map.of("a", 1));
        shipper.delete(MODEL, "back");
        shipper.push(MODEL, "back", Map.of("b", 2));
        shipping.shipAll();
        assertThat(index.parcels.get(0))
                .containsExactly(
                        new Change(MODEL, "updated", Change.Kind.UPDATE, Map.of("a", 1, "b", 2)),
                        new Change(MODEL, "deleted", Change.Kind.DELETE, Map.of()),
                        new Change(MODEL, "back", Change.Kind.REPLACE, Map.of("b", 2)));
    }

    @Test
    void bendsNoIdAndNoValueEvenThroughAFailure() {
        Map<String, Object> fields = new HashMap<>(Map.of(
                "price",
                new BigDecimal("12345678901234567890.10"),
                "big",
                Long.MAX_VALUE,
                "text",
                "a\0b 😀 {job} ? '\"\n",
                "nested",
                Map.of("list", List.of(1, "two"))));
        fields.put("none", null);
        List<String> ids = List.of("a", "a ", "A", "ä\0", "\",null]\\", "x".repeat(1_000));
        ids.forEach(id -> shipper.push(MODEL, id, fields));
        failForGood();
        shipping.revive();
        shipping.shipAll();
        assertThat(index.documents)
                .containsOnlyKeys(ids)
                .allSatisfy((id, document) -> assertThat(document).isEqualTo(fields));
    }

    @Test
    void whatIsPushedDuringAShipmentGoesWithTheNext() {
        shipper.push(MODEL, 1, Map.of("v", 1));
        index.before = parcel -> shipper.push(MODEL, 1, Map.of("v", 2));
        shipping.shipAll();
        index.comeBack();
        shipping.shipAll();
        assertThat(index.documents).isEqualTo(Map.of("1", Map.of("v", 2)));
    }

    @Test
    void aPageThatWasReadAheadStaysQueuedWhenTheOneBeforeFails() {
        shipper.push(MODEL, "both", Map.of("a", 1, "b", 1));
        push(5_000);
        shipper.push(MODEL, "both", Map.of("b", 2));
        index.before = parcel -> {
            throw new StackOverflowError();
        };
        assertThat(shipping.shipAll().errors()).singleElement().asString().contains("StackOverflowError");
        assertThat(status(index).attempts()).isOne();
        assertThat(status(index).waiting()).isEqualTo(5_002);

        index.comeBack();
        shipping.shipAll();
        assertThat(index.documents).hasSize(5_001).containsEntry("both", Map.of("a", 1, "b", 2));
    }

    @Test
    void aPageHasLeftTheQueueBeforeItsIdsAreSentAgainOrTheNextOneFails() {
        push(5_000);
        push(10_000);
        shipper.push(MODEL, "last", Map.of("v", 1));
        List<Long> waiting = new ArrayList<>();
        index.before = parcel -> {
            waiting.add(status(index).waiting());
            if (parcel.changes().size() == 1) {
                throw new IllegalStateException("down");
            }
        };

        assertThat(shipping.shipAll().shipped()).isEqualTo(15_000);
        assertThat(waiting).hasSize(4).startsWith(15_001L, 10_001L);
        assertThat(status(index).waiting()).isOne();
    }

    @Test
    void aRevivedFailureUndoesNoLaterChange() {
        shipper.push(MODEL, "field", Map.of("a", 1, "b", 1));
        shipper.push(MODEL, "deleted", Map.of("a", 1));
        shipper.delete(MODEL, "back");
        index.documents.put("back", new HashMap<>(Map.of("old", 1)));
        failForGood();
        shipper.push(MODEL, "field", Map.of("b", 2));
        shipper.delete(MODEL, "deleted");
        shipper.push(MODEL, "back", Map.of("b", 2));
        shipping.shipAll();

        shipping.revive();
        shipping.shipAll();

        assertThat(index.documents).isEqualTo(Map.of("field", Map.of("a", 1, "b", 2), "back", Map.of("b", 2)));
    }

    @Test
    void aStalledShipperThatWakesMakesGoodWhatItOverwrote() throws Exception {
        shipper.push(MODEL, "changed", Map.of("v", 1));
        shipper.push(MODEL, "deleted", Map.of("v", 1));
        CountDownLatch stalled = new CountDownLatch(1);
        CountDownLatch wake = new CountDownLatch(1);
        index.before = parcel -> {
            index.comeBack();
            stalled.countDown();
            wake.await();
        };
        Future<?> sleeper = CompletableFuture.runAsync(process(index)::shipAll);
        assertThat(stalled.await(10, TimeUnit.SECONDS)).isTrue();
        shipper.push(MODEL, "changed", Map.of("v", 2));
        shipper.delete(MODEL, "deleted");
        push(10);

        assertThat(shipping.shipDue().shipments()).as("while the lease lasts").isZero();
        assertThat(shipAfter(LEASE).shipped()).isEqualTo(12);
        wake.countDown();
        sleeper.get(10, TimeUnit.SECONDS);

        assertThat(index.documents).containsEntry("changed", Map.of("v", 2)).doesNotContainKey("deleted");
    }

    @Test
    void aRequestThatArrivesLongAfterItTimedOutIsMadeGoodUntilTheWindowEnds() {
        shipper.push(MODEL, "changed", Map.of("v", 1));
        shipper.push(MODEL, "same", Map.of("v", 0));
        shipper.push(MODEL, "same", Map.of("v", 1));
        index.before = parcel -> {
            throw new TimeoutException();
        };
        shipping.shipAll();
        index.comeBack();
        shipper.push(MODEL, "changed", Map.of("v", 2));
        shipping.shipAll();
        shipAfter(Duration.ofHours(1));

        index.parcels.get(0).forEach(index::apply);
        shipAfter(Duration.ofHours(1));
        assertThat(index.documents).isEqualTo(Map.of("changed", Map.of("v", 2), "same", Map.of("v", 1)));
        assertThat(index.parcels.get(index.parcels.size() - 1))
                .extracting(Change::id)
                .containsExactly("changed");

        shipAfter(Duration.ofDays(1));
        index.parcels.clear();
        shipping.shipAll();
        assertThat(index.parcels).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aLateRequestOfASecondPageIsMadeGoodThoughItsSenderNeverRemovedTheFirst(boolean pagesShareAnId) {
        push(5_000);
        shipper.push(MODEL, pagesShareAnId ? 7 : "other", Map.of("v", 1));
        shipper.push(MODEL, "second", Map.of("v", 1));
        try (QueueShipping dying = new QueueShipping(
                dyingAtTheRemovalOfPage(pagesShareAnId ? 2 : 1), clock, model -> RULES, List.of(index), List.of())) {
            assertThat(dying.shipAll().errors()).singleElement().asString().contains("died");
        }
        assertThat(index.parcels).extracting(List::size).containsExactly(5_000, 2);
        shipper.push(MODEL, "second", Map.of("v", 2));
        shipping.shipAll();

        index.parcels.get(1).forEach(index::apply);
        index.parcels.clear();
        shipAfter(Duration.ofHours(1));

        assertThat(index.parcels)
                .containsExactly(List.of(new Change(MODEL, "second", Change.Kind.UPDATE, Map.of("v", 2))));
    }

    private ChangeQueue dyingAtTheRemovalOfPage(int page) {
        AtomicInteger removals = new AtomicInteger();
        ProxyFactory dying = new ProxyFactory(queue);
        dying.addAdvice((MethodInterceptor) call -> {
            boolean removes =
                    call.getMethod().getName().equals("commit") && !List.of().equals(call.getArguments()[4]);
            if (removes && removals.incrementAndGet() == page) {
                throw new IllegalStateException("died");
            }
            return call.proceed();
        });
        return (ChangeQueue) dying.getProxy();
    }

    @Test
    void aShipperThatIsStoppedHandsItsQueueBackAndUsesUpNoRetry() {
        push(10);
        index.before = parcel -> new CountDownLatch(1).await();
        QueueShipping stopped = process(index);
        stopped.shipDueInBackground();
        await().until(() -> !index.parcels.isEmpty());
        stopped.close();
        index.comeBack();
        assertThat(status(index).attempts()).isZero();
        assertThat(shipping.shipDue().shipped()).isEqualTo(10);
    }

    @Test
    void anyHistoryOfFailuresAndLateRequestsEndsInTheNewestValues() {
        Random random = new Random(Long.getLong("shipper.seed", 6));
        Mirror truth = new Mirror("truth");
        List<List<Change>> late = new ArrayList<>();
        index.before = parcel -> {
            switch (random.nextInt(4)) {
                case 0 -> throw new IllegalStateException("down");
                case 1 -> {
                    late.add(parcel.changes());
                    throw new TimeoutException();
                }
                default -> {}
            }
        };
        shipping = new QueueShipping(
                queue,
                clock,
                model -> new ShippingRules(1, BACK_OFF, 1_000, 0, Duration.ofMillis(1), LEASE, Duration.ofDays(1)),
                List.of(index),
                List.of());
        resources.push(shipping);
        for (int step = 0; step < Integer.getInteger("shipper.steps", 120); step++) {
            String id = "id" + random.nextInt(6);
            Map<String, Object> fields = Map.of("f" + random.nextInt(4), step);
            switch (random.nextInt(12)) {
                case 0 -> {
                    shipper.delete(MODEL, id);
                    truth.apply(new Change(MODEL, id, Change.Kind.DELETE, Map.of()));
                }
                case 1 -> shipping.revive();
                case 2, 3, 4 -> shipAfter(Duration.ofSeconds(1));
                default -> {
                    shipper.push(MODEL, id, fields);
                    truth.apply(new Change(MODEL, id, Change.Kind.UPDATE, fields));
                }
            }
        }
        index.comeBack();
        shipping.revive();
        shipping.shipAll();
        assertThat(index.documents).isEqualTo(truth.documents);

        assertThat(late).isNotEmpty();
        Collections.shuffle(late, random);
        late.forEach(changes -> changes.forEach(index::apply));
        shipAfter(Duration.ofHours(1));
        assertThat(index.documents).isEqualTo(truth.documents);
    }
}
