package dev.dataflow.jdbc.internal.load;

import static java.util.Collections.nCopies;
import static java.util.Objects.requireNonNull;

import dev.dataflow.RunContext;
import dev.dataflow.jdbc.internal.RejectionReasons;
import dev.dataflow.jdbc.internal.Statements;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.catalog.TypeSystem;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Reports keys that found a row whose key is spelt differently, as 'a' finds 'A' under most collations of MariaDB. */
final class KeyCollisions {
    private static final int MOST_REPORTED = 5;

    /** Every database takes this many parameters, and conditions joined by OR. */
    private static final int VALUES_PER_QUERY = 500;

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
        int[] places = load.key().stream().mapToInt(load.columns()::indexOf).toArray();
        List<List<Object>> keys = rows.stored()
                .map(row -> IntStream.of(places)
                        .<Object>mapToObj(place -> requireNonNull(row.value(place)))
                        .toList())
                .distinct()
                .toList();
        int step = Math.max(1, VALUES_PER_QUERY / places.length);
        for (int from = 0; from < keys.size(); from += step) {
            check(connection, load, keys.subList(from, Math.min(keys.size(), from + step)));
        }
    }

    private void check(Connection connection, LoadPlan load, List<List<Object>> keys) throws SQLException {
        // Keys of several columns may share a spelling, so each must be found as often as it was given.
        List<String> spellings = keys.stream().map(key -> spelling(load, key)).toList();
        Map<String, Integer> missing = new HashMap<>();
        spellings.forEach(given -> missing.merge(given, 1, Integer::sum));
        storedSpellings(connection, load, keys).forEach(stored -> missing.merge(stored, -1, Integer::sum));
        for (int i = 0; i < keys.size() && reported.size() < MOST_REPORTED; i++) {
            String given = spellings.get(i);
            if (missing.getOrDefault(given, 0) > 0) {
                List<String> stored = storedSpellings(connection, load, List.of(keys.get(i)));
                if (!stored.isEmpty() && !stored.contains(given)) {
                    report(load, given, stored.get(0));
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

    private static String spelling(LoadPlan load, List<Object> key) {
        List<String> parts = new ArrayList<>();
        for (int i = 0; i < key.size(); i++) {
            if (load.table().looseColumns().containsKey(load.key().get(i).name())) {
                parts.add(key.get(i).toString());
            }
        }
        return String.join(", ", parts);
    }

    private List<String> storedSpellings(Connection connection, LoadPlan load, List<List<Object>> keys)
            throws SQLException {
        TypeSystem types = load.dialect().types();
        TableColumn first = load.key().get(0);
        String sameKey =
                TableColumn.join(load.key(), " AND ", part -> load.indexed(part) + " = " + load.placeholder(part));
        String condition = load.key().size() == 1
                ? "%s IN (%s)"
                        .formatted(
                                load.indexed(first), String.join(", ", nCopies(keys.size(), load.placeholder(first))))
                : String.join(" OR ", nCopies(keys.size(), sameKey));
        String sql = "SELECT %s FROM %s WHERE %s"
                .formatted(TableColumn.list(looseKey(load)), load.table().sql(), condition);
        try (PreparedStatement query = connection.prepareStatement(sql)) {
            int parameter = 1;
            for (List<Object> key : keys) {
                for (Object value : key) {
                    types.bind(query, parameter++, value);
                }
            }
            return Statements.all(query.executeQuery(), row -> String.join(", ", Statements.fields(row)));
        }
    }
}
