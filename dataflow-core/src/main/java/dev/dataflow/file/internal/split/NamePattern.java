package dev.dataflow.file.internal.split;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dataflow.RejectedItemException;
import dev.dataflow.UsageException;
import dev.dataflow.value.Values;
import java.io.File;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A target's name with {@code {column:NAME}} in it. Values are percent-encoded as far as some file system needs it, so each is plain
 * text within one name, and no two are spelled alike.
 *
 * @param folder what stands before the first name that holds a value, with its last slash
 * @param literals the text around the values, from the folder on; there is one more than there are columns
 */
public record NamePattern(String folder, List<String> literals, List<String> columns) {
    private static final Pattern COLUMN = Pattern.compile("\\{column:([^{}]*)}");
    private static final Pattern UNSAFE = Pattern.compile("[%/\\\\:*?\"<>|\\p{Cc}\\p{Cs}\\p{Zl}\\p{Zp}]");
    /** Windows opens a device for these, whatever their ending. */
    private static final Pattern DEVICE =
            Pattern.compile("(?is)(con|conin\\$|conout\\$|prn|aux|nul|(com|lpt)[0-9¹²³]) *(\\..*)?");
    /** Stands for a value until the names are told apart; no path holds it. */
    private static final String VALUE = "\0";

    private static final int LONGEST_NAME = 255;

    /** @throws UsageException if the placeholders cannot stand where they do */
    public static NamePattern of(String template) {
        List<String> columns = COLUMN.matcher(template)
                .results()
                .map(found -> found.group(1).strip())
                .toList();
        if (columns.isEmpty() || columns.contains("")) {
            throw new UsageException("%s names no column. Write it as in out/{column:region}.csv.".formatted(template));
        }
        String marked = COLUMN.matcher(template).replaceAll(VALUE).replace(File.separatorChar, '/');
        int start = marked.lastIndexOf('/', marked.indexOf(VALUE)) + 1;
        String rest = marked.substring(start);
        if (Stream.of(rest.split("/", -1)).anyMatch(List.of("", ".", "..")::contains)) {
            throw new UsageException("%s has '..', '.' or an empty name after {column:%s}. Leave that out."
                    .formatted(template, columns.get(0)));
        }
        return new NamePattern(marked.substring(0, start), List.of(rest.split(VALUE, -1)), columns);
    }

    /** The path within the folder as it would be if nothing were encoded. */
    public String plain(List<String> values) {
        return joined(values, value -> value);
    }

    /**
     * The path within the folder, with slashes.
     *
     * @throws RejectedItemException if no file can have that name
     */
    public String path(List<String> values) {
        if (values.contains("")) {
            throw new RejectedItemException(
                    "Column '%s' is empty, but names the row's file. Give it a value, or filter such rows out."
                            .formatted(columns.get(values.indexOf(""))));
        }
        String[] patterns = String.join(VALUE, literals).split("/", -1);
        String[] names = joined(
                        values,
                        value -> UNSAFE.matcher(value)
                                .replaceAll(found -> encoded(found.group().charAt(0))))
                .split("/", -1);
        for (int i = 0; i < names.length; i++) {
            if (patterns[i].contains(VALUE)) {
                names[i] = harmless(names[i], patterns[i], /* isFile= */ i == names.length - 1);
            }
            if (names[i].getBytes(UTF_8).length > LONGEST_NAME) {
                throw new RejectedItemException(
                        "The name %s is longer than the %d bytes that a file's may be. Shorten the value of %s."
                                .formatted(Values.quote(names[i]), LONGEST_NAME, columns));
            }
        }
        return String.join("/", names);
    }

    private String joined(List<String> values, UnaryOperator<String> spelling) {
        StringBuilder path = new StringBuilder(literals.get(0));
        for (int i = 0; i < values.size(); i++) {
            path.append(spelling.apply(values.get(i))).append(literals.get(i + 1));
        }
        return path.toString();
    }

    private static String harmless(String given, String pattern, boolean isFile) {
        // A value must not supply the ending, by which a file is unpacked and parsed.
        String name =
                isFile && pattern.lastIndexOf('.') < pattern.lastIndexOf(VALUE) ? withoutEnding(given, pattern) : given;
        if ((name.startsWith(".") && pattern.startsWith(VALUE))
                || DEVICE.matcher(name).matches()) {
            name = encodedAt(name, 0);
        }
        // Windows drops these from the end.
        return name.endsWith(".") || name.endsWith(" ") ? encodedAt(name, name.length() - 1) : name;
    }

    private static String withoutEnding(String name, String pattern) {
        int value = pattern.indexOf(VALUE);
        return name.substring(0, value) + name.substring(value).replace(".", encoded('.'));
    }

    private static String encodedAt(String name, int index) {
        return name.substring(0, index) + encoded(name.charAt(index)) + name.substring(index + 1);
    }

    private static String encoded(char character) {
        return (character < 0x80 ? "%%%02X" : "%%u%04X").formatted((int) character);
    }
}
