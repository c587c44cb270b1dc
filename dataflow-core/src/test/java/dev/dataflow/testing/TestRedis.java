package dev.dataflow.testing;

import org.testcontainers.containers.GenericContainer;

/** Finds the Redis server for tests. */
public final class TestRedis {
    private TestRedis() {}

    public static String url() {
        return Servers.url(
                "DATAFLOW_TEST_REDIS_URL",
                "redis://localhost:6379",
                () -> new GenericContainer<>("redis:7").withExposedPorts(6379),
                server -> "redis://%s:%d".formatted(server.getHost(), server.getFirstMappedPort()));
    }
}
