package dev.dataflow.shipper;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.dataflow.shipper.internal.queue.ChangeQueue;
import dev.dataflow.shipper.internal.queue.RedisQueue;
import dev.dataflow.testing.Servers;
import dev.dataflow.testing.TestDatabase;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.data.redis.connection.RedisConnection;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.core.StringRedisTemplate;

/** On a Redis of its own, since it lowers the server's limit on memory. */
class FullRedisTest extends QueueFixture {
    private LettuceConnectionFactory connections;

    @Override
    TestDatabase.Kind kind() {
        return TestDatabase.Kind.H2;
    }

    @Override
    ChangeQueue newQueue() {
        try {
            int port;
            try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
                port = free.getLocalPort();
            }
            Process redis = new ProcessBuilder("redis-server", "--bind", "127.0.0.1", "--port", "" + port, "--save", "")
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .start();
            resources.push(() -> redis.destroyForcibly().waitFor());
            connections = new LettuceConnectionFactory("127.0.0.1", port);
        } catch (IOException e) {
            Servers.unavailable("To run this test, install redis-server");
        }
        connections.start();
        resources.push(connections::destroy);
        ChangeQueue own = new RedisQueue(connections, "full");
        await().ignoreExceptions().until(() -> own.lanes().isEmpty());
        return own;
    }

    @Test
    void aRedisThatIsFullTakesNoPushButStillDrains() {
        push(5);
        failForGood();
        push(10);
        try (RedisConnection connection = connections.getConnection()) {
            connection.serverCommands().setConfig("maxmemory", "1");
        }

        assertThatThrownBy(() -> push(1)).hasMessageContaining("OOM");
        assertThat(shipping.revive()).isEqualTo(5);
        assertThat(shipping.shipAll().errors()).isEmpty();
        assertThat(index.documents).hasSize(10);
        assertThat(status(index).waiting()).isZero();

        StringRedisTemplate redis = new StringRedisTemplate(connections);
        redis.delete(List.of("{full}:lane-count", "{full}:" + index.name() + "/" + MODEL + ":state"));
        assertThat(status(index).losses()).hasSize(1);
    }
}
