package dev.dataflow.pipeline.internal.handlers;

import dev.dataflow.Counts;
import dev.dataflow.Row;
import dev.dataflow.RunContext;
import dev.dataflow.pipeline.internal.TextTemplate;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the rows of a query that runs for each item, where asking again would give the same. That holds for a plain
 * query on tables until the job next commits, as long as no handler before the writers can change them. What others
 * change shows after a second.
 */
final class QueryCache {
    private static final long LIFE_NANOS = 1_000_000_000;
    private static final long MOST_BYTES = 4 << 20;
    private static final int BYTES_PER_VALUE = 64;

    private static final Pattern TEXT = Pattern.compile("'[^'\\\\]*'");
    private static final Pattern CALL = Pattern.compile("([^\\s(),=<>+*/|-]+)\\s*\\(");
    private static final Pattern UNSTEADY = Pattern.compile(
            "[@']|/\\*|--|#|;\\s*\\S|\\b(for|into|lock|tablesample|sample|nextval|currval|current_\\w+|localtime\\w*|utc_\\w+|sys(date|timestamp))\\b");
    /** A text that PostgreSQL and SQLite read as the time. */
    private static final Pattern NOW = Pattern.compile("(?i)\\b(now|today|tomorrow|yesterday)\\b");

    private static final Set<String> STEADY_CALLS = Set.of(
            "select from join on using where and or not in exists any as when then else by having union all distinct cast coalesce nullif lower upper trim substr substring concat length abs round count sum min max avg"
                    .split(" ", -1));

    private final String sql;
    private final DataSource database;
    private final Map<List<@Nullable Object>, List<Row>> rows = new HashMap<>();
    private @Nullable Counts committed;
    private long since;
    private long bytes;
    private @Nullable Boolean readsOnlyTables;

    QueryCache(String sql, DataSource database) {
        this.sql = sql.toLowerCase(Locale.ROOT);
        this.database = database;
    }

    /** Whether the text shows that the query changes nothing, and depends on neither the clock nor chance. */
    static boolean isSteady(String sql) {
        String words =
                TEXT.matcher(sql.toLowerCase(Locale.ROOT)).replaceAll(" 0 ").strip();
        return words.startsWith("select")
                && !NOW.matcher(sql).find()
                && !UNSTEADY.matcher(words).find()
                && CALL.matcher(words).results().allMatch(call -> STEADY_CALLS.contains(call.group(1)));
    }

    List<Row> get(@Nullable Object[] parameters, RunContext run, Callable<List<Row>> query) throws Exception {
        Counts counts = run.counts();
        if (!counts.equals(committed) || System.nanoTime() - since > LIFE_NANOS) {
            rows.clear();
            bytes = 0;
            committed = counts;
            since = System.nanoTime();
        }
        List<@Nullable Object> key = Arrays.asList(parameters);
        List<Row> known = rows.get(key);
        if (known != null && readsOnlyTables()) {
            return known;
        }
        List<Row> found = query.call();
        if (known == null && bytes < MOST_BYTES) {
            bytes += weight(key);
            found.forEach(row -> bytes += weight(row.toMap().values()));
            if (bytes < MOST_BYTES) {
                rows.put(key, found);
            }
        }
        return found;
    }

    private static long weight(Collection<@Nullable Object> values) {
        return BYTES_PER_VALUE
                + values.stream()
                        .mapToLong(value -> BYTES_PER_VALUE
                                + 2L * TextTemplate.textOf(value).length())
                        .sum();
    }

    /** A view may call any function. */
    private boolean readsOnlyTables() throws SQLException {
        if (readsOnlyTables == null) {
            String[] kinds = {"VIEW", "SYSTEM VIEW", "FOREIGN TABLE", "SEQUENCE", "SYNONYM"};
            try (Connection connection = database.getConnection();
                    ResultSet others = connection.getMetaData().getTables(null, null, "%", kinds)) {
                boolean named = false;
                while (!named && others.next()) {
                    String name = Pattern.quote(others.getString("TABLE_NAME").toLowerCase(Locale.ROOT));
                    named = Pattern.compile("(?<!\\w)" + name + "(?!\\w)")
                            .matcher(sql)
                            .find();
                }
                readsOnlyTables = !named;
            }
        }
        return readsOnlyTables;
    }
}
