package dev.dataflow.json;

import dev.dataflow.DataflowException;
import dev.dataflow.Header;
import dev.dataflow.RejectedItemException;
import dev.dataflow.Row;
import dev.dataflow.RunContext;
import dev.dataflow.file.ReadOptions;
import dev.dataflow.file.internal.Cells;
import dev.dataflow.file.internal.Rows;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Gives objects their columns: all the keys of the file's first objects, since writers of JSON often leave out what is
 * null. A later object with further keys gets further columns.
 */
final class JsonRows implements Rows {
    static final Header MALFORMED = Header.of("malformed_json");
    private static final String COLUMNS = "json columns";
    private static final String BETWEEN_NAMES = "\u001f";
    private static final int FIRST_ROWS = 1_000;
    private static final int FIRST_BYTES = 2 << 20;
    private static final int FIRST_CELLS = 1 << 20;

    private final String file;
    private final Records records;
    private final RunContext context;
    private final Deque<Records.Entry> ahead = new ArrayDeque<>();
    private Header header;
    private Header wider;
    private Records.Entry current = Records.Entry.bad("", "", 0);

    JsonRows(String file, Records records, ReadOptions options, RunContext context) throws IOException {
        this.context = context;
        this.file = file;
        this.records = records;
        Set<String> keys = new LinkedHashSet<>();
        long bytes = 0;
        while (ahead.size() < FIRST_ROWS && bytes < FIRST_BYTES && (long) ahead.size() * keys.size() < FIRST_CELLS) {
            Records.Entry entry = records.next();
            if (entry == null) {
                break;
            }
            ahead.add(entry);
            bytes += entry.size();
            addKeys(keys, entry);
        }
        header = wider = Header.of(List.copyOf(keys)).sparse();
        List<Row> firstRows = new ArrayList<>();
        ahead.forEach(entry -> firstRows.add(row(entry)));
        header = header.withTextSource(options.textSource(firstRows));
    }

    private void addKeys(Set<String> keys, Records.Entry entry) {
        entry.fields().keySet().forEach(key -> keys.add((String) key));
        if (keys.size() > Cells.MAX_COLUMNS) {
            throw new DataflowException(
                    "%s, line %d: the objects have more different keys than the limit of %d columns."
                                    .formatted(file, entry.line(), Cells.MAX_COLUMNS)
                            + " Make each row an object of its own.");
        }
    }

    @Override
    public @Nullable Header header() {
        return header.size() == 0 ? null : header;
    }

    @Override
    public @Nullable Row next() throws IOException {
        Records.Entry entry = ahead.isEmpty() ? records.next() : ahead.remove();
        if (entry == null) {
            return null;
        }
        current = entry;
        if (entry.fault() != null) {
            throw new RejectedItemException(entry.fault());
        }
        Row row = row(entry);
        if (row.hasGaps()) {
            context.settle(COLUMNS, () -> String.join(BETWEEN_NAMES, header.names()));
        }
        return row;
    }

    private Row row(Records.Entry entry) {
        Row row = header.rowOf(entry.fields());
        if (row != null) {
            return row;
        }
        Set<String> keys = new LinkedHashSet<>(header.names());
        addKeys(keys, entry);
        List<String> names = List.copyOf(keys);
        if (!names.equals(wider.names())) {
            wider = header.textSource()
                    .map(Header.of(names).sparse()::withTextSource)
                    .orElseThrow();
        }
        return Objects.requireNonNull(wider.rowOf(entry.fields()));
    }

    /** A rejection stores only the keys that its object had. This gives it the other columns back. */
    static Row widened(Row stored, RunContext context) {
        Set<String> names = new LinkedHashSet<>();
        context.settled(COLUMNS).ifPresent(columns -> names.addAll(List.of(columns.split(BETWEEN_NAMES, -1))));
        if (stored.header().names().containsAll(names)) {
            return stored;
        }
        names.addAll(stored.header().names());
        return Objects.requireNonNull(Header.of(List.copyOf(names)).rowOf(stored.toMap()));
    }

    @Override
    public Row malformed() {
        return MALFORMED.row(current.text());
    }

    @Override
    public long line() {
        return current.line();
    }

    @Override
    public int size() {
        return current.size() + header.size();
    }
}
