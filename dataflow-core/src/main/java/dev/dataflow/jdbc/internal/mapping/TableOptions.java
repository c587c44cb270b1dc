package dev.dataflow.jdbc.internal.mapping;

import dev.dataflow.UsageException;
import dev.dataflow.jdbc.internal.catalog.TableName;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The options of a table writer: the table, insert or upsert, the key and the choice of columns.
 *
 * @param zone that of times without an offset, if the user has stated one
 */
public record TableOptions(
        TableName table,
        Mode mode,
        List<String> key,
        List<String> updated,
        boolean create,
        ColumnChoices choices,
        @Nullable ZoneId zone) {
    public enum Mode {
        INSERT,
        UPSERT,
        IGNORE
    }

    public static TableOptions of(String table, Mode mode, String... key) {
        return new TableOptions(TableName.parse(table), mode, List.of(key), List.of(), false, ColumnChoices.NONE, null);
    }

    public TableOptions updating(List<String> columns) {
        if (mode != Mode.UPSERT) {
            throw new UsageException(
                    "Only an upsert updates columns. Give the key by which to find the rows of '%s'.".formatted(table));
        }
        return new TableOptions(table, mode, key, List.copyOf(columns), create, choices, zone);
    }

    public TableOptions creating() {
        return new TableOptions(table, mode, key, updated, true, choices, zone);
    }

    public TableOptions positional() {
        return with(new ColumnChoices(choices.titles(), choices.ignored(), true));
    }

    public TableOptions titled(Map<String, String> titles) {
        return with(new ColumnChoices(titles, choices.ignored(), choices.byPosition()));
    }

    public TableOptions ignoring(List<String> titles) {
        return with(new ColumnChoices(choices.titles(), titles, choices.byPosition()));
    }

    public TableOptions inZone(ZoneId other) {
        return new TableOptions(table, mode, key, updated, create, choices, other);
    }

    private TableOptions with(ColumnChoices other) {
        return new TableOptions(table, mode, key, updated, create, other, zone);
    }
}
