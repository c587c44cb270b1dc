package dev.dataflow.file.internal;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.file.PathUtils;
import org.apache.commons.io.function.IORunnable;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/**
 * A hidden folder of files that are published together. A folder that does not exist yet appears by one rename. Into one that does, the
 * files are renamed one by one, under a journal and with links to the files that they replace. A publication that breaks off is undone from
 * those: at once after a failure, and after a crash by the next run that writes there.
 */
final class DraftFolder implements Closeable {
    private static final String SUFFIX = ".files";
    private static final String NEW = "new";
    private static final String OLD = "old";
    private static final String JOURNAL = "journal";
    private static final String SEPARATOR = "\0";
    /** A disk commits syncs that wait together in one go. */
    private static final int SYNCING_THREADS = 16;

    private final Path target;
    /** The target, or its parent if the target is yet to be made. Paths in the journal start here. */
    private final Path home;
    /** Shows that this folder's process lives. */
    private final DraftFile presence;

    private final Path path;

    private DraftFolder(Path target, Path home) throws IOException {
        this.target = target;
        this.home = home;
        this.presence = DraftFile.in(home);
        this.path = home.resolve(presence.path().getFileName() + SUFFIX);
    }

    /** @param folder an absolute path */
    static DraftFolder beside(Path folder) throws IOException {
        Path parent = Objects.requireNonNullElse(folder.getParent(), folder);
        if (!Files.isDirectory(parent)) {
            Files.createDirectories(parent);
        }
        recover(parent);
        boolean exists = Files.exists(folder, NOFOLLOW_LINKS);
        if (exists && !Files.isDirectory(folder)) {
            throw new FileAlreadyExistsException(folder.toString());
        }
        Path home = (exists ? folder : parent).toRealPath();
        DraftFolder draft = new DraftFolder(exists ? home : home.resolve(folder.getFileName()), home);
        try {
            draft.presence.protectFromOthers();
            if (home.getFileSystem().supportedFileAttributeViews().contains("posix")) {
                Files.createDirectory(
                        draft.path, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            }
            Files.createDirectories(draft.path.resolve(NEW));
            return draft;
        } catch (IOException e) {
            IOUtils.closeQuietly(draft, e::addSuppressed);
            throw e;
        }
    }

    static boolean isOne(Path file) {
        String name = file.getFileName().toString();
        return name.startsWith(DraftFile.PREFIX) && name.endsWith(SUFFIX);
    }

    /** An empty file to work in, which is removed with this folder. */
    FileChannel workFile() {
        return presence.channel();
    }

    /** Where the file of this name will be, without any link on the way to its folder. */
    Path published(String name) {
        return target.resolve(name);
    }

    /** Where to write the file of this name. Its folder is made. */
    Path draft(String name) throws IOException {
        Path file = path.resolve(NEW).resolve(home.relativize(published(name)));
        Path folder = Objects.requireNonNull(file.getParent());
        if (!Files.isDirectory(folder)) {
            Files.createDirectories(folder);
        }
        return file;
    }

    /** A place for a file that is not published. */
    Path scratch() {
        return path.resolve("scratch");
    }

    /** Runs the work while no other run publishes files here, and after undoing what a crashed one has left. */
    void exclusively(IORunnable work) throws IOException {
        AppendLock.holding(lockIn(home), () -> {
            undoAbandoned(home);
            if (home.equals(target) || !Files.isDirectory(target)) {
                work.run();
            } else {
                AppendLock.holding(lockIn(target), () -> {
                    undoAbandoned(target);
                    work.run();
                });
            }
        });
    }

    private static Path lockIn(Path folder) {
        return folder.resolve("dataflow");
    }

    /** Returns once the drafts are on the disk. */
    void sync(List<String> names) throws IOException {
        ExecutorService threads =
                Executors.newFixedThreadPool(SYNCING_THREADS, task -> new Thread(task, "dataflow-sync"));
        try {
            List<CompletableFuture<Void>> syncs = names.stream()
                    .map(name -> CompletableFuture.runAsync(
                            () -> Uncheck.run(() -> {
                                try (FileChannel file = FileChannel.open(draft(name), WRITE)) {
                                    file.force(true);
                                }
                            }),
                            threads))
                    .toList();
            CompletableFuture.allOf(syncs.toArray(CompletableFuture<?>[]::new)).join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof UncheckedIOException failure ? failure.getCause() : new IOException(e);
        } finally {
            threads.shutdown();
        }
        syncFolders(path.resolve(NEW));
    }

    /** Publishes the drafts, or after a failure leaves all as it was. The caller holds {@link #exclusively the lock}. */
    void publish(List<String> names) throws IOException {
        Files.createDirectory(path.resolve(OLD));
        StringBuilder entries = new StringBuilder();
        for (int i = 0; i < names.size(); i++) {
            Path file = published(names.get(i));
            Path draft = draft(names.get(i));
            if (Files.exists(file)) {
                DraftFile.protectLike(draft, file);
                keep(file, kept(path, i));
            }
            entries.append(home.relativize(file))
                    .append(SEPARATOR)
                    .append(stampOf(draft))
                    .append(SEPARATOR);
        }
        Files.writeString(scratch(), entries, CREATE, TRUNCATE_EXISTING, WRITE, SYNC);
        Files.move(scratch(), path.resolve(JOURNAL), ATOMIC_MOVE);
        List.of(path.resolve(OLD), path, home).forEach(DraftFile::syncFolder);
        try {
            moveInto(path.resolve(NEW), home);
            Files.delete(path.resolve(JOURNAL));
        } catch (IOException | RuntimeException e) {
            try {
                undo(path);
            } catch (IOException also) {
                e.addSuppressed(also);
            }
            throw e;
        }
        DraftFile.syncFolder(path);
    }

    private static Path kept(Path draftFolder, int entry) {
        return draftFolder.resolve(OLD).resolve(Integer.toString(entry));
    }

    private static void keep(Path file, Path kept) throws IOException {
        try {
            Files.createLink(kept, file);
        } catch (IOException | UnsupportedOperationException noLinks) {
            Files.copy(file, kept, COPY_ATTRIBUTES);
        }
    }

    private static void moveInto(Path drafts, Path folder) throws IOException {
        for (Path draft : list(drafts)) {
            Path place = folder.resolve(draft.getFileName());
            if (Files.isDirectory(draft) && Files.isDirectory(place, NOFOLLOW_LINKS)) {
                moveInto(draft, place);
            } else {
                Files.move(draft, place, ATOMIC_MOVE);
            }
        }
        DraftFile.syncFolder(folder);
    }

    /** Undoes and removes the draft folders here whose processes have died. */
    static void recover(Path folder) throws IOException {
        if (!abandonedIn(folder).isEmpty()) {
            AppendLock.holding(lockIn(folder), () -> undoAbandoned(folder));
        }
    }

    private static void undoAbandoned(Path folder) throws IOException {
        for (Path abandoned : abandonedIn(folder)) {
            undo(abandoned);
            PathUtils.deleteDirectory(abandoned);
        }
    }

    private static List<Path> abandonedIn(Path folder) throws IOException {
        if (!DraftFile.removeLeftovers(folder)) {
            return List.of();
        }
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> isOne(file) && Files.notExists(presenceOf(file)) && isOurs(file))
                    .toList();
        }
    }

    private static Path presenceOf(Path draftFolder) {
        String name = draftFolder.getFileName().toString();
        return draftFolder.resolveSibling(name.substring(0, name.length() - SUFFIX.length()));
    }

    /** In a shared folder, another user's journal must not move this user's files. */
    private static boolean isOurs(Path draftFolder) {
        if (!Files.isDirectory(draftFolder, NOFOLLOW_LINKS)) {
            return false;
        }
        try {
            Path probe = Files.createTempFile(draftFolder, null, null);
            boolean same = Files.getOwner(probe).equals(Files.getOwner(draftFolder));
            Files.delete(probe);
            return same;
        } catch (IOException e) {
            return false;
        }
    }

    /** Can itself be broken off and done again. A file that somebody has changed or taken since is left alone. */
    private static void undo(Path draftFolder) throws IOException {
        Path journal = draftFolder.resolve(JOURNAL);
        if (Files.notExists(journal)) {
            return;
        }
        String[] fields = Files.readString(journal).split(SEPARATOR, -1);
        Set<Path> changed = new HashSet<>();
        for (int i = 0; i < fields.length / 2; i++) {
            Path name = Path.of(fields[2 * i]);
            Path file = draftFolder.resolveSibling(name);
            if (Files.exists(draftFolder.resolve(NEW).resolve(name))
                    || !stampOf(file).equals(fields[2 * i + 1])) {
                continue;
            }
            changed.add(file.getParent());
            if (Files.exists(kept(draftFolder, i))) {
                Files.move(kept(draftFolder, i), file, ATOMIC_MOVE);
            } else {
                Files.delete(file);
                removeNewFolders(draftFolder, name.getParent());
            }
        }
        changed.forEach(DraftFile::syncFolder);
        Files.delete(journal);
    }

    /** A folder that existed before was not renamed, so its draft is still there. */
    private static void removeNewFolders(Path draftFolder, @Nullable Path innermost) throws IOException {
        for (Path name = innermost;
                name != null && Files.notExists(draftFolder.resolve(NEW).resolve(name));
                name = name.getParent()) {
            try {
                Files.delete(draftFolder.resolveSibling(name));
            } catch (DirectoryNotEmptyException e) {
                return;
            }
        }
    }

    /** Differs once the file is another; empty if there is none. */
    static String stampOf(Path file) throws IOException {
        if (!Files.exists(file)) {
            return "";
        }
        BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
        return attributes.size() + "@" + attributes.lastModifiedTime();
    }

    private static void syncFolders(Path top) throws IOException {
        try (Stream<Path> all = Files.walk(top)) {
            all.filter(Files::isDirectory).forEach(DraftFile::syncFolder);
        }
    }

    private static List<Path> list(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.sorted().toList();
        }
    }

    /** What could not be undone stays, for the next run to try. */
    @Override
    public void close() throws IOException {
        try (presence) {
            if (Files.exists(path) && Files.notExists(path.resolve(JOURNAL))) {
                PathUtils.deleteDirectory(path);
            }
        }
    }
}
