package dev.dataflow.launch.internal;

import dev.dataflow.DataflowException;

/** Refuses to start under a Spring Boot on which Dataflow cannot work. Releases of 4.x after those tested may try. */
final class BootVersionCheck {

    private BootVersionCheck() {}

    static void check(String version) {
        if (!version.startsWith("3.5.") && !version.startsWith("4.")) {
            throw new DataflowException(
                    "Dataflow does not work on Spring Boot %s. Use Spring Boot 3.5, 4.0, 4.1 or 4.2."
                            .formatted(version));
        }
    }
}
