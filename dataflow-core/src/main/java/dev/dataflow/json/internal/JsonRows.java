package dev.dataflow.json.internal;

import dev.dataflow.DataflowException;
import dev.dataflow.Decision;
import dev.dataflow.Header;
import dev.dataflow.RejectedItemException;
import dev.dataflow.Row;
import dev.dataflow.RunContext;
import dev.dataflow.file.CellGrid;
import dev.dataflow.file.ReadOptions;
import dev.dataflow.file.RowDecoder;
import dev.dataflow.value.RecordLimit;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Turns JSON objects into rows. The columns are all the keys of the first objects, since JSON often leaves out what is
 * null. A later object with further keys gets further columns.
 */
final class JsonRows implements RowDecoder {
    static final Header MALFORMED = Header.of("malformed_json");
    private static final Decision<List<String>> COLUMNS = Decision.names("json columns");
    private static final int FIRST_ROWS = 1_000;
    private static final int FIRST_BYTES = 2 << 20;
    private static final int FIRST_CELLS = 1 << 20;

    private final String file;
    private final JsonRecords records;
    private final Charset charset;
    private final RunContext context;
    private final Deque<JsonRecords.Entry> ahead = new ArrayDeque<>();
    private final Set<String> keys = new LinkedHashSet<>();
    private final List<String> nulls;
    private Header header;
    private Header wider;
    private JsonRecords.Entry current = JsonRecords.Entry.bad("", "", 0);

    JsonRows(
            String file,
            JsonRecords records,
            JsonValues values,
            Charset charset,
            ReadOptions options,
            RunContext context)
            throws IOException {
        this.charset = charset;
        this.context = context;
        this.file = file;
        this.records = records;
        this.nulls = Objects.requireNonNullElse(options.nulls(), List.of());
        long bytes = 0;
        while (ahead.size() < FIRST_ROWS && bytes < FIRST_BYTES && (long) ahead.size() * keys.size() < FIRST_CELLS) {
            JsonRecords.Entry entry = pull();
            if (entry == null) {
                break;
            }
            ahead.add(entry);
            bytes += entry.size();
            if (addKeys(entry) && keys.size() == entry.fields().size()) {
                expectKeys(values);
            }
        }
        header = wider = Header.of(List.copyOf(keys)).sparse();
        List<Row> firstRows = ahead.stream().map(entry -> row(entry)).toList();
        header = header.withTextSource(options.textSource(firstRows));
        expectKeys(values);
        if (keys.size() > FIRST_ROWS / 2) {
            lookForMoreKeys();
        }
    }

    /** Keys are only ever added, so those that are expected always begin the header. */
    private void expectKeys(JsonValues values) {
        if (nulls.isEmpty()) {
            values.expect(List.copyOf(keys));
        }
    }

    private JsonRecords.@Nullable Entry pull() throws IOException {
        JsonRecords.Entry entry = records.next();
        if (entry != null && !nulls.isEmpty()) {
            for (Map.Entry<?, ?> field : entry.fields().entrySet()) {
                if (field.getValue() instanceof String text && nulls.contains(text)) {
                    field.setValue(null);
                }
            }
        }
        return entry;
    }

    /** Reads on while new keys keep coming. Rows of ever new columns are slow to write, so the limit is better met here. */
    private void lookForMoreKeys() throws IOException {
        long bytes = 0;
        for (int withoutNew = 0; withoutNew < FIRST_ROWS && bytes < RecordLimit.CHARACTERS; ) {
            JsonRecords.Entry entry = pull();
            if (entry == null) {
                return;
            }
            ahead.add(entry);
            bytes += entry.size();
            withoutNew = addKeys(entry) ? 0 : withoutNew + 1;
        }
    }

    /** Returns whether any is new to the file. */
    private boolean addKeys(JsonRecords.Entry entry) {
        int before = keys.size();
        entry.fields().keySet().forEach(key -> keys.add((String) key));
        if (keys.size() > CellGrid.MAX_COLUMNS) {
            throw new DataflowException(
                    "%s, line %d: the objects have more different keys than the limit of %d columns."
                                    .formatted(file, entry.line(), CellGrid.MAX_COLUMNS)
                            + " Make each row an object of its own, with the same keys as the others.");
        }
        return keys.size() > before;
    }

    @Override
    public @Nullable Header header() {
        return header.size() == 0 ? null : header;
    }

    @Override
    public @Nullable Row next() throws IOException {
        JsonRecords.Entry entry = ahead.isEmpty() ? pull() : ahead.remove();
        if (entry == null) {
            return null;
        }
        current = entry;
        if (entry.fault() != null) {
            throw new RejectedItemException(entry.fault());
        }
        Row row = row(entry);
        if (row.header().size() > header.size() && addKeys(entry)) {
            lookForMoreKeys();
        }
        if (row.hasGaps()) {
            context.settle(COLUMNS, header::names);
        }
        return row;
    }

    private Row row(JsonRecords.Entry entry) {
        @Nullable Object[] values = entry.values();
        if (values == null) {
            return row(entry.fields());
        }
        if (values.length == header.size()) {
            return header.row(values);
        }
        return row(
                Header.of(header.names().subList(0, values.length)).row(values).toMap());
    }

    private Row row(Map<?, ?> fields) {
        Row row = header.rowOf(fields);
        if (row != null) {
            return row;
        }
        Set<String> columns = new LinkedHashSet<>(header.names());
        fields.keySet().forEach(key -> columns.add((String) key));
        List<String> names = List.copyOf(columns);
        if (!names.equals(wider.names())) {
            wider = header.textSource()
                    .map(Header.of(names).sparse()::withTextSource)
                    .orElseThrow();
        }
        return Objects.requireNonNull(wider.rowOf(fields));
    }

    /** A rejection stores only the keys that its object had. This gives it the other columns back. */
    static Row widened(Row stored, RunContext context) {
        Set<String> names = new LinkedHashSet<>();
        context.settled(COLUMNS).ifPresent(names::addAll);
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

    @Override
    public Map<String, String> details() {
        return Map.of("charset", charset.name());
    }
}
