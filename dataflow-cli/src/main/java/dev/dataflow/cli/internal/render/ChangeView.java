package dev.dataflow.cli.internal.render;

import dev.dataflow.BatchWriter;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.Reader;
import dev.dataflow.RowChange;
import dev.dataflow.RunOptions;
import dev.dataflow.cli.internal.CommandSession;
import dev.dataflow.job.JobJson;
import dev.dataflow.job.internal.PlainJson;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Prints changes of rows. Those of a job go out a batch at a time, so that a million need no more memory than a few. */
public final class ChangeView {
    private static final int PAGE = 1_000;
    private static final int LONGEST_VALUE = 80;

    private final CommandSession session;
    private final CommandTerminal terminal;

    /** The last element of the JSON array, which waits to learn whether a comma follows it. */
    private @Nullable String pending;

    public ChangeView(CommandSession session) {
        this.session = session;
        this.terminal = session.terminal();
    }

    public void print(long jobId, Reader<RowChange> changes) {
        BatchWriter<RowChange> pages = batch -> printPage(batch.items());
        // Stopped once a pipe, such as one to head, is closed.
        long count = DataflowBuilder.from(changes)
                .writer(pages)
                .batchSize(PAGE)
                .build()
                .run(RunOptions.defaults().withStopSignal(() -> !terminal.flush()))
                .written();
        if (session.wantsJson()) {
            terminal.print(pending == null ? "[]" : pending + "]");
        } else if (count == 0) {
            terminal.print("Job %d changes no row.".formatted(jobId));
        }
    }

    private void printPage(List<? extends RowChange> page) {
        if (session.wantsJson()) {
            for (RowChange change : page) {
                if (pending != null) {
                    terminal.print(pending + ",");
                }
                pending = (pending == null ? "[" : " ") + PlainJson.write(JobJson.of(change));
            }
        } else {
            TextTable table = new TextTable("KIND", "TABLE", "KEY", "LINE", "VALUES");
            for (RowChange change : page) {
                Map<String, @Nullable Object> json = JobJson.of(change);
                table.row(
                        change.kind(),
                        change.table(),
                        values(null, json.get(change.key().isEmpty() ? "id" : "key"), Set.of()),
                        json.get("line"),
                        values(change, json));
            }
            terminal.print(table);
        }
    }

    public static TextTable history(List<RowChange> changes) {
        TextTable table = new TextTable("JOB", "AT", "KIND", "SOURCE", "LINE", "VALUES");
        for (RowChange change : changes) {
            Map<String, @Nullable Object> json = JobJson.of(change);
            table.row(
                    change.jobId() == 0 ? null : change.jobId(),
                    DisplayText.time(change.at()),
                    change.kind(),
                    change.source(),
                    json.get("line"),
                    values(change, json));
        }
        return table;
    }

    private static String values(RowChange change, Map<String, @Nullable Object> json) {
        Set<String> key = change.key().keySet();
        return change.after() == null
                ? values(null, json.get("before"), key)
                : values(json.get("before"), json.get("after"), key);
    }

    /** The values that differ, as in {@code price: 9.50 -> 950.00}; with no row to compare, all but those left out. */
    private static String values(@Nullable Object before, @Nullable Object after, Set<String> leftOut) {
        List<String> parts = new ArrayList<>();
        if (after instanceof Map<?, ?> row) {
            row.forEach((column, value) -> {
                if (before instanceof Map<?, ?> old) {
                    if (!Objects.equals(old.get(column), value)) {
                        parts.add("%s: %s -> %s".formatted(column, text(old.get(column)), text(value)));
                    }
                } else if (!leftOut.contains(column.toString())) {
                    parts.add(column + ": " + text(value));
                }
            });
        }
        return String.join(", ", parts);
    }

    private static String text(@Nullable Object value) {
        return DisplayText.shortened(PlainJson.write(value), LONGEST_VALUE);
    }
}
