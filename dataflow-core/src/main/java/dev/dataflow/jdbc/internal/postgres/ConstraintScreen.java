package dev.dataflow.jdbc.internal.postgres;

import static java.util.Objects.requireNonNull;

import dev.dataflow.jdbc.internal.RefusalSearch;
import dev.dataflow.jdbc.internal.RejectionReasons;
import dev.dataflow.jdbc.internal.Statements;
import dev.dataflow.jdbc.internal.catalog.ColumnType;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import dev.dataflow.jdbc.internal.load.LoadPlan;
import dev.dataflow.jdbc.internal.load.TypedRows;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.ServerErrorMessage;

/**
 * Once the server has refused a row for a constraint, finds the other rows that break it with one query for each batch, instead of a
 * failed write for each row. Two batches may use it at once.
 */
final class ConstraintScreen {
    /** Below this, it costs more than it can save. */
    private static final int FEWEST_ROWS = 32;

    private static final int CLEAN_BATCHES_TO_FORGET = 4;

    private final LoadPlan load;
    private final boolean possible;

    /** With the number of batches since a row last broke it. */
    private final Map<BrokenConstraint, Integer> watched = new ConcurrentHashMap<>();

    /** The names of those that have no query, or whose query has failed. */
    private final Set<String> hopeless = ConcurrentHashMap.newKeySet();

    ConstraintScreen(LoadPlan load) {
        this.load = load;
        // A trigger may mend a row, and a row may be the parent of the next.
        this.possible = load.table().has(TableDefinition.Trait.SEPARATE_ROWS)
                && !load.table().has(TableDefinition.Trait.TRIGGERS)
                && !load.table().has(TableDefinition.Trait.STATEMENTS_ONLY)
                && !load.table().has(TableDefinition.Trait.NO_TEMPORARY_TABLES);
    }

    /** As {@link TypedRows#write}. The attempt must leave out the rows that are skipped. */
    void write(Connection connection, TypedRows rows, RefusalSearch search, RefusalSearch.Attempt attempt)
            throws Exception {
        if (!possible || !rows.isScreened() || rows.size() < FEWEST_ROWS) {
            rows.write(connection, search, attempt);
            return;
        }
        Screened screened = new Screened(connection, rows, attempt);
        rows.write(connection, search, screened);
        for (int index = 0; index < rows.size(); index++) {
            Finding finding = screened.leftOut[index];
            if (finding != null) {
                rows.refuse(index, finding.constraint.refusal(finding.key));
            }
        }
    }

    /**
     * @param rivals the rows that have the same key, of which only the first that is written stays; none if the row is refused anyway
     * @param next another finding about the same row
     */
    private record Finding(
            BrokenConstraint constraint,
            String key,
            @Nullable List<Integer> rivals,
            @Nullable Finding next) {}

    private final class Screened implements RefusalSearch.Attempt {
        final @Nullable Finding[] leftOut;

        private final Connection connection;
        private final TypedRows rows;
        private final RefusalSearch.Attempt attempt;
        private final @Nullable Finding[] findings;
        private final Set<String> asked = new HashSet<>();
        private final List<BrokenConstraint> toAsk = new ArrayList<>(watched.keySet());
        private final BitSet sent = new BitSet();

        Screened(Connection connection, TypedRows rows, RefusalSearch.Attempt attempt) {
            this.connection = connection;
            this.rows = rows;
            this.attempt = attempt;
            this.findings = new Finding[rows.size()];
            this.leftOut = new Finding[rows.size()];
        }

        @Override
        public boolean learn(Exception failure) throws SQLException {
            ServerErrorMessage error = PostgresDialect.serverError(failure).orElse(null);
            String name = error == null || !load.table().name().table().equals(error.getTable())
                    ? null
                    : error.getConstraint();
            if (error == null || name == null || asked.contains(name) || hopeless.contains(name)) {
                return false;
            }
            BrokenConstraint.of(
                            connection, load, RejectionReasons.sqlCause(failure).orElseThrow(), error)
                    .ifPresentOrElse(toAsk::add, () -> hopeless.add(name));
            return !toAsk.isEmpty();
        }

        @Override
        public boolean prepare(int from, int to) throws SQLException {
            toAsk.removeIf(constraint -> !asked.add(constraint.name()));
            if (!toAsk.isEmpty()) {
                screen(from);
                toAsk.clear();
            }
            return attempt.prepare(from, to);
        }

        /** The rows before this one are settled. */
        private void screen(int from) throws SQLException {
            Savepoint before = connection.setSavepoint();
            BrokenConstraint current = null;
            try {
                Statements.execute(
                        connection,
                        CopyIntoTable.createNumbered(BrokenConstraint.STAGE, load) + "SET LOCAL jit TO off");

                CopyIntoTable.numbered(BrokenConstraint.STAGE, load.columns())
                        .copy(connection, rows, from, rows.size());
                for (BrokenConstraint constraint : toAsk) {
                    current = constraint;
                    boolean any = ask(constraint);
                    watched.compute(
                            constraint,
                            (same, clean) -> any || clean == null
                                    ? Integer.valueOf(0)
                                    : clean < CLEAN_BATCHES_TO_FORGET ? Integer.valueOf(clean + 1) : null);
                }
            } catch (SQLException e) {
                // The write itself then meets any fault that matters. One of a value concerns only this batch.
                if (current != null && !load.dialect().isRowFault(e)) {
                    watched.remove(current);
                    hopeless.add(current.name());
                }
            }
            connection.rollback(before);
            connection.releaseSavepoint(before);
        }

        private boolean ask(BrokenConstraint constraint) throws SQLException {
            Map<Integer, List<Integer>> rivals = new HashMap<>();
            boolean any = false;
            try (CopyCursor found = CopyCursor.of(
                    connection, constraint.query(), ColumnType.INTEGER, ColumnType.TEXT, ColumnType.INTEGER)) {
                for (@Nullable Object[] row; (row = found.next()) != null; any = true) {
                    int index = (Integer) requireNonNull(row[0]);
                    int first = (Integer) requireNonNull(row[2]);
                    List<Integer> same = first < 0 ? null : rivals.computeIfAbsent(first, key -> new ArrayList<>());
                    if (same != null) {
                        same.add(index);
                    }
                    findings[index] = new Finding(constraint, (String) requireNonNull(row[1]), same, findings[index]);
                }
            }
            rivals.values().forEach(Collections::sort);
            return any;
        }

        @Override
        public void write(int from, int to) throws Exception {
            sent.clear(from, to);
            for (int index = from; index < to; index++) {
                leftOut[index] = rows.get(index) == null ? null : refusalOf(index);
                if (leftOut[index] != null) {
                    rows.skip(index);
                } else if (rows.get(index) != null) {
                    sent.set(index);
                }
            }
            try {
                attempt.write(from, to);
            } catch (Exception e) {
                sent.clear(from, to);
                Arrays.fill(leftOut, from, to, null);

                throw e;
            }
        }

        private @Nullable Finding refusalOf(int index) {
            for (Finding finding = findings[index]; finding != null; finding = finding.next) {
                if (finding.rivals == null) {
                    return finding;
                }
                for (int place = 0; finding.rivals.get(place) < index; place++) {
                    if (sent.get(finding.rivals.get(place))) {
                        return finding;
                    }
                }
            }
            return null;
        }

        @Override
        public int culprit(Exception failure, int from) {
            return attempt.culprit(failure, from);
        }
    }
}
