package dev.dataflow.file.internal;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.List;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;
import org.apache.commons.io.IOUtils;

/**
 * Tells whether files have changed. Their content decides, so that a fresh copy of the same file resumes; where reading
 * it all would hold up the first commit, their times of change do. A run that stores no position never pays for it.
 */
final class FileFingerprint {
    private static final long MAX_HASHED_BYTES = 256L << 20;

    private FileFingerprint() {}

    static String of(List<WatchedFile> files) {
        try {
            long size = files.stream().mapToLong(WatchedFile::size).sum();
            CRC32C hash = new CRC32C();
            byte[] buffer = new byte[1 << 16];
            for (WatchedFile file : files) {
                String label =
                        file.size() + (size > MAX_HASHED_BYTES ? file.path.toString() + file.modifiedMillis() : "/");
                hash.update(label.getBytes(StandardCharsets.UTF_8));
                if (size <= MAX_HASHED_BYTES) {
                    try (InputStream in = Files.newInputStream(file.path)) {
                        IOUtils.copyLarge(in, new CheckedOutputStream(OutputStream.nullOutputStream(), hash), buffer);
                    }
                }
                if (file.hasChanged()) {
                    return unrepeatable();
                }
            }
            return size + "-" + Long.toHexString(hash.getValue());
        } catch (IOException e) {
            return unrepeatable();
        }
    }

    /** What this run is reading is gone from its path, so no later run may go on from it. */
    private static String unrepeatable() {
        return "changed-" + PathTemplate.token();
    }
}
