package dev.dataflow.file.internal.table;

import static dev.dataflow.internal.MisfitColumns.MISSING;
import static dev.dataflow.internal.MisfitColumns.SURPLUS;

import dev.dataflow.Header;
import dev.dataflow.RejectedItemException;
import dev.dataflow.Row;
import dev.dataflow.value.JobSpellings;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Stores a row with too many or too few fields so that a replay takes it only once it has been corrected. */
public final class MalformedRows {

    private MalformedRows() {}

    static Row store(@Nullable Object[] cells, Header header) {
        int width = header.size();
        Row row = header.row(Arrays.copyOf(cells, width));
        if (cells.length <= width) {
            return cells.length == width
                    ? row
                    : row.with(MISSING, header.names().subList(cells.length, width));
        }
        Stream<@Nullable Object> surplus = Arrays.stream(cells, width, cells.length);
        return row.with(SURPLUS, surplus.map(cell -> Objects.toString(cell, "")).toList());
    }

    public static Row checked(Row stored) {
        Row row = stored;
        if (row.header().indexOf(SURPLUS) >= 0) {
            if (!Objects.toString(row.get(SURPLUS), "").isEmpty()) {
                throw new RejectedItemException(
                        "The row still has too many fields. Put its values in their columns, and remove " + SURPLUS
                                + ".");
            }
            row = row.without(SURPLUS);
        }
        if (row.header().indexOf(MISSING) >= 0) {
            Map<String, @Nullable Object> values = row.toMap();
            if (row.get(MISSING) instanceof List<?> names
                    && names.stream().anyMatch(name -> values.get(name) == null)) {
                throw new RejectedItemException(
                        "The row still lacks %s. Add the values, or remove %s if they are meant to be empty."
                                .formatted(names, MISSING));
            }
            row = row.without(MISSING);
        }
        return JobSpellings.restored(row);
    }
}
