package dev.dataflow.file.internal;

import dev.dataflow.DataflowException;
import dev.dataflow.file.FileSource;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A file, or the files that match a glob.
 *
 * @param path the file that the name may stand for; null if it is surely a glob
 */
public record LocalFiles(String name, @Nullable Path path) implements FileSource {

    @Override
    public Listing list() throws IOException {
        return list(notice -> {});
    }

    /** @param notices is told what a glob passes over */
    Listing list(Consumer<String> notices) throws IOException {
        boolean single = path != null && (Files.exists(path) || (name.indexOf('*') < 0 && name.indexOf('?') < 0));
        if (path != null && single && !Files.isRegularFile(checked(path))) {
            // A pipe gives other bytes each time.
            return new Listing(List.of(new Part(name, () -> Files.newInputStream(path))), null);
        }
        List<WatchedFile> files = new ArrayList<>();
        for (Path file : path != null && single ? List.of(path) : matches(notices)) {
            files.add(new WatchedFile(checked(file)));
        }
        return new Listing(
                files.stream().map(file -> new Part(file.path.toString(), file)).toList(),
                () -> FileFingerprint.of(files));
    }

    private static Path checked(Path file) {
        if (Files.isDirectory(file)) {
            throw new DataflowException(
                    "%s is a folder. Name a file in it, or a pattern such as *.csv.".formatted(file.toAbsolutePath()));
        }
        if (!Files.isReadable(file)) {
            String problem = Files.notExists(file)
                    ? "does not exist. Check its path."
                    : "cannot be read by this user. Check its permissions.";
            throw new DataflowException("The file %s %s".formatted(file.toAbsolutePath(), problem));
        }
        return file;
    }

    /** The path of a match from the folder in which the glob's wildcards begin, with slashes. */
    String withinGlob(Path match) throws IOException {
        return slashed(Path.of(fixedPart()).toRealPath().relativize(match).toString());
    }

    /** The folders before the first wildcard. */
    private String fixedPart() {
        String glob = slashed(name);
        Matcher wildcard = Pattern.compile("[*?\\[{]").matcher(glob);
        return glob.substring(0, glob.lastIndexOf('/', wildcard.find() ? wildcard.start() : glob.length()) + 1);
    }

    private static String slashed(String path) {
        return path.replace(FileSystems.getDefault().getSeparator(), "/");
    }

    private List<Path> matches(Consumer<String> notices) throws IOException {
        Path folder = Path.of(fixedPart()).toAbsolutePath();
        String pattern = slashed(name).substring(fixedPart().length());
        SkippedList others = new SkippedList();
        List<Path> files = Files.isDirectory(folder) ? find(folder.toRealPath(), pattern, others) : List.of();
        if (files.isEmpty()) {
            throw new DataflowException("No file in %s matches %s%s. Check the pattern."
                    .formatted(folder, pattern, others.isEmpty() ? "" : ", which passes over " + others));
        }
        if (!others.isEmpty()) {
            notices.accept("%s passed over %s. To read one, give a pattern that names it.".formatted(name, others));
        }
        return files;
    }

    private static List<Path> find(Path folder, String pattern, SkippedList others) throws IOException {
        PathMatcher matcher = matcher(folder, pattern);
        PathMatcher anyCase = matcher(folder, pattern.contains("[") ? pattern : pattern.toLowerCase(Locale.ROOT));
        int depth = pattern.contains("**") ? Integer.MAX_VALUE : pattern.split("/", -1).length;
        List<Path> files = new ArrayList<>();
        try (Stream<Path> all = Files.walk(folder, depth)) {
            all.skip(1).forEach(file -> {
                Path name = folder.relativize(file);
                if (Files.isDirectory(file)) {
                    if (Files.isSymbolicLink(file) && name.getNameCount() < depth) {
                        others.add(name + " (a link to a folder)");
                    } else if (matcher.matches(name) && name.getNameCount() == depth) {
                        others.add(name + " (a folder)");
                    }
                } else if (!matcher.matches(name)) {
                    if (anyCase.matches(inLowerCase(name))) {
                        others.add(name + " (in other case)");
                    }
                } else if (isHidden(name.toString()) && !isHidden(pattern)) {
                    // As in a shell: files that are still being written are among them.
                    others.add(name + " (hidden)");
                } else if (Files.isRegularFile(file)) {
                    files.add(file);
                } else {
                    others.add(name + " (a broken link, or no regular file)");
                }
            });
        }
        return files.stream().sorted().toList();
    }

    private static PathMatcher matcher(Path folder, String pattern) {
        PathMatcher matcher = folder.getFileSystem().getPathMatcher("glob:" + pattern);
        // As in a shell, and unlike in Java, **/ may stand for no folder at all.
        PathMatcher direct = folder.getFileSystem().getPathMatcher("glob:" + pattern.replace("**/", ""));
        return file -> matcher.matches(file) || direct.matches(file);
    }

    private static Path inLowerCase(Path name) {
        try {
            return name.getFileSystem().getPath(name.toString().toLowerCase(Locale.ROOT));
        } catch (InvalidPathException e) {
            // Its name is not in the locale's encoding.
            return name;
        }
    }

    private static boolean isHidden(String path) {
        return path.startsWith(".") || path.replace('\\', '/').contains("/.");
    }
}
