package dev.dataflow.folder.internal;

import dev.dataflow.file.internal.FileColumn;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Matcher;

/**
 * A file that a job has taken from a drop folder. Its new name holds all of this, and so outlives a crash: {@code
 * 20300131T020000-job12-1-orders.csv}.
 *
 * @param owner the job, the same for all its attempts
 * @param number the nth file that the job took, from 1
 * @param name the name that it was dropped under
 */
record ClaimedFile(String owner, long number, String name) {

    static Optional<ClaimedFile> parse(Path file) {
        Matcher parts = FileColumn.CLAIMED_NAME.matcher(file.getFileName().toString());
        return parts.matches()
                ? Optional.of(new ClaimedFile(parts.group(1), Long.parseLong(parts.group(2)), parts.group(3)))
                : Optional.empty();
    }

    Path in(Path folder) {
        return folder.resolve(owner + "-" + number + "-" + name);
    }

    /** The note that says why the file cannot be read. */
    Path unreadableNote(Path folder) {
        return note(folder, ".unreadable.txt");
    }

    /** The note that says that its job left it unfinished. */
    Path unfinishedNote(Path folder) {
        return note(folder, ".unfinished.txt");
    }

    private Path note(Path folder, String ending) {
        return folder.resolve(owner + "-" + number + ending);
    }
}
