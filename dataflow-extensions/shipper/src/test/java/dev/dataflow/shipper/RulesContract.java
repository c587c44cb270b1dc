package dev.dataflow.shipper;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** When a queue ships, and what becomes of a shipment that fails. */
abstract class RulesContract extends QueueFixture {
    private static final Duration TICK = Duration.ofMillis(1);

    @Test
    void shipsWhenFullAndThenTakesAllThatIsWaiting() {
        push(9);
        assertThat(shipping.shipDue().shipments()).isZero();
        push(1);
        assertThat(shipping.shipDue().shipped()).isEqualTo(9);

        push(5_100);
        assertThat(shipping.shipDue()).isEqualTo(new Shipping.Report(1, 5_100, 0, 0, List.of()));
        assertThat(index.parcels).extracting(List::size).containsExactly(9, 5_000, 100);
        assertThat(status(index).waiting()).isZero();
    }

    @Test
    void largeChangesComeInSmallParcels() {
        IntStream.range(0, 3).forEach(id -> shipper.push(MODEL, id, Map.of("text", "x".repeat(1_500_000))));
        shipping.shipAll();
        assertThat(index.parcels).extracting(List::size).containsExactly(2, 1);
    }

    @Test
    void shipsWhenTheOldestHasWaitedLongEnough() {
        push(1);
        assertThat(status(index).oldest()).isEqualTo(clock.instant());
        assertThat(shipAfter(RULES.maxWait().minus(TICK)).shipments()).isZero();
        push(2);
        assertThat(shipAfter(TICK).shipped()).isEqualTo(2);
    }

    @Test
    void theRateIsCountedAcrossProcesses() {
        Shipping other = process(index);
        for (int i = 0; i < 10; i++) {
            push(10);
            assertThat((i % 2 == 0 ? shipping : other).shipDue().shipments()).isOne();
            clock.advance(Duration.ofSeconds(1));
        }
        push(10);
        assertThat(shipAfter(Duration.ofSeconds(50).minus(TICK)).shipments()).isZero();
        assertThat(shipAfter(TICK).shipments()).isOne();
        push(10);
        assertThat(other.shipDue().shipments()).isZero();
        assertThat(other.shipAll().shipments()).isOne();
    }

    @Test
    void retriesWithBackOffThenKeepsTheChangesAsFailedUntilRevived() {
        index.goDown();
        push(10);
        assertThat(shipping.shipDue().errors()).singleElement().asString().contains("down");
        shipper.push(MODEL, "later", Map.of("v", 1));
        for (int retry = 0; retry < 3; retry++) {
            Duration wait = BACK_OFF.multipliedBy(1L << retry);
            assertThat(status(index).attempts()).isEqualTo(retry + 1);
            assertThat(status(index).retryAt()).isEqualTo(clock.instant().plus(wait));
            assertThat(shipAfter(wait.minus(TICK)).shipments()).isZero();
            assertThat(shipAfter(TICK).shipments()).isOne();
        }
        assertThat(status(index).failed()).isEqualTo(10);
        assertThat(status(index).failures())
                .hasSize(10)
                .allMatch(failure -> failure.reason().contains("down"));

        index.comeBack();
        shipAfter(Duration.ofDays(1));
        assertThat(index.documents).containsOnlyKeys("later");
        assertThat(shipping.revive()).isGreaterThanOrEqualTo(10);
        assertThat(status(index).waiting()).isEqualTo(10);
        assertThat(shipping.shipDue().shipped()).isEqualTo(10);
        assertThat(status(index))
                .isEqualTo(new ShipperStatus.Queue(
                        MODEL, index.name(), true, 0, null, 0, 0, null, null, List.of(), List.of()));
    }

    @Test
    void aRevivedChangeThatFailsAgainIsKeptAgain() {
        push(1);
        failForGood();
        shipping.revive();
        failForGood();
        assertThat(status(index).failed()).isOne();
        assertThat(status(index).waiting()).isZero();
    }

    @Test
    void aRefusedChangeFailsAloneAndIsForgottenOnceCorrected() {
        shipper.push(MODEL, 1, Map.of("stock", "bad"));
        shipper.push(MODEL, 2, Map.of("stock", 2));
        assertThat(shipping.shipAll()).isEqualTo(new Shipping.Report(1, 1, 1, 0, List.of()));
        assertThat(status(index).failures()).containsExactly(new ShipperStatus.Failure("1", "a bad value"));

        shipper.push(MODEL, 1, Map.of("stock", 1));
        shipping.shipAll();
        assertThat(status(index).failed()).isZero();
    }

    @Test
    void aPostponedChangeStaysQueuedUntilAccepted() {
        List<Change> accepted = new ArrayList<>();
        AtomicInteger busy = new AtomicInteger(6);
        Subscriber slow = new Subscriber() {
            @Override
            public String name() {
                return index.name();
            }

            @Override
            public void deliver(Parcel parcel) {
                if (busy.getAndDecrement() > 0) {
                    parcel.postpone(0, "busy");
                } else {
                    accepted.addAll(parcel.changes());
                }
            }
        };
        shipping = process(slow);
        shipper.push(MODEL, 1, Map.of("a", 1, "b", 1));
        assertThat(shipping.shipAll().postponed()).isOne();
        assertThat(shipAfter(BACK_OFF.minus(TICK)).shipments()).isZero();
        IntStream.range(0, 5)
                .forEach(retry ->
                        assertThat(shipAfter(Duration.ofHours(1)).postponed()).isOne());
        assertThat(status(index).error()).isEqualTo("busy");

        shipper.push(MODEL, 1, Map.of("b", 2));
        push(10);
        shipping.shipDue();
        assertThat(accepted)
                .filteredOn(change -> change.id().equals("1"))
                .singleElement()
                .extracting(Change::fields)
                .isEqualTo(Map.of("a", 1, "b", 2, "id", 1));
        assertThat(status(index).waiting()).isZero();
    }

    @Test
    void eachSubscriberIsOnItsOwn() {
        Mirror broken = new Mirror(index.name() + "-broken");
        Mirror elsewhere = new Mirror(index.name() + "-elsewhere");
        broken.before = parcel -> {
            await().until(() -> !index.documents.isEmpty());
            throw new IllegalStateException("down");
        };
        shipperFor(broken, index, elsewhere).push(MODEL, 1, Map.of("v", 1));
        Shipping here = process(broken, index);

        assertThat(here.shipAll().errors()).singleElement().asString().contains("down");
        broken.comeBack();
        here.shipAll();

        assertThat(index.parcels).hasSize(1);
        assertThat(broken.documents).containsOnlyKeys("1");
        assertThat(status(elsewhere).active()).isFalse();
        assertThat(status(elsewhere).waiting()).isOne();
        assertThat(process(elsewhere).shipAll().shipped()).isOne();
    }
}
