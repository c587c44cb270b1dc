package dev.dataflow.shipper;

import dev.dataflow.shipper.internal.queue.ChangeQueue;
import dev.dataflow.shipper.internal.queue.RedisQueue;
import dev.dataflow.testing.TestDatabase;
import dev.dataflow.testing.TestRedis;
import java.util.UUID;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.core.StringRedisTemplate;

class RedisQueueTest extends QueueContract {
    @Override
    TestDatabase.Kind kind() {
        return TestDatabase.Kind.H2;
    }

    @Override
    ChangeQueue newQueue() {
        LettuceConnectionFactory connections =
                new LettuceConnectionFactory(LettuceConnectionFactory.createRedisConfiguration(TestRedis.url()));
        connections.start();
        String prefix = "dataflow-test-" + UUID.randomUUID();
        resources.push(() -> {
            StringRedisTemplate redis = new StringRedisTemplate(connections);
            redis.delete(redis.keys("{" + prefix + "}*"));
            connections.destroy();
        });
        return new RedisQueue(connections, prefix);
    }
}
