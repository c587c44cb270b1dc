package dev.dataflow.folder.internal;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import dev.dataflow.DataflowException;
import dev.dataflow.RunContext;
import dev.dataflow.file.internal.DraftFile;
import dev.dataflow.file.internal.FileColumn;
import dev.dataflow.folder.internal.ClaimedFile.Note;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The hidden folder in which one attempt of a job keeps the files that it is working on.
 *
 * <p>A file gets here by a rename, which only one job can win, before any of its rows is read. It never goes back once a
 * row was handed on, so no other job can import it again. Only the job's own checkpoint knows how far it got, so only a
 * later attempt of the same job reads it on. That attempt renames the whole folder, which also shuts out an earlier attempt
 * that had merely stalled.
 */
final class ClaimedFiles implements Closeable {

    private final DropSettings drop;
    private final String owner;
    private final Path path;
    private final FolderLock presence;
    private boolean wasHeld;
    private @Nullable ClaimedFile rival;

    ClaimedFiles(DropSettings drop, String owner) throws IOException {
        this.drop = drop;
        this.owner = owner;
        this.path = Files.createDirectories(drop.folder().resolve(FileColumn.CLAIMED_FOLDER))
                .resolve(owner + "." + UUID.randomUUID());
        this.presence = Objects.requireNonNull(FolderLock.at(path));
    }

    /** Takes over what earlier attempts of this job have left, in order, and clears away what other jobs have. */
    List<ClaimedFile> open(RunContext context) throws IOException {
        List<Path> attempts = list(Objects.requireNonNull(path.getParent())).stream()
                .filter(Files::isDirectory)
                .toList();
        for (Path other : attempts) {
            if (other.getFileName().toString().startsWith(owner + ".") && Files.notExists(path) && move(other, path)) {
                Files.deleteIfExists(FolderLock.fileOf(other));
            } else {
                clearAway(other, context);
            }
        }
        Files.createDirectories(path);
        for (ClaimedFile file : takenIn(drop.quarantine())) {
            if (file.owner().equals(owner)) {
                takeBack(file, context);
            }
        }
        return takenIn(path);
    }

    private void takeBack(ClaimedFile file, RunContext context) throws IOException {
        for (Note why : Note.values()) {
            if (Files.exists(file.note(drop.quarantine(), why))) {
                // A job that resumes learns from the table's change sets whether its rows are obsolete.
                if (why == Note.OVERTAKEN && context.resumeFrom().isEmpty()) {
                    throw new DataflowException(
                            "A later job has taken a newer file than %s, which therefore stays in %s. Drop it again if it is to take that one's place."
                                    .formatted(file.name(), drop.quarantine()));
                }
                wasHeld |= why == Note.HELD;
                move(file.in(drop.quarantine()), file.in(path));
                Files.deleteIfExists(file.note(drop.quarantine(), why));
            }
        }
    }

    /** Whether this attempt has taken back files whose changes were held. */
    boolean wasHeld() {
        return wasHeld;
    }

    /** A file like this job's that a running job was working on when this one began. */
    Optional<ClaimedFile> rival() {
        return Optional.ofNullable(rival);
    }

    /** Keeps the jobs that have left older files from reading them anew, and so from putting old data over new. */
    void overtake() throws IOException {
        for (ClaimedFile file : takenIn(drop.quarantine())) {
            for (Note why : List.of(Note.UNFINISHED, Note.HELD)) {
                if (drop.matches(file.name()) && Files.exists(file.note(drop.quarantine(), why))) {
                    write(Note.OVERTAKEN, file);
                    Files.deleteIfExists(file.note(drop.quarantine(), why));
                }
            }
        }
    }

    /** Moves a file that is not imported to the quarantine, where no other job reads it. */
    void setAside(ClaimedFile file, Note why) throws IOException {
        setAside(file, path, why);
    }

    private void setAside(ClaimedFile file, Path folder, Note why) throws IOException {
        if (!quarantineIfUnreadable(file, folder)) {
            write(why, file);
            move(file.in(folder), file.in(drop.quarantine()));
        }
    }

