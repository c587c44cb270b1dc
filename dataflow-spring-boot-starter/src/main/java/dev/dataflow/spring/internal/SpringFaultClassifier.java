package dev.dataflow.spring.internal;

import dev.dataflow.FaultClassifier;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Knows those of Spring's exceptions that may pass, and carry no cause that says so. */
public final class SpringFaultClassifier implements FaultClassifier {
    /** By name, since spring-web may be absent. */
    private static final Set<String> TRANSIENT = Set.of(
            "TransientDataAccessException",
            "RecoverableDataAccessException",
            "ResourceAccessException",
            "HttpServerErrorException",
            "TooManyRequests",
            "ServiceUnavailable",
            "BadGateway");

    @Override
    public @Nullable Fault classify(Throwable exception) {
        return Stream.<Class<?>>iterate(exception.getClass(), Objects::nonNull, Class::getSuperclass)
                        .anyMatch(type -> TRANSIENT.contains(type.getSimpleName()))
                ? Fault.TRANSIENT
                : null;
    }
}
