package dev.dataflow.runtime.internal.service;

import dev.dataflow.DataflowBuilder;
import dev.dataflow.Header;
import dev.dataflow.Rejection;
import dev.dataflow.Row;
import dev.dataflow.RunFailedException;
import dev.dataflow.UsageException;
import dev.dataflow.csv.Csv;
import dev.dataflow.file.ReadOptions;
import dev.dataflow.file.WriteOptions;
import dev.dataflow.internal.Causes;
import dev.dataflow.job.StoreException;
import dev.dataflow.job.internal.PlainJson;
import dev.dataflow.runtime.internal.store.JobFamily;
import dev.dataflow.runtime.internal.store.RejectionStore;
import dev.dataflow.runtime.internal.store.StoredRejection;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Rejections as a CSV file for people: each item's own columns, then why it was rejected and which rejection it is. */
final class RejectionFile {
    private static final String ID = "_rejection";
    private static final String WHOLE_ITEM = "_item";
    private static final List<String> ABOUT = List.of("_reason", "_stage", "_line", ID);

    /** Spelled so that a spreadsheet takes it for neither a number nor a date. */
    private static final Pattern ID_FORM = Pattern.compile("job (\\d{1,18}) no (\\d{1,9})");

    private RejectionFile() {}

    static long write(Supplier<Stream<StoredRejection>> rejections, Path to) {
        // Items may differ in their columns, and there may be too many to hold.
        Set<String> columns = new LinkedHashSet<>();
        rejections.get().forEach(it -> columns.addAll(fieldsOf(it.rejection()).keySet()));
        // An export that was imported as it is has these already.
        ABOUT.forEach(columns::remove);
        List<String> names = Stream.concat(columns.stream(), ABOUT.stream()).toList();
        Header header = Header.of(names);
        WriteOptions options = WriteOptions.defaults()
                .withHeaders(names.toArray(String[]::new))
                .withEscapeFormulas(true);
        return DataflowBuilder.from(rejections.get().map(it -> header.row(cells(it, columns))))
                .writer(Csv.write(to, options))
                .build()
                .run()
                .written();
    }

    private static @Nullable Object[] cells(StoredRejection stored, Set<String> columns) {
        Rejection rejection = stored.rejection();
        Map<String, @Nullable Object> fields = fieldsOf(rejection);
        List<@Nullable Object> cells = new ArrayList<>();
        for (String column : columns) {
            Object value = fields.get(column);
            cells.add(value instanceof Number ? value : textOf(value));
        }
        cells.add(rejection.reason());
        cells.add(rejection.stage());
        cells.add(rejection.line() == 0 ? null : rejection.line());
        cells.add("job " + stored.jobId() + " no " + stored.seq());
        return cells.toArray();
    }

    /** Hands on each row's rejection with its corrected item. One row that cannot be used refuses the whole file. */
    static void read(
            JobFamily family,
            Path from,
            RejectionStore store,
            BiConsumer<StoredRejection, @Nullable String> corrected) {
        Map<Long, BitSet> seenByJob = new HashMap<>();
        ReadOptions options =
                ReadOptions.defaults().withHeaderLine(1).withTrim(false).withEscapeFormulas(true);
        try {
            List<Rejection> unreadable = DataflowBuilder.from(Csv.read(from, options))
                    .writer((Row row) -> {
                        StoredRejection stored = rejectionOf(row, family, from, store);
                        BitSet seen = seenByJob.computeIfAbsent(stored.jobId(), any -> new BitSet());
                        if (seen.get((int) stored.seq())) {
                            throw new UsageException("%s has '%s' twice. Keep one row for each rejection."
                                    .formatted(from, row.text(ID)));
                        }
                        seen.set((int) stored.seq());
                        corrected.accept(stored, correct(stored.rejection(), row));
                    })
                    .build()
                    .run()
                    .rejections();
            if (!unreadable.isEmpty()) {
                Rejection first = unreadable.get(0);
                throw new UsageException("%s, line %d: %s".formatted(from, first.line(), first.reason()));
            }
        } catch (RunFailedException e) {
            Causes.first(e, StoreException.class).ifPresent(failure -> {
                throw failure;
            });
            throw new UsageException(String.valueOf(e.getMessage()), e);
        }
    }

    private static StoredRejection rejectionOf(Row row, JobFamily family, Path from, RejectionStore store) {
        long jobId = family.id();
        String mend = "Correct the file that job:rejections %d --to FILE writes, and keep its column %s."
                .formatted(jobId, ID);
        if (row.header().indexOf(ID) < 0) {
            throw new UsageException("%s has no column %s. %s".formatted(from, ID, mend));
        }
        String id = Objects.requireNonNullElse(row.text(ID), "").strip();
        Matcher parts = ID_FORM.matcher(id);
        Optional<StoredRejection> stored = parts.matches() && family.has(Long.parseLong(parts.group(1)))
                ? store.find(Long.parseLong(parts.group(1)), Long.parseLong(parts.group(2)))
                : Optional.empty();
        return stored.orElseThrow(() -> new UsageException(
                "%s has '%s', which is no rejection of job %d. %s".formatted(from, id, jobId, mend)));
    }

    private static String correct(Rejection rejection, Row row) {
        Map<String, @Nullable Object> fields = fieldsOf(rejection);
        for (String column : row.header().names()) {
            String cell = row.text(column);
            if (!ABOUT.contains(column) && (fields.containsKey(column) || cell != null)) {
                fields.put(column, valueOf(cell, fields.get(column)));
            }
        }
        return PlainJson.write(PlainJson.read(rejection.item()) instanceof Map<?, ?> ? fields : fields.get(WHOLE_ITEM));
    }

    /** A cell that was not touched keeps its value, though a spreadsheet saves the empty string as nothing. */
    private static @Nullable Object valueOf(@Nullable String cell, @Nullable Object before) {
        if (Objects.equals(cell, textOf(before)) || (cell == null && "".equals(before))) {
            return before;
        }
        if (cell == null || before == null || before instanceof String) {
            return cell;
        }
        try {
            return PlainJson.read(cell);
        } catch (UsageException notJson) {
            return cell;
        }
    }

    private static @Nullable String textOf(@Nullable Object value) {
        return value == null || value instanceof String ? (String) value : PlainJson.write(value);
    }

    private static Map<String, @Nullable Object> fieldsOf(Rejection rejection) {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        Object item = PlainJson.read(rejection.item());
        if (item instanceof Map<?, ?> object) {
            object.forEach((name, value) -> fields.put(String.valueOf(name), value));
        } else {
            fields.put(WHOLE_ITEM, item);
        }
        return fields;
    }
}
