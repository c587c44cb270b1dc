package dev.dataflow.value.internal;

import dev.dataflow.DataflowException;
import dev.dataflow.Decision;
import dev.dataflow.Header;
import dev.dataflow.Row;
import dev.dataflow.RunContext;
import dev.dataflow.value.Values;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A column whose values are to be typed, with what its source shows of their spelling.
 *
 * @param name finds it in the first rows and among the job's decisions
 * @param title is what messages call it
 */
public record SourceColumn(
        String name,
        String title,
        Header.@Nullable TextSource source,
        @Nullable RunContext context,
        ColumnZone zone) {

    /** The name under which a job keeps what holds for all columns. */
    public static final String ANY = "";

    public static SourceColumn of(
            String name, Header.@Nullable TextSource source, @Nullable RunContext context, @Nullable ZoneId writers) {
        return of(name, name, source, context, writers);
    }

    public static SourceColumn of(
            String name,
            String title,
            Header.@Nullable TextSource source,
            @Nullable RunContext context,
            @Nullable ZoneId writers) {
        return new SourceColumn(name, title, source, context, new ColumnZone(title, source, context, writers));
    }

    /** Which of a component's several titles the job's first file has. */
    public static Decision<String> titleOf(String component, String firstTitle) {
        return Decision.text("title:" + component + ":" + firstTitle);
    }

    public static SourceColumn plain(String name) {
        return of(name, null, null, null);
    }

    @Nullable
    Locale locale() {
        return source == null ? null : source.locale();
    }

    @Nullable
    String dateFormat() {
        return source == null ? null : source.dateFormat();
    }

    /** Whether nothing is known of where its text came from. */
    boolean isDetached() {
        return source == null || (source.firstRows().isEmpty() && locale() == null && dateFormat() == null);
    }

    /** The column's values in the source's first rows. */
    List<Object> firstValues() {
        List<Object> values = new ArrayList<>();
        for (Row row : source == null ? List.<Row>of() : source.firstRows()) {
            int index = row.header().indexOf(name);
            Object value = index < 0 ? null : row.get(index);
            if (value != null) {
                values.add(value);
            }
        }
        return values;
    }

    /** The texts among them, without blank ones. */
    List<String> samples() {
        List<String> samples = new ArrayList<>();
        for (Object value : firstValues()) {
            if (value instanceof String text && !text.isBlank()) {
                samples.add(text);
            }
        }
        return samples;
    }

    /** Tells the job how a value with two readings was taken, and on what grounds. */
    void guessed(String example, String reading, String grounds, String options) {
        if (context != null) {
            context.notice(
                    "spelling:" + name,
                    "Column '%s': values such as %s were read %s, %s. Set the option %s to be sure."
                            .formatted(title, Values.quote(example), reading, grounds, options));
        }
    }

    /** Whether a slip or two could have decided how many doubtful values are read. */
    static boolean isThin(int inFavour, int against, int doubtful) {
        return against > 0 || (inFavour < 3 && doubtful >= 10 * inFavour);
    }

    /** All of the source's columns. */
    List<SourceColumn> all() {
        if (source == null || source.firstRows().isEmpty()) {
            return List.of();
        }
        return source.firstRows().get(0).header().names().stream()
                .map(each -> of(each, source, context, null))
                .toList();
    }

    /**
     * The spelling to read by. The job keeps the first that it meets, for replays and for later files that show none.
     * A later file that shows another is read by its own.
     *
     * @param unshown what {@code decide} gives when nothing shows a spelling
     * @param mixed the spelling for a replay if the job's files differed, since it cannot tell which a row came from
     */
    String settle(String kind, Supplier<String> decide, String unshown, String mixed) {
        if (context == null) {
            return decide.get();
        }
        Decision<String> key = spellingOf(kind, name);
        Decision<String> mixedKey = spellingOf("mixed-" + kind, name);
        if (isDetached()) {
            return context.settled(mixedKey).orElseGet(() -> context.settle(key, decide));
        }
        String own;
        try {
            own = decide.get();
        } catch (DataflowException ambiguous) {
            String kept = context.settle(key, () -> {
                throw ambiguous;
            });
            if (kept.equals(unshown)) {
                throw ambiguous;
            }
            context.notice(
                    "spelling:" + name,
                    ("Column '%s': a file does not show how it spells its %ss, so they were read as in an earlier"
                                    + " file. Set the option locale to be sure.")
                            .formatted(title, kind));
            return kept;
        }
        String kept = context.settle(key, () -> own);
        if (own.equals(unshown) || own.equals(kept)) {
            return kept;
        }
        context.settle(mixedKey, () -> mixed);
        return own;
    }

    public static Decision<String> spellingOf(String kind, String column) {
        return Decision.text(kind + ":" + column);
    }
}
