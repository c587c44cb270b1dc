package dev.dataflow.file.internal.table;

import dev.dataflow.value.Names;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A table's columns, and which rows fit them. */
final class TableLayout {
    final List<String> names;

    private final boolean ragged;
    private final int usualCount;
    private final boolean lastMayBeEmpty;

    private TableLayout(List<String> names, int headerCount, List<Cells> firstRows, boolean ragged) {
        this.names = names;
        this.ragged = ragged;
        this.usualCount = usualCount(firstRows, names.size(), headerCount);
        this.lastMayBeEmpty =
                firstRows.stream().anyMatch(row -> row.count() == usualCount && !row.has(names.size() - 1));
    }

    static TableLayout named(List<String> names, List<Cells> firstRows, boolean ragged) {
        return new TableLayout(names, names.size(), firstRows, ragged);
    }

    /** Unnamed columns at the end count only if they hold something: a trailing delimiter makes no column. */
    static TableLayout under(Cells header, List<Cells> firstRows, boolean ragged) {
        int width = header.extent();
        for (Cells row : firstRows) {
            if (ragged || row.count() == header.count()) {
                width = Math.max(width, row.extent());
            }
        }
        return new TableLayout(names(header, width), header.count(), firstRows, ragged);
    }

    /** An empty name becomes {@code column_3}, and a repeated one {@code name_2}. */
    private static List<String> names(Cells header, int width) {
        Set<String> taken = new HashSet<>();
        for (int i = 0; i < width; i++) {
            taken.add(Names.key(header.title(i)));
        }
        Map<String, Integer> uses = new HashMap<>();
        List<String> names = new ArrayList<>();
        for (int i = 0; i < width; i++) {
            String base = header.has(i) ? header.title(i) : "column_" + (i + 1);
            String name = base;
            if (uses.merge(base, 1, Integer::sum) > 1 || !header.has(i)) {
                name = header.has(i) ? base + "_" + uses.get(base) : base;
                while (!taken.add(Names.key(name))) {
                    name = base + "_" + uses.merge(base, 1, Integer::sum);
                }
            }
            names.add(name);
        }
        return names;
    }

    /** How many fields a sound row has, which is more than there are columns if rows end in a delimiter. */
    private static int usualCount(List<Cells> firstRows, int width, int headerCount) {
        Map<Integer, Integer> votes = new HashMap<>(Map.of(headerCount, 0));
        int usual = headerCount;
        for (Cells row : firstRows) {
            if (row.count() >= width
                    && row.extent() <= width
                    && votes.merge(row.count(), 1, Integer::sum) > votes.getOrDefault(usual, 0)) {
                usual = row.count();
            }
        }
        return usual;
    }

    /** The row's values, one for each column; null if it has too many or too few. */
    @Nullable
    Object @Nullable [] fit(Cells row) {
        int width = names.size();
        int count = row.count();
        if (count == width && count == usualCount) {
            return row.values();
        }
        boolean fits = row.blank() || (row.extent() <= width && (ragged || count == usualCount || isComplete(row)));
        return fits ? Arrays.copyOf(row.values(), width) : null;
    }

    /**
     * Whether a row differs from the usual only by a trailing delimiter. Where the last column is often empty, one more
     * field may as well come from a stray delimiter that has shifted the values.
     */
    private boolean isComplete(Cells row) {
        return row.has(names.size() - 1) && (row.count() < usualCount || !lastMayBeEmpty);
    }

    String misfit(Cells row) {
        if (ragged) {
            return "The row has a value outside the table's %d columns. Give that column a title, or clear the cell."
                    .formatted(names.size());
        }
        int expected = row.count() < names.size() || row.extent() > names.size() ? names.size() : usualCount;
        int found = row.count() == expected ? row.extent() : row.count();
        String mend = found > expected
                ? "Put quotes around a value that holds the delimiter."
                : "Add what is missing, or set the option footerLines if it is a closing note.";
        return "The row has %d field%s where %d are expected. %s"
                .formatted(found, found == 1 ? "" : "s", expected, mend);
    }
}
