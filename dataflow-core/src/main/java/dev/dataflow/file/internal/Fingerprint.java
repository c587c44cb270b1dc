package dev.dataflow.file.internal;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.zip.CRC32C;

/**
 * Tells whether files have changed. Their content decides, so that a fresh copy of the same file resumes; where reading
 * it all would hold up the first commit, their times of change do. A run that stores no position never pays for it.
 */
final class Fingerprint implements Supplier<String> {
    private static final long MAX_HASHED_BYTES = 256L << 20;
    private static final String CHANGED = "changed-";

    private final List<Path> files;
    private final List<Stamp> stamps;

    private record Stamp(long size, String modified) {}

    Fingerprint(List<Path> files) throws IOException {
        this.files = files;
        this.stamps = stamps();
    }

    private List<Stamp> stamps() throws IOException {
        List<Stamp> now = new ArrayList<>();
        for (Path file : files) {
            BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
            now.add(new Stamp(
                    attributes.size(),
                    Long.toString(attributes.lastModifiedTime().toMillis())));
        }
        return now;
    }

    @Override
    public String get() {
        try {
            long size = stamps.stream().mapToLong(Stamp::size).sum();
            CRC32C hash = new CRC32C();
            byte[] buffer = new byte[1 << 16];
            for (int i = 0; i < files.size(); i++) {
                Stamp stamp = stamps.get(i);
                String label = stamp.size + (size > MAX_HASHED_BYTES ? files.get(i) + stamp.modified : "/");
                hash.update(label.getBytes(StandardCharsets.UTF_8));
                if (size <= MAX_HASHED_BYTES) {
                    add(files.get(i), buffer, hash);
                }
            }
            return stamps().equals(stamps) ? size + "-" + Long.toHexString(hash.getValue()) : unrepeatable();
        } catch (IOException e) {
            return unrepeatable();
        }
    }

    /** What this run is reading is gone from its path, so no later run may go on from it. */
    private static String unrepeatable() {
        return CHANGED + PathTemplate.token();
    }

    private static void add(Path file, byte[] buffer, CRC32C hash) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
                hash.update(buffer, 0, count);
            }
        }
    }
}
