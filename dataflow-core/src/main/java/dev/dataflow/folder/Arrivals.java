package dev.dataflow.folder;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.dataflow.DataflowException;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;

/** Tells which files of a drop folder are complete. */
final class Arrivals {
    /** The names that upload tools, browsers and Office give to files that are not, or not yet, the real one. */
    private static final Pattern UNFINISHED =
            Pattern.compile("(?is)(\\.|~\\$).*|.*\\.(part|partial|filepart|tmp|crdownload|uploading)");

    private Arrivals() {}

    private record Arrival(Path file, FileTime modified) {}

    /** Oldest first, so that a later file's rows win in an upsert. */
    static List<Path> in(DropFolder drop) throws IOException {
        if (!Files.isDirectory(drop.folder)) {
            throw new DataflowException(
                    "The drop folder %s does not exist. Create it, or check its path.".formatted(drop.folder));
        }
        List<Arrival> found = new ArrayList<>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(drop.folder, drop.glob)) {
            for (Path file : files) {
                try {
                    if (isComplete(file, drop)) {
                        found.add(new Arrival(file, Files.getLastModifiedTime(file)));
                    }
                } catch (NoSuchFileException e) {
                    // Another job has taken it.
                }
            }
        }
        found.sort(Comparator.comparing(Arrival::modified).thenComparing(Arrival::file));
        return found.stream().map(Arrival::file).toList();
    }

    static boolean isComplete(Path file, DropFolder drop) throws IOException {
        if (UNFINISHED.matcher(file.getFileName().toString()).matches() || !Files.isRegularFile(file, NOFOLLOW_LINKS)) {
            return false;
        }
        // A sender may set the time of modification to anything; the time of the last change is the file system's own.
        boolean unix = file.getFileSystem().supportedFileAttributeViews().contains("unix");
        FileTime changed = (FileTime) Files.getAttribute(file, unix ? "unix:ctime" : "lastModifiedTime");
        return drop.quiet.isZero() || changed.toInstant().plus(drop.quiet).isBefore(Instant.now());
    }
}