    private void write(Note why, ClaimedFile file) throws IOException {
        Files.writeString(
                file.note(Files.createDirectories(drop.quarantine()), why),
                why.text.formatted(file.name(), file.owner()));
    }

    private void clearAway(Path other, RunContext context) throws IOException {
        try (FolderLock alone = FolderLock.at(other)) {
            if (alone == null) {
                takenIn(other).stream()
                        .filter(file -> drop.matches(file.name()))
                        .findFirst()
                        .ifPresent(file -> rival = file);
                return;
            }
            for (ClaimedFile file : takenIn(other)) {
                setAside(file, other, Note.UNFINISHED);
                context.notice(
                        "An earlier job left %s unfinished, and this one does not read it. See the note beside %s."
                                .formatted(file.name(), file.in(drop.quarantine())));
            }
            removeIfEmpty(other);
        }
    }

    /** Returns false if another job was quicker, or if the sender has begun a new file of that name. */
    boolean take(Path arrival, ClaimedFile as) throws IOException {
        try {
            if (ArrivalCheck.whyNotTaken(arrival, drop) != null) {
                return false;
            }
            Files.move(arrival, as.in(path), ATOMIC_MOVE);
        } catch (NoSuchFileException e) {
            if (Files.notExists(path)) {
                throw new IOException("A later attempt has taken over this job's files.", e);
            }
            return false;
        }
        // After a power cut, the rows must not be committed while the file is back in its old place.
        DraftFile.syncFolder(path);
        DraftFile.syncFolder(drop.folder());
        return true;
    }

    Path pathOf(ClaimedFile file) {
        return file.in(path);
    }

    /** Notes why the file cannot be read, or that it now can. */
    void mark(ClaimedFile file, @Nullable String fault) throws IOException {
        if (fault == null) {
            Files.deleteIfExists(file.unreadableNote(path));
        } else {
            Files.writeString(file.unreadableNote(path), file.name() + " cannot be read. " + fault + "\n");
        }
    }

    /** Moves a file whose outcome is committed to the archive or the quarantine. */
    void putAway(ClaimedFile file) throws IOException {
        if (!quarantineIfUnreadable(file, path)) {
            Path place = file.in(Files.createDirectories(drop.archive()));
            // A job that is retried from its start numbers its files from 1 again.
            Files.move(
                    file.in(path),
                    Files.exists(place) ? place.resolveSibling(UUID.randomUUID() + "-" + file.name()) : place);
        }
    }

    private boolean quarantineIfUnreadable(ClaimedFile file, Path folder) throws IOException {
        if (Files.notExists(file.unreadableNote(folder))) {
            return false;
        }
        // The note goes last: without it, the file would pass for imported.
        move(file.in(folder), file.in(Files.createDirectories(drop.quarantine())));
        move(file.unreadableNote(folder), file.unreadableNote(drop.quarantine()));
        return true;
    }

    /** Gives back a file of which no row was handed on. */
    void putBack(ClaimedFile file) throws IOException {
        try {
            Files.move(file.in(path), drop.folder().resolve(file.name()));
            Files.deleteIfExists(file.unreadableNote(path));
        } catch (FileAlreadyExistsException e) {
            // A newer file has its name. This one stays, for a retry or the quarantine.
        }
    }

    private static boolean move(Path from, Path to) throws IOException {
        try {
            Files.move(from, to, ATOMIC_MOVE);
            return true;
        } catch (NoSuchFileException e) {
            return false;
        }
    }

    private static List<ClaimedFile> takenIn(Path folder) throws IOException {
        return list(folder).stream()
                .flatMap(file -> ClaimedFile.parse(file).stream())
                .sorted(Comparator.comparingLong(ClaimedFile::number))
                .toList();
    }

    private static List<Path> list(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.toList();
        } catch (NoSuchFileException e) {
            return List.of();
        }
    }

    private static void removeIfEmpty(Path folder) throws IOException {
        try {
            Files.deleteIfExists(folder);
        } catch (DirectoryNotEmptyException e) {
            // Its files wait for the job's next attempt, or for the next job to clear them away.
        }
    }

    @Override
    public void close() throws IOException {
        try (presence) {
            removeIfEmpty(path);
        }
    }
}
