package dev.dataflow.contracts;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.GetResponse;
import dev.dataflow.Guarantee;
import dev.dataflow.Reader;
import dev.dataflow.rabbit.Rabbit;
import dev.dataflow.rabbit.RabbitWriter;
import dev.dataflow.testing.Servers;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.function.Executable;
import org.springframework.amqp.rabbit.connection.CachingConnectionFactory;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;

class RabbitContractsTest {
    private final CachingConnectionFactory broker = new CachingConnectionFactory(URI.create(Servers.url(
            "DATAFLOW_TEST_RABBITMQ_URL",
            "amqp://guest:guest@localhost:5672",
            () -> new GenericContainer<>("rabbitmq:3.10")
                    .withExposedPorts(5672)
                    .waitingFor(Wait.forLogMessage(".*Server startup complete.*", 1)),
            server -> "amqp://guest:guest@%s:%d".formatted(server.getHost(), server.getFirstMappedPort()))));
    private final Channel channel = broker.createConnection().createChannel(false);
    private final String queue = "dataflow-test-" + UUID.randomUUID();

    private void emptyQueue() throws IOException {
        channel.queueDelete(queue);
        channel.queueDeclare(queue, false, false, false, Map.of());
    }

    @AfterEach
    void deleteQueue() throws IOException {
        channel.queueDelete(queue);
        broker.destroy();
    }

    @Nested
    class Reading extends ArticleReaderContract {
        @Override
        protected void resetSource() throws Exception {
            emptyQueue();
            channel.confirmSelect();
            for (String body : Article.JSON) {
                channel.basicPublish(
                        "",
                        queue,
                        new AMQP.BasicProperties.Builder()
                                .messageId(UUID.randomUUID().toString())
                                .build(),
                        body.getBytes(StandardCharsets.UTF_8));
            }
            channel.waitForConfirmsOrDie(10_000);
        }

        @Override
        protected Reader<Article> newReader() {
            return Rabbit.read(broker, queue, Article.class, Duration.ofMillis(20));
        }

        @Override
        protected Optional<Executable> sourceLoss() {
            return Optional.of(() -> channel.queueDelete(queue));
        }
    }

    @Nested
    class Writing extends ArticleWriterContract {
        private final List<Article> received = new ArrayList<>();

        @Override
        protected void resetTarget() throws IOException {
            emptyQueue();
            received.clear();
        }

        @Override
        protected RabbitWriter<Article> newWriter() {
            return Rabbit.write(broker, queue);
        }

        @Override
        protected List<Article> readTarget() throws IOException {
            for (GetResponse got; (got = channel.basicGet(queue, true)) != null; ) {
                received.add(Article.ofJson(new String(got.getBody(), StandardCharsets.UTF_8)));
            }
            return received;
        }

        @Override
        protected Guarantee guarantee() {
            return Guarantee.NEVER_RERUN;
        }
    }

    @Nested
    class WritingWithIds extends Writing {
        @Override
        protected RabbitWriter<Article> newWriter() {
            return super.newWriter().withMessageId(article -> article.name().strip());
        }

        @Override
        protected Guarantee guarantee() {
            return Guarantee.AT_LEAST_ONCE;
        }

        @Override
        protected Optional<Article> refusedItem() {
            return NAMELESS;
        }
    }
}
