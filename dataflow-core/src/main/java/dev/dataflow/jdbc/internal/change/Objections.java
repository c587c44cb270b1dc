package dev.dataflow.jdbc.internal.change;

import dev.dataflow.DataflowException;
import dev.dataflow.RowChange;
import dev.dataflow.jdbc.Guard;
import dev.dataflow.jdbc.internal.RejectionReasons;
import dev.dataflow.jdbc.internal.Statements;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import dev.dataflow.jdbc.internal.history.ChangeTally;
import dev.dataflow.value.Values;
import java.math.BigDecimal;
import java.math.MathContext;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Judges the guards of one pass, and says in a sentence by how much each has tripped. */
final class Objections {
    static final String REFERRED = "referred to";

    private final TableDefinition table;
    private final List<Guard> guards;
    private final List<String> waived;
    private final long[] matches;
    private final @Nullable RowChange[] examples;
    private final Map<String, String> found = new LinkedHashMap<>();

    /** @param waived those that a person has overruled */
    Objections(TableDefinition table, List<Guard> guards, List<String> waived, ChangeTally tally) {
        this.table = table;
        this.guards = guards;
        this.waived = waived;
        this.matches = new long[guards.size()];
        this.examples = new RowChange[guards.size()];
        for (int i = 0; i < guards.size(); i++) {
            int place = i;
            Predicate<RowChange> test = guards.get(i).test();
            if (test != null) {
                tally.observe(change -> {
                    if (test.test(change) && matches[place]++ == 0) {
                        examples[place] = change;
                    }
                });
            }
        }
    }

    boolean isWaived(String name) {
        return waived.contains(table + ": " + name);
    }

    void add(String name, String sentence) {
        if (!isWaived(name)) {
            found.put(table + ": " + name, sentence);
        }
    }

    /**
     * @param known the source's rows that the table has
     * @param items all of the source's
     */
    void count(ChangeTally tally, long removed, long inScope, long known, long rejected, long items) {
        String rows = "rows of the table '%s'".formatted(table);
        for (int i = 0; i < guards.size(); i++) {
            Guard guard = guards.get(i);
            switch (guard.counted()) {
                case REMOVED -> limit(i, removed, inScope, rows);
                case CHANGED -> limit(i, tally.updated, inScope, rows);
                case REJECTED -> limit(i, rejected, items, "items for the table '%s'".formatted(table));
                case MATCHING ->
                    limit(i, matches[i], known, "rows that both the source and the table '%s' have".formatted(table));
                case FOUND -> {}
            }
        }
        if (tally.unseen > 0) {
            found.put(
                    table + ": unseen",
                    "The table '%s' has changed since: the job would now change or remove %s that had not been shown."
                            .formatted(table, rows(tally.unseen)));
        }
    }

    static String rows(long count) {
        return count + (count == 1 ? " row" : " rows");
    }

    private void limit(int place, long count, long whole, String ofWhat) {
        Guard guard = guards.get(place);
        if (count <= guard.rows()
                || BigDecimal.valueOf(guard.share())
                                .multiply(BigDecimal.valueOf(whole))
                                .compareTo(BigDecimal.valueOf(count))
                        >= 0) {
            return;
        }
        RowChange example = examples[place];
        String column = guard.column();
        String first = example == null
                ? ""
                : " The first is %s%s."
                        .formatted(
                                example.key(),
                                column == null
                                        ? ""
                                        : ", from %s to %s"
                                                .formatted(
                                                        Values.quote(example.before(column)),
                                                        Values.quote(example.after(column))));
        String name = place + " " + guard.description();
        if (guard.counted() == Guard.Counted.MATCHING && column == null) {
            add(
                    name,
                    "The guard '%s' matches the changes to %s of the table '%s'.%s"
                            .formatted(guard.description(), rows(count), table, first));
        } else {
            add(
                    name,
                    "The job would %s %d of the %d %s (%s), and the limit is %s.%s"
                            .formatted(
                                    guard.description(),
                                    count,
                                    whole,
                                    ofWhat,
                                    percent(count / (double) Math.max(1, whole)),
                                    guard.share() > 0 ? percent(guard.share()) : guard.rows(),
                                    first));
        }
    }

    private static String percent(double share) {
        return BigDecimal.valueOf(share * 100)
                        .round(new MathContext(3))
                        .stripTrailingZeros()
                        .toPlainString() + "%";
    }

    /** Runs the user's queries on the changed table. */
    void query(Connection connection) {
        for (int i = 0; i < guards.size(); i++) {
            Guard guard = guards.get(i);
            if (guard.query() != null) {
                try (Statement statement = connection.createStatement()) {
                    statement.setMaxRows((int) Math.min(Integer.MAX_VALUE - 1, guard.rows()) + 1);
                    try (ResultSet rows = statement.executeQuery(guard.query())) {
                        long count = 0;
                        while (count <= guard.rows() && rows.next()) {
                            count++;
                        }
                        if (count > guard.rows()) {
                            add(
                                    i + " " + guard.description(),
                                    "After the changes to the table '%s', the guard '%s' would find %s."
                                            .formatted(
                                                    table,
                                                    guard.description(),
                                                    RejectionReasons.tidy(Statements.fields(rows)
                                                            .toString())));
                        }
                    }
                } catch (SQLException e) {
                    throw new DataflowException(
                            "The table '%s' was left as it was, since the query of the guard '%s' failed: %s"
                                    .formatted(
                                            table,
                                            guard.description(),
                                            table.dialect().reason(e)),
                            e);
                }
            }
        }
    }

    /** By their names. */
    Map<String, String> all() {
        return found;
    }
}
