package dev.dataflow.folder.internal;

import dev.dataflow.file.internal.FileColumn;
import java.nio.file.Path;
import java.util.Locale;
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

    /** Why a file waits in the quarantine. The text takes its name and its job. */
    enum Note {
        UNFINISHED("""
    %s was being imported by %s, which ended before it could archive the file.
    None, some or all of its rows are written. To go on exactly where the job stopped, leave the file here and
    retry that job, unless it resumes by itself. Drop the file again only if its rows may be written twice.
    """),
        HELD("""
    A guard holds the changes that %s would make, and none of them is written. If its job, %s, is approved, it
    archives the file. If the job is cancelled, the file stays here: mend it and drop it again, or delete it.
    """),
        OVERTAKEN("""
    %s was held or left unfinished by %s, and a sync has since taken a newer file.
    That job will not read it anew. Drop it again only if it is to take the newer file's place.
    """);

        final String text;

        Note(String text) {
            this.text = text;
        }
    }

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

    /** The note that says why its job has left it, for a file that the job may take back. */
    Path note(Path folder, Note why) {
        return note(folder, "." + why.name().toLowerCase(Locale.ROOT) + ".txt");
    }

    private Path note(Path folder, String ending) {
        return folder.resolve(owner + "-" + number + ending);
    }
}
