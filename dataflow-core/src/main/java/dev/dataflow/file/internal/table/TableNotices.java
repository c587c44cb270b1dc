package dev.dataflow.file.internal.table;

import dev.dataflow.RunContext;
import dev.dataflow.value.Values;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Reports the lines that a CSV or sheet reader skipped or had doubts about. A resumed job parses its file again, so its
 * notices take the place of the earlier attempt's.
 */
final class TableNotices {
    private static final int MAX_COLUMNS_NAMED = 10;

    private final String file;
    private final RunContext context;
    private final Map<Topic, LineList> lines = new EnumMap<>(Topic.class);

    enum Topic {
        BLANK("passed over %s, with no values. The option keepBlankRows keeps such rows."),
        TOTAL("read as data what may be a total, on %s. If it is one, remove it, or set the option footerLines."),
        NOTE("read as data what may be a note or a heading, on %s. If it is one, remove it, or set the option"
                + " footerLines."),
        HEADER("read as data what may be a header, on %s. If it is one, set the option headerLine or footerLines to"
                + " read one table alone.");

        private final String text;

        Topic(String text) {
            this.text = text;
        }
    }

    TableNotices(String file, RunContext context) {
        this.file = file;
        this.context = context;
    }

    /** Tells of the first lines at once, since a run that fails or has a limit never reaches the file's end. */
    void add(Topic topic, long from, long to) {
        LineList list = lines.computeIfAbsent(topic, any -> new LineList());
        if (list.add(from, to)) {
            tell(topic, list);
        }
    }

    void add(Topic topic, Cells row) {
        add(topic, row.line(), row.line());
    }

    void flush() {
        lines.forEach(this::tell);
    }

    void footer(Cells first, long to) {
        tell(
                "footer",
                "passed over %s (%s) at the end, as the option footerLines asks."
                        .formatted(LineList.of(first.line(), to), first.quoted()));
    }

    /** Tells of the columns with values whose titles are missing or repeated. */
    void madeUpNames(Cells titles, List<String> names, List<Cells> firstRows) {
        int[] columns = IntStream.range(0, names.size())
                .filter(i -> !names.get(i).equals(titles.title(i)))
                .filter(i -> firstRows.stream().anyMatch(row -> row.has(i)))
                .toArray();
        if (columns.length > 0) {
            String list = IntStream.of(columns)
                    .limit(MAX_COLUMNS_NAMED)
                    .mapToObj(i -> "column %d is read as %s".formatted(i + 1, Values.quote(names.get(i))))
                    .collect(Collectors.joining(", "));
            int more = columns.length - MAX_COLUMNS_NAMED;
            tell(
                    "names",
                    "not every column with values has a title of its own on line %d, so %s%s. The options headerLine and headers name them otherwise."
                            .formatted(titles.line(), list, more > 0 ? ", and likewise " + more + " more" : ""));
        }
    }

    private void tell(Topic topic, LineList list) {
        tell(topic.name(), topic.text.formatted(list));
    }

    void tell(String topic, String text) {
        context.notice(topic + " of " + file, file + ": " + text);
    }
}
