package dev.dataflow.shipper.autoconfigure;

import dev.dataflow.DataflowException;
import dev.dataflow.shipper.internal.queue.ChangeQueue;
import dev.dataflow.shipper.internal.queue.RedisQueue;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.util.ClassUtils;

/** Makes the Redis queue, whose libraries may be missing. */
final class RedisQueues {
    private RedisQueues() {}

    static ChangeQueue create(BeanFactory beans, String keyPrefix) {
        boolean present = ClassUtils.isPresent(
                "org.springframework.data.redis.core.StringRedisTemplate", RedisQueues.class.getClassLoader());
        RedisConnectionFactory connections =
                present ? beans.getBeanProvider(RedisConnectionFactory.class).getIfAvailable() : null;
        if (connections == null) {
            throw new DataflowException(
                    "dataflow.shipper.queue is redis, but the application has no connection to Redis."
                            + " Add org.springframework.boot:spring-boot-starter-data-redis.");
        }
        return new RedisQueue(connections, keyPrefix);
    }
}
