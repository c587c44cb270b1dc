package dev.dataflow.file.internal;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.apache.commons.io.function.IORunnable;

/** Lets one job at a time, in any process, add to a file. */
final class AppendLock {
    private AppendLock() {}

    // Synchronized, because a file lock belongs to the whole process.
    static synchronized void holding(Path file, IORunnable work) throws IOException {
        Path path = file.resolveSibling("." + file.getFileName() + ".lock");
        while (true) {
            try (FileChannel lock = FileChannel.open(path, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
                lock.lock();
                if (lock.size() == 0) {
                    try {
                        work.run();
                    } finally {
                        // The byte tells those who wait on the deleted file to start again.
                        Files.delete(path);
                        lock.write(ByteBuffer.allocate(1));
                    }
                    return;
                }
            }
        }
    }
}
