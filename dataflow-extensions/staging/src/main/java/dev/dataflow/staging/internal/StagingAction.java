package dev.dataflow.staging.internal;

import dev.dataflow.Header;
import dev.dataflow.Reader;
import dev.dataflow.Row;
import dev.dataflow.Step;

/** One thing to do before the result is read. */
public sealed interface StagingAction {
    record Stage(String table, Reader<?> reader) implements StagingAction {}

    record Sql(SqlScript script) implements StagingAction {}

    /**
     * @param number which change of its table this is, from 1
     * @param ifEmpty the columns that the table gets if no row is left to show them
     */
    record Change(String table, int number, Step<Row, Row> step, Step<Header, Header> ifEmpty)
            implements StagingAction {}
}
