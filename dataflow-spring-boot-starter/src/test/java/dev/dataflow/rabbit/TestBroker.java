package dev.dataflow.rabbit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.GetResponse;
import dev.dataflow.rabbit.internal.ChannelOpener;
import dev.dataflow.testing.Servers;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.springframework.amqp.rabbit.connection.CachingConnectionFactory;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;

/** Queues of a test's own on a real broker, deleted on closing. */
final class TestBroker implements AutoCloseable {
    enum Version {
        V3("DATAFLOW_TEST_RABBITMQ_URL", "rabbitmq:3.10"),
        V4("DATAFLOW_TEST_RABBITMQ4_URL", "rabbitmq:4");

        private final String variable;
        private final String image;

        Version(String variable, String image) {
            this.variable = variable;
            this.image = image;
        }
    }

    final String url;
    final CachingConnectionFactory factory;
    final Channel channel;
    private final String prefix = "dataflow-test-" + UUID.randomUUID() + ".";
    private final Set<String> names = new HashSet<>();

    TestBroker(Version version) throws IOException {
        url = Servers.url(
                version.variable,
                "amqp://guest:guest@localhost:5672",
                () -> new GenericContainer<>(version.image)
                        .withExposedPorts(5672)
                        .waitingFor(Wait.forLogMessage(".*Server startup complete.*", 1)),
                server -> "amqp://guest:guest@%s:%d".formatted(server.getHost(), server.getFirstMappedPort()));
        factory = new CachingConnectionFactory(URI.create(url));
        channel = ChannelOpener.forConsuming(factory);
        channel.confirmSelect();
    }

    String name(String suffix) {
        names.add(prefix + suffix);
        return prefix + suffix;
    }

    String declare(String suffix) throws IOException {
        return declare(suffix, Map.of("x-queue-type", "quorum"));
    }

    String declare(String suffix, Map<String, Object> arguments) throws IOException {
        return channel.queueDeclare(name(suffix), true, false, false, arguments).getQueue();
    }

    /** The properties of messaging mode on this test's queue {@code jobs}. */
    List<String> messaging(String address, String... more) {
        name("jobs.dead");
        List<String> properties = new ArrayList<>(List.of(
                "dataflow.rabbit.enabled=true",
                "dataflow.rabbit.queue=" + name("jobs"),
                "spring.rabbitmq.addresses=" + address));
        properties.addAll(List.of(more));
        return properties;
    }

    void send(String queue, String... bodies) throws Exception {
        for (String body : bodies) {
            channel.basicPublish("", queue, null, body.getBytes(UTF_8));
        }
        channel.waitForConfirmsOrDie(10_000);
    }

    List<String> take(String queue, int count) {
        List<String> bodies = new ArrayList<>();
        App.until(() -> {
            for (GetResponse got; (got = channel.basicGet(queue, true)) != null; ) {
                bodies.add(new String(got.getBody(), UTF_8));
            }
            return bodies.size() >= count;
        });
        return bodies;
    }

    void awaitConsumers(String queue, int count) {
        App.until(() -> {
            Channel probe = ChannelOpener.forConsuming(factory);
            try {
                return probe.consumerCount(queue) == count;
            } catch (IOException notYetDeclared) {
                return false;
            } finally {
                ChannelOpener.close(probe);
            }
        });
    }

    @Override
    public void close() throws IOException {
        Channel cleaning = ChannelOpener.forConsuming(factory);
        for (String name : names) {
            cleaning.queueDelete(name);
            cleaning.exchangeDelete(name);
        }
        factory.destroy();
    }
}
