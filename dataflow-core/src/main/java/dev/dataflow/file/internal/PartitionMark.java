package dev.dataflow.file.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dataflow.JobContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Says which partition wrote a file, so that the same partition of a later job may replace it and no other can. It is an
 * extended attribute, and so is published and removed with the file itself.
 *
 * @param label a digest of the partition's label
 * @param value a digest of its value
 * @param slot tells jobs apart: the partitions of one job share it
 */
record PartitionMark(String label, String value, String slot) {

    private static final String ATTRIBUTE = "user:dataflow.partition";

    /** Null for a job that is no partition. */
    static @Nullable PartitionMark of(JobContext job) {
        return job.partition()
                .map(share -> new PartitionMark(
                        digest(share.label()),
                        digest(share.value()),
                        job.slot().toInstant().toString()))
                .orElse(null);
    }

    private static String digest(String text) {
        return UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).toString();
    }

    void putOn(Path file) {
        try {
            Files.setAttribute(
                    file, ATTRIBUTE, String.join(" ", label, value, slot).getBytes(UTF_8));
        } catch (IOException | UnsupportedOperationException e) {
            // A file system without extended attributes: the next job is refused, and says why.
        }
    }

    /** Whether an earlier attempt at this partition wrote the file, or another job's partition of the same label. */
    boolean owns(Path file) {
        try {
            String[] found = new String((byte[]) Files.getAttribute(file, ATTRIBUTE), UTF_8).split(" ", -1);
            return found.length == 3 && found[0].equals(label) && (found[1].equals(value) || !found[2].equals(slot));
        } catch (IOException | UnsupportedOperationException | IllegalArgumentException unmarked) {
            return false;
        }
    }
}
