package dev.dataflow.value.internal;

import dev.dataflow.Header;
import dev.dataflow.Row;
import dev.dataflow.RunContext;
import dev.dataflow.value.Names;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Tells the job what a record cannot carry: the values of columns that it lacks, and that a key was missing. Each
 * column is watched only until it has been named. For one thread at a time.
 */
public final class RecordNotices {
    private static final int MOST_NAMED = 30;

    private final Class<?> type;
    private final String path;
    private final RunContext context;
    private final Set<String> dropped = new LinkedHashSet<>();
    private final Set<String> unfilled = new LinkedHashSet<>();
    private final Set<String> overwriting = new LinkedHashSet<>();
    private String topic = "";

    /** @param path such as {@code address.}, for a record inside another */
    public RecordNotices(Class<?> type, String path, RunContext context) {
        this.type = type;
        this.path = path;
        this.context = context;
    }

    /** Watches the rows of one header. */
    public final class Watch {
        private final List<String> components;
        private final List<String> labels;
        private final int[] columns;
        private int[] extra;

        /** The components that may go without a key, and that a writer has a column for. */
        private int[] written;

        Watch(Header header, List<BeanShape.Property> properties, ColumnMatch match) {
            this.labels =
                    IntStream.range(0, properties.size()).mapToObj(match::label).toList();
            this.components = properties.stream().map(BeanShape.Property::name).toList();
            this.columns = match.columns();
            BitSet used = new BitSet();
            Arrays.stream(columns).filter(column -> column >= 0).forEach(used::set);
            this.extra = IntStream.range(0, header.size())
                    .filter(i -> !used.get(i) && isNews(path + header.names().get(i)))
                    .toArray();
            Names target = Names.of(path.isEmpty() ? context.targetColumns() : List.of());
            this.written = IntStream.range(0, columns.length)
                    .filter(i -> !properties.get(i).required() && (columns[i] >= 0 || header.isSparse()))
                    .filter(i -> !overwriting.contains(components.get(i)) && target.indexOf(components.get(i)) >= 0)
                    .toArray();
        }

        public void see(Row row) {
            for (int column : extra) {
                if (isValue(row.get(column))) {
                    tellDropped(row);
                    break;
                }
            }
            for (int component : written) {
                if (lacksKey(row, component)) {
                    tellOverwriting(row);
                    break;
                }
            }
        }

        private boolean lacksKey(Row row, int component) {
            return columns[component] < 0 || !row.has(columns[component]);
        }

        private void tellDropped(Row row) {
            List<String> names = row.header().names();
            for (int column : extra) {
                if (isValue(row.get(column)) && isNews(path + names.get(column))) {
                    dropped.add(path + names.get(column));
                }
            }
            extra = Arrays.stream(extra)
                    .filter(i -> isNews(path + names.get(i)))
                    .toArray();
            for (int i = 0; i < columns.length; i++) {
                if (columns[i] < 0) {
                    unfilled.add(labels.get(i));
                }
            }
            // Another reader of the same record, with other columns, must not take this notice's place.
            topic = topic.isEmpty() ? "record:" + type.getName() + dropped.hashCode() : topic;
            context.notice(topic, droppedText());
        }

        private void tellOverwriting(Row row) {
            Arrays.stream(written).filter(i -> lacksKey(row, i)).forEach(i -> overwriting.add(components.get(i)));
            written = Arrays.stream(written).filter(i -> !lacksKey(row, i)).toArray();
            context.notice(
                    "missing keys:" + type.getName(),
                    ("Some objects lack the keys %s, so %s holds null or its default there, which an upsert writes over"
                                    + " a stored value. To leave that alone, read rows in place of records.")
                            .formatted(overwriting, type.getSimpleName()));
        }
    }

    public static boolean isValue(@Nullable Object value) {
        return value != null && !(value instanceof String text && text.isBlank());
    }

    private boolean isNews(String column) {
        return dropped.size() <= MOST_NAMED && !dropped.contains(column);
    }

    private String droppedText() {
        List<String> names = new ArrayList<>(dropped);
        if (names.size() > MOST_NAMED) {
            names.set(MOST_NAMED, "…");
        }
        String text = "The values of the columns %s were left out, since %s has no component for them."
                .formatted(names, type.getSimpleName());
        return unfilled.isEmpty()
                ? text
                : "%s No column fills its %s, so null or a default is written there. If they belong together, give them one name."
                        .formatted(text, unfilled);
    }
}
