package dev.dataflow.testing;

import java.nio.file.Files;
import java.nio.file.Path;

/** Public sample files, which are kept beside the checkout and not in it. */
public final class SharedData {

    private SharedData() {}

    /** The file or folder under {@code DATAFLOW_TEST_DATA}, by default {@code ../shared/data}; skips without it. */
    public static Path path(String name) {
        // Tests run in their module's folder, and an extension's is one level deeper.
        String root = Files.isDirectory(Path.of("../dataflow-core")) ? ".." : "../..";
        Path path = Path.of(System.getenv().getOrDefault("DATAFLOW_TEST_DATA", root + "/../shared/data"), name)
                .toAbsolutePath()
                .normalize();
        if (Files.notExists(path)) {
            Servers.unavailable("Set DATAFLOW_TEST_DATA to the folder of public sample files.");
        }
        return path;
    }
}
