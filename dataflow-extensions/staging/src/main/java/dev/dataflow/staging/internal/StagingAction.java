package dev.dataflow.staging.internal;

import dev.dataflow.Header;
import dev.dataflow.Reader;
import dev.dataflow.Row;
import dev.dataflow.Step;
import java.util.Objects;

/** One thing that staging does before its result is read: fill a table, run SQL, or change a table's rows. */
public sealed interface StagingAction {
    /** Whether doing it changes the outside world. */
    default boolean hasEffects() {
        return (this instanceof Stage stage && stage.reader().traits().hasEffects())
                || (this instanceof Change change && change.step().hasEffects());
    }

    record Stage(String table, Reader<?> reader) implements StagingAction {}

    record Sql(SqlScript script) implements StagingAction {}

    /**
     * @param number which change of its table this is, from 1
     * @param ifEmpty the columns that the table gets if no row is left to show them
     */
    record Change(String table, int number, Step<Row, Row> step, Step<Header, Header> ifEmpty)
            implements StagingAction {

        String name() {
            return Objects.requireNonNullElse(step.name(), "change %d of %s".formatted(number, table));
        }
    }
}
