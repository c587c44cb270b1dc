package dev.dataflow.shipper;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.dataflow.RejectedItemException;
import dev.dataflow.Writer;
import dev.dataflow.job.Figures;
import dev.dataflow.runtime.Duty;
import dev.dataflow.runtime.ExtensionStore;
import dev.dataflow.runtime.internal.database.Migrations;
import dev.dataflow.runtime.internal.database.StoreAccess;
import dev.dataflow.runtime.internal.database.StoreDatabase;
import dev.dataflow.shipper.autoconfigure.DataflowShipperAutoConfiguration;
import dev.dataflow.testing.TestDatabase;
import java.lang.reflect.Proxy;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

class ShipperAutoConfigurationTest {
    @AutoClose
    private static final TestDatabase DATABASE = TestDatabase.create(TestDatabase.Kind.H2);

    private final Mirror mirror = new Mirror("mirror-" + UUID.randomUUID());
    private final ApplicationContextRunner bare = new ApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(DataflowShipperAutoConfiguration.class))
            .withBean(
                    ExtensionStore.class,
                    () -> new StoreAccess(StoreDatabase.of(DATABASE), List.of(), Migrations::update));
    private final ApplicationContextRunner application = bare.withBean(Mirror.class, () -> mirror)
            .withPropertyValues("dataflow.shipper.subscribers=" + mirror.name());

    @SuppressWarnings("ArrayRecordComponent") // Equal arrays must not count as a change.
    record OrderLine(int id, String name, int[] sizes, BigDecimal price) {}

    @Test
    void aModelHasItsOwnRulesAndTheDefaultsHoldForOthers() {
        TestClock clock = new TestClock();
        application
                .withBean("dataflowShipperClock", InstantSource.class, () -> clock)
                .withPropertyValues("dataflow.shipper.models.OrderLine.max-size=2")
                .run(context -> {
                    Shipper shipper = context.getBean(Shipper.class);
                    Shipping shipping = context.getBean(Shipping.class);
                    shipper.pushMany(OrderLine.class, List.of(Map.of("id", 1), Map.of("id", 2)), "id");
                    shipper.pushMany(
                            "other",
                            IntStream.range(0, 9)
                                    .mapToObj(id -> Map.of("id", id))
                                    .toList(),
                            "id");
                    assertThat(shipping.shipDue().shipped()).isEqualTo(2);
                    assertThat(mirror.parcels.get(0).get(0).model()).isEqualTo("order-line");

                    clock.advance(Duration.ofSeconds(299));
                    assertThat(shipping.shipDue().shipped()).isZero();
                    assertThat(context.getBean(Figures.class).read())
                            .contains(new Figures.Line(mirror.name() + "/other", List.of(9L, 299L, 0L, 0L, 0L)));
                    clock.advance(Duration.ofSeconds(1));
                    context.getBean(Duty.class).runOnce();
                    await().until(() -> mirror.documents.size() == 9);
                });
    }

    @Test
    void findsTheChangedFieldsOfARecord() {
        application.run(context -> {
            Shipper shipper = context.getBean(Shipper.class);
            OrderLine before = new OrderLine(1, "Tea", new int[] {1}, BigDecimal.ONE);
            OrderLine after = new OrderLine(1, null, new int[] {1}, BigDecimal.TEN);
            shipper.pushChanged("all", before, after);
            shipper.pushChanged("named", before, after, "price", "sizes");
            shipper.pushChanged("nothing", before, after, "sizes");
            shipper.pushChanged("new", null, before);
            context.getBean(Shipping.class).shipAll();

            assertThat(mirror.documents).containsOnlyKeys("all", "named", "new");
            assertThat(mirror.documents.get("all"))
                    .containsOnlyKeys("name", "price")
                    .containsEntry("name", null);
            assertThat(mirror.documents.get("named")).isEqualTo(Map.of("price", 10));
            assertThat(mirror.documents.get("new")).hasSize(4);
            assertThatThrownBy(() -> shipper.pushChanged(1, before, after, "prize"))
                    .hasMessageContainingAll("no field 'prize'", "price");
        });
    }

    @Test
    void refusesBadPushesWhole() {
        application.run(context -> {
            Shipper shipper = context.getBean(Shipper.class);
            assertThatThrownBy(() -> shipper.pushMany("product", List.of(Map.of("id", 1), Map.of("sku", 2)), "id"))
                    .hasMessageContainingAll("change 2", "no field 'id'");
            assertThatThrownBy(() -> shipper.push("product", " ", Map.of("v", 1)))
                    .hasMessageContaining("no id");
            assertThatThrownBy(() -> shipper.delete("a/b", 1)).hasMessageContaining("cannot name a model");
            assertThat(context.getBean(Shipping.class).shipAll().shipped()).isZero();
        });
    }

    @Test
    void aMappingThatThrowsOrAWriterThatRejectsFailsThatChangeAlone() {
        List<String> written = new ArrayList<>();
        Writer<Change> picky = change -> {
            if (change.id().equals("2")) {
                throw new RejectedItemException("not two");
            }
            written.add(change.id());
        };
        bare.withPropertyValues("dataflow.shipper.subscribers=picky")
                .withBean(Subscriber.class, () -> Subscriber.of("picky", () -> picky))
                .withBean(
                        "own",
                        FieldMapping.class,
                        () -> FieldMapping.of("part").transform((value, field, to) -> 6 / (int) value))
                .withBean(
                        "others",
                        FieldMapping.class,
                        () -> FieldMapping.of("part").to("other").transform((value, field, to) -> {
                            throw new AssertionError();
                        }))
                .run(context -> {
                    Shipper shipper = context.getBean(Shipper.class);
                    Shipping shipping = context.getBean(Shipping.class);
                    IntStream.range(0, 4).forEach(id -> shipper.push("part", id, Map.of("v", id)));
                    shipping.shipAll();
                    shipping.revive();
                    assertThat(shipping.shipAll()).isEqualTo(new Shipping.Report(1, 0, 2, 0, List.of()));

                    assertThat(written).containsExactly("1", "3");
                    assertThat(context.getBean(ShipperStatus.class).queues().stream()
                                    .flatMap(queue -> queue.failures().stream()))
                            .containsExactlyInAnyOrder(
                                    new ShipperStatus.Failure(
                                            "0",
                                            "Its fields could not be mapped: java.lang.ArithmeticException: / by zero"),
                                    new ShipperStatus.Failure("2", "not two"));
                });
    }

    @ParameterizedTest
    @MethodSource
    <T> void theUsersBeanTakesThePlaceOfTheBuiltInOne(Class<T> type, String name) {
        T own = type.cast(Proxy.newProxyInstance(
                type.getClassLoader(),
                new Class<?>[] {type},
                (proxy, method, arguments) -> method.invoke(name, arguments)));

        application
                .withBean(name, type, () -> own)
                .run(context -> assertThat(context.getBean(type)).isSameAs(own));
    }

    static Stream<Arguments> theUsersBeanTakesThePlaceOfTheBuiltInOne() {
        return Stream.of(
                Arguments.of(Shipper.class, "own"),
                Arguments.of(Shipping.class, "own"),
                Arguments.of(ShipperStatus.class, "own"),
                Arguments.of(Figures.class, "dataflowShipperFigures"),
                Arguments.of(Duty.class, "dataflowShipperDuty"));
    }

    @Test
    void workersShipThroughTheUsersShipping() {
        Shipping own = (Shipping) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Shipping.class},
                (proxy, method, arguments) -> method.getName().equals("shipDue")
                        ? new Shipping.Report(7, 0, 0, 0, List.of())
                        : method.invoke("own", arguments));

        application
                .withBean(Shipping.class, () -> own)
                .run(context ->
                        assertThat(context.getBean(Duty.class).runOnce()).isEqualTo(7));
    }

    @Test
    void namesWhatIsWrongInTheSettings() {
        application
                .withPropertyValues("dataflow.shipper.models.product.max-size=0")
                .run(context -> assertThat(context)
                        .getFailure()
                        .rootCause()
                        .hasMessage("dataflow.shipper.models.product.max-size is 0. Give more than 0."));
        application
                .withPropertyValues("dataflow.shipper.queue=redis")
                .run(context -> assertThat(context)
                        .getFailure()
                        .rootCause()
                        .hasMessageContaining("spring-boot-starter-data-redis"));
    }
}
