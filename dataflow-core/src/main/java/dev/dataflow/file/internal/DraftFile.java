package dev.dataflow.file.internal;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.io.output.CloseShieldOutputStream;

/**
 * A hidden file that is being written, and is deleted unless it is renamed. It is locked while its process lives, which
 * tells the leftovers of killed runs from the work of running ones.
 */
public final class DraftFile implements Closeable {
    static final String PREFIX = ".dataflow-";
    private static final String SUFFIX = ".tmp";

    // Closing any channel to a file drops all of this process's locks on it, so its own drafts must not be probed.
    private static final Set<String> OWN = ConcurrentHashMap.newKeySet();

    private final Path path;
    private final FileChannel channel;
    private final SyncingStream stream;

    private DraftFile(Path path) throws IOException {
        this.path = path;
        OWN.add(path.getFileName().toString());
        try {
            this.channel = FileChannel.open(path, CREATE_NEW, READ, WRITE);
        } catch (IOException e) {
            OWN.remove(path.getFileName().toString());
            throw e;
        }
        this.stream = new SyncingStream(channel);
    }

    static DraftFile in(Path folder) throws IOException {
        if (removeLeftovers(folder)) {
            DraftFolder.recover(folder);
        }
        while (true) {
            DraftFile draft = new DraftFile(folder.resolve(PREFIX + PathTemplate.token() + SUFFIX));
            // Another process may have taken it for a leftover before it was locked.
            if (draft.lock() && Files.exists(draft.path)) {
                return draft;
            }
            draft.close();
        }
    }

    private boolean lock() {
        try {
            return channel.tryLock() != null;
        } catch (IOException e) {
            // A file system without locks: nobody can lock it in order to remove it either.
            return true;
        }
    }

    /** Returns whether the folder holds a {@link DraftFolder}, which may be a leftover too. */
    static boolean removeLeftovers(Path folder) {
        boolean folders = false;
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder)) {
            for (Path file : files) {
                String name = file.getFileName().toString();
                if (name.startsWith(PREFIX) && name.endsWith(SUFFIX) && !OWN.contains(name)) {
                    removeIfAbandoned(file);
                }
                folders |= DraftFolder.isOne(file);
            }
        } catch (IOException | DirectoryIteratorException e) {
            // A folder that may be written but not listed keeps its leftovers.
        }
        return folders;
    }

    private static void removeIfAbandoned(Path file) {
        try (FileChannel probe = FileChannel.open(file, WRITE)) {
            if (probe.tryLock() != null) {
                Files.delete(file);
            }
        } catch (IOException | OverlappingFileLockException e) {
            // It is another user's, or somebody else is removing it.
        }
    }

    Path path() {
        return path;
    }

    /** For a draft that is only worked in, and never renamed. */
    FileChannel channel() {
        return channel;
    }

    void mark(PartitionMark mark) {
        mark.putOn(path);
    }

    /** Lets no more people read the draft than may read the file that it will replace. */
    static void protectLike(Path draft, Path file) throws IOException {
        PosixFileAttributeView view = Files.getFileAttributeView(draft, PosixFileAttributeView.class);
        if (view != null && Files.exists(file)) {
            PosixFileAttributes old = Files.readAttributes(file, PosixFileAttributes.class);
            try {
                view.setPermissions(old.permissions());
                view.setGroup(old.group());
            } catch (IOException e) {
                // Not every user may choose a group, and not every mount has permissions.
            }
        }
    }

    void protectFromOthers() throws IOException {
        PosixFileAttributeView view = Files.getFileAttributeView(path, PosixFileAttributeView.class);
        if (view != null) {
            view.setPermissions(PosixFilePermissions.fromString("rw-------"));
        }
    }

    /** Closing the stream leaves the draft open. */
    OutputStream stream() {
        return CloseShieldOutputStream.wrap(stream);
    }

    void copyTo(OutputStream out) throws IOException {
        Channels.newInputStream(channel.position(0)).transferTo(out);
    }

    void sync() throws IOException {
        stream.sync();
    }

    void renameTo(Path file) throws IOException {
        Files.move(path, file, StandardCopyOption.ATOMIC_MOVE);
        syncFolder(Objects.requireNonNull(path.getParent()));
    }

    /** Makes a rename in this folder outlast a power cut. */
    public static void syncFolder(Path folder) {
        try (FileChannel entries = FileChannel.open(folder, READ)) {
            entries.force(true);
        } catch (IOException e) {
            // Windows cannot open a folder, and does not need to.
        }
    }

    @Override
    public void close() throws IOException {
        try (channel) {
            Files.deleteIfExists(path);
        } finally {
            OWN.remove(path.getFileName().toString());
        }
    }
}
