package dev.dataflow.file.internal;

import dev.dataflow.Header;
import dev.dataflow.Row;
import dev.dataflow.value.Names;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Pads a {@link Header#isSparse sparse} row, such as a JSON object, to the columns of the file being written. */
final class SparseRowFiller {
    private final List<String> columns;
    private @Nullable Header last;
    private Header filled = Header.of();

    SparseRowFiller(List<String> columns) {
        this.columns = columns;
    }

    /** The columns of the first item, and then those that other sparse rows add. */
    static List<String> columnsOf(Header first, List<?> items) {
        Set<String> names = new LinkedHashSet<>(first.names());
        for (Object item : items) {
            if (item instanceof Row row
                    && row.header().isSparse()
                    && !row.header().equals(first)) {
                names.addAll(row.header().names());
            }
        }
        return List.copyOf(names);
    }

    /** The row with a gap for each column that it lacks. */
    @SuppressWarnings("ReferenceEquality")
    Row fill(Row row) {
        if (row.header() != last) {
            last = row.header();
            List<String> own = row.header().names();
            int[] matches = Names.match(columns, own);
            Set<String> names = new LinkedHashSet<>();
            for (int i = 0; i < matches.length; i++) {
                names.add(matches[i] < 0 ? columns.get(i) : own.get(matches[i]));
            }
            names.addAll(own);
            filled = names.size() == own.size() ? row.header() : Header.of(List.copyOf(names));
        }
        return filled == row.header()
                ? row
                : Objects.requireNonNull(filled.rowOf(row.given().toMap()));
    }
}
