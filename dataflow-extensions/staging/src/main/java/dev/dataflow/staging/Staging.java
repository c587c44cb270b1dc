package dev.dataflow.staging;

import dev.dataflow.DataflowException;
import dev.dataflow.Header;
import dev.dataflow.Reader;
import dev.dataflow.Row;
import dev.dataflow.Step;
import dev.dataflow.staging.internal.SqlScript;
import dev.dataflow.staging.internal.StagingAction;
import dev.dataflow.staging.internal.StagingReader;
import dev.dataflow.value.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * SQL on any input. Each method returns a copy with one more thing to do; all are done in order when the reader that
 * {@link #read} gives is opened, in a temporary SQLite file that never outlives the process.
 */
public final class Staging {
    private final List<StagingAction> actions;

    private Staging(List<StagingAction> actions) {
        this.actions = actions;
    }

    /** Starts with the reader's rows, records or maps as a table. */
    public static Staging of(String table, Reader<?> reader) {

        return new Staging(List.of()).stage(table, reader);
    }

    /** Adds another reader's items as a table. */
    public Staging stage(String table, Reader<?> reader) {
        return then(new StagingAction.Stage(table, reader));
    }

    /** Runs statements in SQLite's dialect. The parameters stand for the {@code ?} of the last one. */
    public Staging sql(String statements, @Nullable Object... parameters) {
        SqlScript script = SqlScript.of(statements, Arrays.asList(parameters.clone()));
        return then(new StagingAction.Sql(script));
    }

    /**
     * Splits a column at a separator, which is plain text, into the named columns. The last of them takes whatever is
     * left, and those for which nothing is left are null.
     */
    public Staging split(String table, String column, String separator, String... into) {
        if (separator.isEmpty() || into.length == 0) {
            throw new IllegalArgumentException(
                    "To split '%s', give a separator and at least one column to split it into.".formatted(column));
        }
        Pattern pattern = Pattern.compile(separator, Pattern.LITERAL);
        List<String> names = List.of(into);
        Step<Row, Row> split = row -> {
            Object value = row.get(column);
            String[] parts = value == null ? new String[0] : pattern.split(Values.text(value), names.size());
            Row result = row;
            for (int i = 0; i < names.size(); i++) {
                result = result.with(names.get(i), i < parts.length ? parts[i] : null);
            }
            return result;
        };
        return change(table, split, header -> {
            if (header.indexOf(column) < 0) {
                throw new DataflowException("The staged table '%s' has no column '%s' to split. Its columns are %s."
                        .formatted(table, column, header));
            }
            return Objects.requireNonNull(split.apply(header.row(new Object[header.size()])))
                    .header();
        });
    }

    /** Replaces each row of a table by what the step makes of it. An exception, or a null, rejects the row, as in any {@link Step}. A dry run stops before a step that has effects. */
    public Staging change(String table, Step<Row, Row> step) {
        return change(table, step, header -> header);
    }

    private Staging change(String table, Step<Row, Row> step, Step<Header, Header> ifEmpty) {
        long before = actions.stream()
                .filter(action -> action instanceof StagingAction.Change change
                        && change.table().equalsIgnoreCase(table))
                .count();
        return then(new StagingAction.Change(table, (int) before + 1, step, ifEmpty));
    }

    /** The rows of a query, which other statements may precede. The parameters stand for the query's {@code ?}. */
    public Reader<Row> read(String query, @Nullable Object... parameters) {
        return read(Row.class, query, parameters);
    }

    /** As {@link #read(String, Object...)}, with each row as a record or bean. */
    public <T> Reader<T> read(Class<T> type, String query, @Nullable Object... parameters) {
        return new StagingReader<>(actions, SqlScript.of(query, Arrays.asList(parameters.clone())), type);
    }

    private Staging then(StagingAction action) {
        List<StagingAction> more = new ArrayList<>(actions);
        more.add(action);
        return new Staging(more);
    }
}
