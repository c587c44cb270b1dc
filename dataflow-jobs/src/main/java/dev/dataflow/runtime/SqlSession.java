package dev.dataflow.runtime;

import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Runs statements on one connection to the job store's database, and throws {@link StoreException}.
 *
 * <p>In a statement, {@code {outbox}} is the table of that short name, {@code {now}} the database's time, {@code {for
 * update}} and {@code {skip locked}} the clauses that lock rows, and {@code {by outbox_order}} a hint to use that index.
 * Instants are bound as milliseconds, and enums by name.
 */
public interface SqlSession {
    <T> List<T> list(String query, ResultRow.Mapper<T> mapper, @Nullable Object... values);

    default <T> Optional<T> first(String query, ResultRow.Mapper<T> mapper, @Nullable Object... values) {
        return list(query, mapper, values).stream().findFirst();
    }

    /** Returns how many rows matched. */
    int update(String change, @Nullable Object... values);

    /** Runs the statement once for each item. */
    <T> void updateEach(String change, List<T> items, Function<T, @Nullable Object[]> values);

    /** The database's clock. */
    default Instant now() {
        return list("SELECT {now}", ResultRow::instant).get(0);
    }

    /** The marks for an {@code IN} list. */
    static String marks(int count) {
        return String.join(", ", Collections.nCopies(count, "?"));
    }

    /** Ids for an {@code IN} list. As literals, they count against no limit on bound values. */
    static String ids(Collection<Long> ids) {
        return ids.stream().map(String::valueOf).collect(Collectors.joining(","));
    }
}
