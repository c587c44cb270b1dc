package dev.dataflow.folder.internal;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Shows that somebody is at work in a folder, by a lock beside it that dies with the process. */
final class FolderLock implements Closeable {
    // Closing any channel to a file drops all of this process's locks on it, so its own must not be probed.
    private static final Set<String> HELD = ConcurrentHashMap.newKeySet();

    private final Path file;
    private final FileChannel channel;

    private FolderLock(Path file, FileChannel channel) {
        this.file = file;
        this.channel = channel;
    }

    static Path fileOf(Path folder) {
        return folder.resolveSibling(folder.getFileName() + ".lock");
    }

    /** Returns null if somebody else is there. */
    static @Nullable FolderLock at(Path folder) throws IOException {
        Path file = fileOf(folder);
        if (!HELD.add(file.getFileName().toString())) {
            return null;
        }
        FileChannel channel = null;
        boolean locked = false;
        try {
            channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            locked = channel.tryLock() != null;
            return locked ? new FolderLock(file, channel) : null;
        } finally {
            if (!locked) {
                release(file, channel);
            }
        }
    }

    private static void release(Path file, @Nullable FileChannel channel) throws IOException {
        try {
            IOUtils.close(channel);
        } finally {
            HELD.remove(file.getFileName().toString());
        }
    }

    @Override
    public void close() throws IOException {
        try {
            Files.deleteIfExists(file);
        } finally {
            release(file, channel);
        }
    }
}
