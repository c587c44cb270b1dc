package dev.dataflow.jdbc.internal.postgres;

import dev.dataflow.jdbc.internal.RefusalSearch;
import dev.dataflow.jdbc.internal.Statements;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.load.CopyBuffer;
import dev.dataflow.jdbc.internal.load.LoadPlan;
import dev.dataflow.jdbc.internal.load.RowLoader;
import dev.dataflow.jdbc.internal.load.TypedRows;
import dev.dataflow.value.Values;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** For PostgreSQL types with unknown limits: has the server echo each value, and loads only the rows that come back unchanged. */
record RoundTripLoader(LoadPlan load, List<TableColumn> unknown, RowLoader loader) implements RowLoader {
    private static final String TYPE = """
            SELECT format_type(atttypid, atttypmod) FROM pg_attribute WHERE attrelid = ?::regclass AND attname = ?""";

    static RowLoader around(RowLoader loader, LoadPlan load) {
        List<TableColumn> unknown = load.columns().stream()
                .filter(column -> column.anyPart(PostgresLimits::isUnknown))
                .toList();
        return unknown.isEmpty() ? loader : new RoundTripLoader(load, unknown, loader);
    }

    @Override
    public void pack(@Nullable Object[] values, int from, int to, CopyBuffer into) {
        loader.pack(values, from, to, into);
    }

    @Override
    public boolean overlaps() {
        return loader.overlaps();
    }

    @Override
    public void load(Connection connection, TypedRows rows, RefusalSearch search) throws Exception {
        for (TableColumn column : unknown) {
            String type = Statements.texts(connection, TYPE, load.table().sql(), column.name())
                    .get(0);

            rows.write(connection, search, (from, to) -> prove(connection, column, type, rows.between(from, to)));
        }
        loader.load(connection, rows, search);
    }

    private void prove(Connection connection, TableColumn column, String type, List<@Nullable Object[]> rows)
            throws SQLException {
        int place = load.columns().indexOf(column);
        String[] given = rows.stream()
                .map(row -> row[place])
                .filter(Objects::nonNull)
                .map(String::valueOf)
                .toArray(String[]::new);
        String sql = "SELECT CAST(CAST(v AS " + type
                + ") AS text) FROM unnest(?::text[]) WITH ORDINALITY AS given(v, n) ORDER BY n";
        List<String> stored = Statements.texts(connection, sql, (Object) given);
        for (int i = 0; i < given.length; i++) {
            if (!Spelling.isSame(given[i], stored.get(i))) {
                String why = "would be stored as %s. If that is the same %s, spell it so"
                        .formatted(Values.quote(stored.get(i)), type);
                throw new SQLDataException(column.unfit(given[i], why).getMessage(), "22000");
            }
        }
    }

    /** Passes over spaces, quotes, a number's padding, and hyphens that group digits. */
    private static final class Spelling {
        private static final Pattern NUMBER =
                Pattern.compile("(?<![\\d.])(\\d{1,99}(\\.\\d{1,99})?|\\.\\d{1,99})([eE][-+]?\\d{1,4})?(?![\\d.])");
        private static final Pattern PADDING = Pattern.compile("\\s|\\\\{0,15}\"");
        private static final Pattern GROUPING = Pattern.compile("(?<=\\d)-(?=\\w)");

        static boolean isSame(String given, String stored) {
            return given.equals(stored)
                    || plain(given).equals(plain(stored))
                    || ungrouped(given).equals(ungrouped(stored));
        }

        private static String ungrouped(String text) {
            return PADDING.matcher(GROUPING.matcher(text).replaceAll("")).replaceAll("");
        }

        private static String plain(String text) {
            String numbers = NUMBER.matcher(text.replace("..", " .. "))
                    .replaceAll(number -> "<" + new BigDecimal(number.group()).stripTrailingZeros() + ">");
            return PADDING.matcher(numbers).replaceAll("");
        }
    }
}
