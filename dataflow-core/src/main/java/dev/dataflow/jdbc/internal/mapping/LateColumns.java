package dev.dataflow.jdbc.internal.mapping;

import dev.dataflow.Decision;
import dev.dataflow.Header;
import dev.dataflow.RejectedItemException;
import dev.dataflow.RunContext;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import java.util.List;

/**
 * The columns that come too late for a table that is created from the first items. They are told by the source alone,
 * since a partition cannot know whether another has just made the table.
 *
 * @param unplacedAtFirst the titles that the job began with and the table lacks, which shows that it was there before
 */
record LateColumns(TableDefinition table, List<String> unplacedAtFirst) {

    /** @param header that of the run's first item */
    static LateColumns after(Header header, TableDefinition table, TableOptions options, RunContext context) {
        List<String> titles = context.settle(Decision.names("first titles:" + table.name()), () -> {
            Header first = context.header().orElse(context.job().partition().isPresent() ? Header.of() : header);
            List<TableColumn> byName = ColumnMapping.without(
                    table.columns(), options.choices().titlesIn(table).keySet());
            return ColumnMapping.without(first.names(), TableColumn.names(byName));
        });
        return new LateColumns(table, titles);
    }

    boolean includes(String title) {
        return !unplacedAtFirst.contains(title);
    }

    RejectedItemException rejection(String title) {
        return new RejectedItemException(
                "The table '%s' has no column for '%s', which the first items lacked. Add the column and replay, or name it in the option 'ignore'."
                        .formatted(table, title));
    }
}
