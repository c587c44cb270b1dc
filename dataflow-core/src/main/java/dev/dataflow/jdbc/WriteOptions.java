package dev.dataflow.jdbc;

import dev.dataflow.UsageException;
import java.util.List;

/** What the user has asked of a writer. */
record WriteOptions(
        TableName table, Mode mode, List<String> key, List<String> updated, boolean create, boolean byPosition) {

    enum Mode {
        INSERT,
        UPSERT,
        IGNORE
    }

    static WriteOptions of(String table, Mode mode, String... key) {
        return new WriteOptions(TableName.parse(table), mode, List.of(key), List.of(), false, false);
    }

    WriteOptions updating(List<String> columns) {
        if (mode != Mode.UPSERT) {
            throw new UsageException(
                    "Only an upsert updates columns. Give the key by which to find the rows of '%s'.".formatted(table));
        }
        return new WriteOptions(table, mode, key, List.copyOf(columns), create, byPosition);
    }

    WriteOptions creating() {
        return new WriteOptions(table, mode, key, updated, true, byPosition);
    }

    WriteOptions positional() {
        return new WriteOptions(table, mode, key, updated, create, true);
    }
}
