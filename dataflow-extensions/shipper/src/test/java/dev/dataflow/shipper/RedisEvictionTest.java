package dev.dataflow.shipper;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.cli.ExitCode;
import dev.dataflow.cli.internal.Commands;
import dev.dataflow.cli.internal.Invocation;
import dev.dataflow.cli.internal.render.CommandTerminal;
import dev.dataflow.cli.internal.render.TerminalCapabilities;
import dev.dataflow.shipper.internal.command.ShipperCommands;
import dev.dataflow.shipper.internal.delivery.QueueStatus;
import dev.dataflow.shipper.internal.queue.ChangeQueue;
import dev.dataflow.shipper.internal.queue.RedisQueue;
import dev.dataflow.testing.TestDatabase;
import dev.dataflow.testing.TestRedis;
import java.io.BufferedReader;
import java.io.PrintWriter;
import java.io.StringReader;
import java.io.StringWriter;
import java.net.http.HttpTimeoutException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.core.StringRedisTemplate;

/** Redis may evict any of the shipper's keys. The lane goes on, and says what it has lost. */
class RedisEvictionTest extends QueueFixture {
    private final String id = UUID.randomUUID().toString();
    /** With characters that mean something in a pattern of keys. */
    private final String prefix = "dataflow-test-[*]-" + id;

    private StringRedisTemplate redis;

    @Override
    TestDatabase.Kind kind() {
        return TestDatabase.Kind.H2;
    }

    @Override
    ChangeQueue newQueue() {
        LettuceConnectionFactory connections =
                new LettuceConnectionFactory(LettuceConnectionFactory.createRedisConfiguration(TestRedis.url()));
        connections.start();
        redis = new StringRedisTemplate(connections);
        resources.push(() -> {
            redis.delete(redis.keys("*" + id + "*"));
            connections.destroy();
        });
        return new RedisQueue(connections, prefix);
    }

    private void evict(String... parts) {
        List<String> keys = Stream.of(parts)
                .map(part -> "{%s}:%s%s"
                        .formatted(prefix, part.startsWith("lane") ? "" : index.name() + "/" + MODEL + ":", part))
                .toList();
        assertThat(redis.delete(keys)).isEqualTo(parts.length);
    }

    private void push(String id) {
        shipper.push(MODEL, id, Map.of("v", 1));
    }

    /** Leaves a failed change, whose request got no answer and so is watched, and a queued one. */
    private void fillEveryKey() {
        push("failed");
        index.before = parcel -> {
            throw new HttpTimeoutException("no answer");
        };
        for (int attempt = 0; attempt <= RULES.maxRetries(); attempt++) {
            shipping.shipAll();
        }
        index.comeBack();
        push("queued");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            undelivered                 | queued        | failed or postponed changes (1), among them the ids failed
            undelivered-due             | failed queued |
            undelivered undelivered-due | queued        | failed or postponed changes (1)
            changes                     | failed        | queued changes (1)
            watched                     | failed queued | a late request may overwrite (1), among them the ids failed
            watched-due                 | failed queued |
            state                       | failed queued |
            state changes               | failed        | the queue's state, and any changes that it held
            lanes                       | failed queued |
            lanes lane-count            | failed queued |
            """)
    void whatIsLeftIsShippedAndWhatIsLostIsTold(String keys, String shipped, String loss) {
        fillEveryKey();
        evict(keys.split(" ", -1));

        shipping.revive();
        assertThat(shipping.shipAll().errors()).isEmpty();
        assertThat(index.documents).containsOnlyKeys(shipped.split(" ", -1));
        push("later");
        shipping.shipAll();

        assertThat(index.documents).containsKey("later");
        assertThat(status(index).waiting() + status(index).failed()).isZero();
        if (loss != null) {
            assertThat(status(index).losses()).singleElement().asString().contains(loss);
            shipping.forgetLosses();
        }
        assertThat(status(index).losses()).isEmpty();
    }

    @Test
    void theCommandsTellOfALossUntilItIsForgotten() {
        shipping.forgetLosses();
        fillEveryKey();
        evict("undelivered");

        assertThat(command(ExitCode.REJECTIONS, "shipper:retry", "--all"))
                .contains("Shipped 1", "among them the ids failed", "--forget-losses");
        assertThat(command(ExitCode.REJECTIONS, "shipper:retry")).contains("Redis has lost");
        assertThat(command(ExitCode.OK, "shipper:status")).contains("Redis has lost");
        assertThat(command(ExitCode.OK, "shipper:status", "--json"))
                .containsOnlyOnce("\"losses\"")
                .containsSubsequence(
                        "\"queues\"", "\"model\"", "\"subscriber\"", "\"active\"", "\"retryAt\"", "\"failures\"");
        command(ExitCode.OK, "shipper:retry", "--forget-losses");
        assertThat(command(ExitCode.OK, "shipper:ship")).doesNotContain("lost");
    }

    private String command(ExitCode expected, String... arguments) {
        StringWriter text = new StringWriter();
        PrintWriter out = new PrintWriter(text);
        CommandTerminal terminal =
                new CommandTerminal(out, out, new BufferedReader(new StringReader("")), TerminalCapabilities.NONE);
        Invocation invocation = new Commands(
                        List.of(new ShipperCommands.Ship(), new ShipperCommands.Retry(), new ShipperCommands.Status()))
                .parse(List.of(arguments), terminal);
        ExitCode code = ((Invocation.Ready) invocation).run(this::bean);
        assertThat(code).as(text.toString()).isEqualTo(expected);
        return text.toString();
    }

    private <T> T bean(Class<T> type) {
        return type.cast(type == Shipping.class ? shipping : new QueueStatus(queue, Set.of(index.name())));
    }

    @Test
    void aPushDoesNotHideALoss() {
        push(3);
        evict("changes");
        push(5);

        assertThat(status(index).losses()).containsExactly("Redis has lost queued changes (3).");
        assertThat(shipping.shipAll().shipped()).isEqualTo(5);
    }

    @Test
    void aPushToAnotherLaneDoesNotHideThisOne() {
        push(3);
        assertThat(status(index).waiting()).isEqualTo(3);
        evict("lanes");
        shipper.push("other", 1, Map.of("v", 1));

        assertThat(shipping.shipAll().shipped()).isEqualTo(4);
    }

    @Test
    void aShipmentDoesNotRemoveWhatWasPushedInPlaceOfItsChanges() {
        push(3);
        index.before = parcel -> {
            index.comeBack();
            evict("changes");
            push("later");
        };
        shipping.shipAll();
        shipping.shipAll();

        assertThat(index.documents).containsOnlyKeys("0", "1", "2", "later");
    }

    @Test
    void aShipmentThatLosesItsStateLosesNoChange() {
        push(3);
        index.before = parcel -> {
            index.comeBack();
            evict("state");
            push("later");
        };

        assertThat(shipping.shipAll().errors()).isEmpty();
        assertThat(index.documents).containsOnlyKeys("0", "1", "2", "later");
    }
}
