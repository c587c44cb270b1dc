package dev.dataflow.testing;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.junit.jupiter.api.Assumptions;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.GenericContainer;

/** Finds the server that a test needs: by an environment variable, else in Docker, else the test is skipped. */
public final class Servers {
    private static final Map<String, String> STARTED = new HashMap<>();

    private Servers() {}

    /**
     * @param variable the environment variable that holds the server's URL
     * @param example a value of the variable, for the message of a skipped test
     */
    public static synchronized String url(
            String variable,
            String example,
            Supplier<GenericContainer<?>> container,
            Function<GenericContainer<?>, String> urlOf) {
        String given = System.getenv(variable);
        if (given != null && !given.isBlank()) {
            return given;
        }
        if (!STARTED.containsKey(variable)) {
            STARTED.put(variable, startInDocker(variable, example, container, urlOf));
        }
        String url = STARTED.get(variable);
        return url != null ? url : unavailable(howToEnable(variable, example));
    }

    /** Skips the test, or fails it where {@code DATAFLOW_TEST_REQUIRE_SERVERS} is set. */
    public static String unavailable(String howToEnable) {
        if (System.getenv("DATAFLOW_TEST_REQUIRE_SERVERS") != null) {
            throw new AssertionError(howToEnable);
        }
        return Assumptions.abort(howToEnable);
    }

    private static String startInDocker(
            String variable,
            String example,
            Supplier<GenericContainer<?>> container,
            Function<GenericContainer<?>, String> urlOf) {
        if (!DockerClientFactory.instance().isDockerAvailable()) {
            System.err.println("Skipping some tests. " + howToEnable(variable, example));
            return null;
        }
        // Testcontainers removes it when this JVM ends.
        GenericContainer<?> started = container.get();
        started.start();
        return urlOf.apply(started);
    }

    private static String howToEnable(String variable, String example) {
        return "To run them, start Docker or set %s, for example to %s".formatted(variable, example);
    }
}
