package dev.dataflow.file.internal.split;

import dev.dataflow.DataflowException;
import dev.dataflow.RejectedItemException;
import dev.dataflow.value.Values;
import java.text.Normalizer;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Gives each combination of values its file, and keeps values apart that would share one on any file system. */
public final class FileNames {
    /** Each name stays in memory, and is stored with the job. */
    public static final int MOST = 50_000;

    private final NamePattern pattern;
    private final Map<List<String>, String> paths = new HashMap<>();
    /** The files and their folders, by what is left of a path where case and Unicode form are ignored. */
    private final Map<String, Claim> claims = new HashMap<>();

    private record Claim(String path, List<String> values) {}

    public FileNames(NamePattern pattern) {
        this.pattern = pattern;
    }

    /** The path that these values have been {@link #add given}, or null. */
    public @Nullable String known(List<String> values) {
        return paths.get(values);
    }

    /**
     * The path for values that are new.
     *
     * @throws RejectedItemException if they can have none
     */
    public String propose(List<String> values) {
        String path = pattern.path(values);
        for (String prefix : prefixes(path)) {
            Claim other = claims.get(folded(prefix));
            if (other != null && (prefix.equals(path) || !prefix.equals(other.path))) {
                throw new RejectedItemException(
                        "%s would share the name %s with %s%s. Spell them alike in a step, or name the files by another column."
                                .formatted(
                                        quoted(values),
                                        Values.quote(other.path),
                                        quoted(other.values),
                                        prefix.equals(other.path)
                                                ? ""
                                                : " where case and Unicode form are ignored, as on Windows and macOS"));
            }
        }
        if (paths.size() == MOST) {
            throw new DataflowException(
                    "%s has more than %d values, the most files that one target can have. Name the files by a column with fewer."
                            .formatted(pattern.columns(), MOST));
        }
        return path;
    }

    public void add(List<String> values, String path) {
        paths.put(values, path);
        prefixes(path).forEach(prefix -> claims.putIfAbsent(folded(prefix), new Claim(prefix, values)));
    }

    /** In the order of their names. */
    public List<String> all() {
        return paths.values().stream().sorted().toList();
    }

    private static List<String> prefixes(String path) {
        return IntStream.rangeClosed(1, path.length())
                .filter(end -> end == path.length() || path.charAt(end) == '/')
                .mapToObj(end -> path.substring(0, end))
                .toList();
    }

    private static String folded(String path) {
        return Normalizer.normalize(path.toUpperCase(Locale.ROOT).toLowerCase(Locale.ROOT), Normalizer.Form.NFC);
    }

    private static String quoted(List<String> values) {
        return values.stream().map(Values::quote).collect(Collectors.joining(" and "));
    }
}
