package dev.dataflow.folder.internal;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.dataflow.DataflowException;
import dev.dataflow.RunContext;
import dev.dataflow.file.internal.SkippedList;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tells which files of a drop folder are complete. */
final class ArrivalCheck {
    /** The names that upload tools, browsers and Office give to files that are not, or not yet, the real one. */
    private static final Pattern UNFINISHED =
            Pattern.compile("(?is)(\\.|~\\$).*|.*\\.(part|partial|filepart|tmp|crdownload|uploading)");

    private ArrivalCheck() {}

    private record Arrival(Path file, FileTime modified) {}

    /** Oldest first, so that a later file's rows win in an upsert. */
    static List<Path> in(DropSettings drop, RunContext context) throws IOException {
        if (!Files.isDirectory(drop.folder())) {
            throw new DataflowException(
                    "The drop folder %s does not exist. Create it, or check its path.".formatted(drop.folder()));
        }
        List<Arrival> found = new ArrayList<>();
        SkippedList left = new SkippedList();
        PathMatcher wanted = drop.folder().getFileSystem().getPathMatcher("glob:" + drop.glob());
        try (DirectoryStream<Path> files = Files.newDirectoryStream(drop.folder())) {
            for (Path file : files) {
                try {
                    String reason = wanted.matches(file.getFileName())
                            ? whyNotTaken(file, drop)
                            : "does not match " + drop.glob();
                    if (reason == null) {
                        found.add(new Arrival(file, Files.getLastModifiedTime(file)));
                    } else if (mayBeDelivery(file, drop)) {
                        left.add(file.getFileName() + " (" + reason + ")");
                    }
                } catch (NoSuchFileException e) {
                    // Another job has taken it.
                }
            }
        }
        if (!left.isEmpty()) {
            context.notice(
                    "left in " + drop.folder(), "Left in the drop folder %s: %s.".formatted(drop.folder(), left));
        }
        found.sort(Comparator.comparing(Arrival::modified).thenComparing(Arrival::file));
        return found.stream().map(Arrival::file).toList();
    }

    /** The reader's own folders are none, and nor are files such as {@code .gitkeep}. */
    private static boolean mayBeDelivery(Path file, DropSettings drop) {
        return !drop.archive().startsWith(file)
                && !drop.quarantine().startsWith(file)
                && file.getFileName().toString().lastIndexOf('.') != 0;
    }

    /** Null if the file is complete. */
    static @Nullable String whyNotTaken(Path file, DropSettings drop) throws IOException {
        if (UNFINISHED.matcher(file.getFileName().toString()).matches()) {
            return "hidden, or named as unfinished";
        }
        if (!Files.readAttributes(file, BasicFileAttributes.class, NOFOLLOW_LINKS)
                .isRegularFile()) {
            return "a folder or a link";
        }
        // A sender may set the time of modification to anything; the time of the last change is the file system's own.
        boolean unix = file.getFileSystem().supportedFileAttributeViews().contains("unix");
        FileTime changed = (FileTime) Files.getAttribute(file, unix ? "unix:ctime" : "lastModifiedTime");
        return drop.quiet().isZero() || changed.toInstant().plus(drop.quiet()).isBefore(Instant.now())
                ? null
                : "changed within the time of quietFor";
    }
}
