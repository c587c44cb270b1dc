package dev.dataflow.jdbc.internal.load;

import dev.dataflow.RunContext;
import dev.dataflow.jdbc.internal.RejectionReasons;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.keys.KeyedRows;
import dev.dataflow.jdbc.internal.keys.RowKey;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Reports keys that found a row whose key is spelt differently, as 'a' finds 'A' under most collations of MariaDB. */
final class KeyCollisions {
    private static final int MOST_REPORTED = 5;

    private final RunContext context;
    private final Set<String> reported = new LinkedHashSet<>();

    KeyCollisions(RunContext context) {

        this.context = context;
    }

    /** Looks at rows that have just been written, so that it also sees two of them that met each other. */
    synchronized void check(Connection connection, TypedRows rows) throws SQLException {
        LoadPlan load = rows.layout().load();
        if (reported.size() == MOST_REPORTED || looseKey(load).isEmpty()) {
            return;
        }
        int[] places = load.placesOf(load.key());
        List<RowKey> keys = rows.stored()
                .map(row -> new RowKey(IntStream.of(places).mapToObj(row::value).toArray()))
                .distinct()
                .toList();
        Map<RowKey, List<KeyedRows.Found>> found =
                new KeyedRows(load.table(), load.key(), List.of()).find(connection, keys);
        for (RowKey key : keys) {
            if (found.containsKey(key) && reported.size() < MOST_REPORTED) {
                String given = spelling(load, key);
                String stored = spelling(load, found.get(key).get(0).key());
                if (!given.equals(stored)) {
                    report(load, given, stored);
                }
            }
        }
    }

    private void report(LoadPlan load, String given, String stored) {
        reported.add(RejectionReasons.tidy("'%s' for '%s'".formatted(given, stored)));
        context.notice(
                "key collisions in " + load.table().name(),
                ("The table '%s' took keys for others that are spelt differently, and so has one row for both: %s%s."
                                + " If they are different keys, give %s a type and a collation that tell them apart, and load again.")
                        .formatted(
                                load.table(),
                                String.join(", ", reported),
                                reported.size() == MOST_REPORTED ? ", and perhaps more" : "",
                                TableColumn.names(looseKey(load))));
    }

    private static List<TableColumn> looseKey(LoadPlan load) {
        return load.key().stream()
                .filter(part -> load.table().looseColumns().containsKey(part.name()))
                .toList();
    }

    private static String spelling(LoadPlan load, RowKey key) {
        return TableColumn.join(
                looseKey(load),
                ", ",
                part -> String.valueOf(key.values()[load.key().indexOf(part)]));
    }
}
