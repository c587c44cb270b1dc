package dev.dataflow.spring.batch.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dataflow.DataflowException;
import dev.dataflow.spring.Resources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.Resource;
import org.springframework.util.DigestUtils;
import org.springframework.util.function.SingletonSupplier;

/** The files of a Spring Batch reader, which itself counts items and never notices that its file has changed. */
final class ItemReaderFiles {
    private final Map<Path, BasicFileAttributes> local = new HashMap<>();
    private final @Nullable Supplier<String> fingerprint;

    ItemReaderFiles(List<Resource> resources) throws IOException {
        List<Supplier<String>> fingerprints = new ArrayList<>();
        for (Resource resource : resources) {
            // The reader decides what a missing one means.
            Supplier<String> one =
                    resource.isReadable() ? Resources.source(resource).list().fingerprint() : null;
            if (one != null) {
                fingerprints.add(one);
            }
            if (one != null && resource.isFile()) {
                Path file = resource.getFile().toPath();
                local.put(file, Files.readAttributes(file, BasicFileAttributes.class));
            }
        }
        fingerprint = resources.isEmpty() || fingerprints.size() < resources.size()
                ? null
                : SingletonSupplier.of(() -> digestOf(fingerprints));
    }

    /** Sorted, since a reader of several files sorts them only as it opens. */
    private static String digestOf(List<Supplier<String>> fingerprints) {
        String all = fingerprints.stream().map(Supplier::get).sorted().collect(Collectors.joining(" "));
        return DigestUtils.md5DigestAsHex(all.getBytes(UTF_8));
    }

    /** Text that differs once any file has changed; null if there are none, or one cannot tell. */
    @Nullable
    String fingerprint() {
        return fingerprint == null ? null : fingerprint.get();
    }

    /** Throws if a local file has been written to. One that was moved or replaced is still read as it was opened. */
    void checkUnchanged() {
        local.forEach((file, before) -> {
            if (wasWritten(file, before)) {
                throw new DataflowException(
                        "The file %s changed while it was read. Look at what the job has written, then retry it from the start."
                                .formatted(file));
            }
        });
    }

    private static boolean wasWritten(Path file, BasicFileAttributes before) {
        try {
            BasicFileAttributes now = Files.readAttributes(file, BasicFileAttributes.class);
            return Objects.equals(now.fileKey(), before.fileKey())
                    && (now.size() != before.size() || !now.lastModifiedTime().equals(before.lastModifiedTime()));
        } catch (IOException moved) {
            return false;
        }
    }
}
