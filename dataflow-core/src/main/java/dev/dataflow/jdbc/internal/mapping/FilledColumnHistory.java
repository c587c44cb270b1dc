package dev.dataflow.jdbc.internal.mapping;

import dev.dataflow.DataflowException;
import dev.dataflow.Decision;
import dev.dataflow.Header;
import dev.dataflow.RunContext;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Remembers from one job of a schedule to the next which columns the source filled, so that one that disappears is noticed. */
final class FilledColumnHistory {
    private static final String BETWEEN_NAMES = "\u001f";

    private final TableDefinition table;
    private final RunContext context;
    private final String key;
    private final @Nullable List<String> recalled;
    private final Set<TableColumn> lacked = new HashSet<>();
    private boolean remembered;

    FilledColumnHistory(TableDefinition table, RunContext context) {
        this.table = table;
        this.context = context;
        this.key = "columns of " + table.name();
        this.recalled = context.job()
                .recall(key)
                .map(names -> List.of(names.split(BETWEEN_NAMES, -1)))
                .orElse(null);
    }

    /** Fails if the schedule's last job filled any of these columns, which a source with this header does not. */
    void requireNoneLost(List<TableColumn> unfilled, Header header) {
        List<String> lost =
                TableColumn.names(unfilled.stream().filter(this::wasFilled).toList());
        if (!lost.isEmpty()) {
            throw new DataflowException(("The schedule's last completed job filled %1$s of the table '%2$s', but now"
                            + " nothing does. The source's columns are %3$s. Give the new title in the option 'columns',"
                            + " or accept the change by naming %1$s in the option 'ignore'.")
                    .formatted(ColumnMapping.brief(lost), table, ColumnMapping.brief(header.names())));
        }
    }

    private boolean wasFilled(TableColumn column) {
        return recalled != null && recalled.contains(column.name());
    }

    /**
     * Takes note of an item that lacks these columns.
     *
     * @param sparse whether its source leaves out keys, so that one which an earlier job lacked stays optional
     */
    void note(Collection<TableColumn> unfilled, boolean sparse) {
        if (!lacked.addAll(unfilled) && remembered) {
            return;
        }
        remembered = true;
        // Settled, so that later attempts and other writers of this table know it too.
        unfilled.forEach(column -> context.settle(lackOf(column), () -> true));
        List<TableColumn> filled = table.writable().stream()
                .filter(column -> context.settled(lackOf(column)).isEmpty())
                .filter(column -> !sparse || recalled == null || wasFilled(column))
                .toList();
        context.job().remember(key, String.join(BETWEEN_NAMES, TableColumn.names(filled)));
    }

    private Decision<Boolean> lackOf(TableColumn column) {
        return Decision.flag("unfilled:" + table.name() + "." + column.name());
    }
}
