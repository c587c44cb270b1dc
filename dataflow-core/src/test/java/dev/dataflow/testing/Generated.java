package dev.dataflow.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** Files that are kept in the repository, but follow from the code. {@code -Dregenerate} writes them anew. */
public final class Generated {
    private Generated() {}

    public static void assertCurrent(Path file, String content) throws IOException {
        if (Boolean.getBoolean("regenerate")) {
            Files.createDirectories(file.getParent());
            Files.writeString(file, content);
        }
        assertThat(file)
                .as("%s is out of date. Run this test with -Dregenerate.", file)
                .content(StandardCharsets.UTF_8)
                .isEqualToNormalizingNewlines(content);
    }
}
