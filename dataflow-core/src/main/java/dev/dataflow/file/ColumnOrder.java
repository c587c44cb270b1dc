package dev.dataflow.file;

import dev.dataflow.Header;
import dev.dataflow.RejectedItemException;
import dev.dataflow.Row;
import dev.dataflow.value.Names;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Puts the values of rows in the order of the columns that a file has. For one thread at a time. */
public final class ColumnOrder {
    private final List<String> names;
    private @Nullable Header last;
    private int[] order = {};
    private String mismatch = "";

    public ColumnOrder(List<String> names) {
        this.names = List.copyOf(names);
    }

    public List<String> names() {
        return names;
    }

    /**
     * For each of the file's columns, the index of its value in the row. The caller leaves the array alone.
     *
     * @throws RejectedItemException if the row lacks a column or has one too many
     */
    @SuppressWarnings("ReferenceEquality")
    public int[] order(Row row) {
        if (row.header() != last) {
            if (!row.header().equals(last)) {
                order = Names.match(names, row.header().names());
                mismatch = mismatch(row.header().names());
            }
            last = row.header();
        }
        if (!mismatch.isEmpty()) {
            throw new RejectedItemException("The row " + mismatch + ". The file's columns are " + names
                    + ". List all columns in the option headers, or drop the others in a step.");
        }
        return order;
    }

    /** Such as "lacks the columns [a]"; empty if the names are the file's, in any order. */
    public String mismatch(List<String> given) {
        int[] matches = Names.match(names, given);
        List<String> missing = new ArrayList<>();
        BitSet unused = new BitSet();
        unused.set(0, given.size());
        for (int i = 0; i < matches.length; i++) {
            if (matches[i] < 0) {
                missing.add(names.get(i));
            } else {
                unused.clear(matches[i]);
            }
        }
        List<String> extra = unused.stream().mapToObj(given::get).toList();
        return (missing.isEmpty() ? "" : "lacks the columns " + missing)
                + (missing.isEmpty() || extra.isEmpty() ? "" : " and ")
                + (extra.isEmpty() ? "" : "has the extra columns " + extra);
    }
}
