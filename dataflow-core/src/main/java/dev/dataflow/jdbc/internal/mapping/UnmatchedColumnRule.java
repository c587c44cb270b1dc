package dev.dataflow.jdbc.internal.mapping;

import dev.dataflow.DataflowException;
import dev.dataflow.Decision;
import dev.dataflow.Header;
import dev.dataflow.RejectedItemException;
import dev.dataflow.Row;
import dev.dataflow.RunContext;
import dev.dataflow.SourceObserver;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import dev.dataflow.value.Names;
import dev.dataflow.value.internal.RecordNotices;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether columns that match nothing, in the source or in the table, fail the job or only give a notice. A column
 * of the source with values and no place, beside a plain column of the table that nothing fills, may be that column under
 * another name, so the run fails. The rest is a notice.
 */
public final class UnmatchedColumnRule {
    /** Objects whose keys are data must not grow the checkpoint without end. */
    private static final int MOST_TITLES = 256;

    private final TableDefinition table;
    private final TableOptions options;
    private final @Nullable RunContext context;
    private final @Nullable FilledColumnHistory memory;
    private final Set<TableColumn> titled;
    private final List<TableColumn> expected;
    private final Names computed;
    private final long writtenBefore;
    private final boolean sample;

    private final Set<String> passedOver = new LinkedHashSet<>();
    private final Set<TableColumn> everFilled = new HashSet<>();
    private Evidence current = new Evidence(null, Header.of());

    /** What the items of one header have shown; where they leave out keys, all the items of one file or source. */
    private static final class Evidence {
        final Header.@Nullable TextSource file;
        final Header first;
        final Set<TableColumn> filled = new HashSet<>();
        final Set<String> unplaced = new LinkedHashSet<>();
        final Set<String> withValues = new LinkedHashSet<>();
        boolean sparse;
        boolean mustFillAsBefore;
        boolean judged = true;

        Evidence(Header.@Nullable TextSource file, Header first) {
            this.file = file;
            this.first = first;
        }
    }

    UnmatchedColumnRule(TableDefinition table, TableOptions options, @Nullable RunContext context) {
        this.table = table;
        this.options = options;
        this.context = context;
        this.memory = context == null ? null : new FilledColumnHistory(table, context);
        this.titled = options.choices().titlesIn(table).keySet();
        List<TableColumn> writable = table.writable();
        this.expected = ColumnMapping.without(
                writable,
                options.choices().ignoredAmong(TableColumn.names(writable)).stream()
                        .map(writable::get)
                        .toList());
        this.computed = Names.of(TableColumn.names(ColumnMapping.without(table.columns(), writable)));
        this.writtenBefore = context == null ? 0 : context.counts().written();
        // A replay or a limited run has only some of the source's items, and so perhaps only some of its keys.
        this.sample = context != null
                && context.isPartial()
                && context.job().partition().isEmpty();
    }

    /** Fails unless a source with this header has every title that an option names. */
    void requireTitles(Header header) {
        options.choices().requireTitlesAmong(header.names());
        SuppliedColumns.requireTitles(header, table, options.supply());
    }

    /** Takes note of the first item with a header. Each row with it, that one too, must be shown to the result. */
    @SuppressWarnings("ReferenceEquality") // Two files may well begin alike.
    synchronized ValueWatch meet(Object item, Row row, ColumnMapping mapping) {
        Header header = row.header();
        boolean declared = !(item instanceof Row || item instanceof Map);
        boolean sparse = !declared && (sample || header.isSparse() || item instanceof Map);
        Header.TextSource file = header.textSource().orElse(null);
        if (!sparse) {
            requireTitles(header);
        }
        if (!sparse || !current.sparse || file != current.file) {
            judge();
            current = new Evidence(file, header);
            current.sparse = sparse;
            // The last few objects of a resumed job say nothing of those before.
            current.mustFillAsBefore = !declared && !sample && !(sparse && file == null && writtenBefore > 0);
        }
        Evidence evidence = current;
        List<TableColumn> columns = mapping.load().columns();
        evidence.filled.addAll(columns);
        everFilled.addAll(columns);
        lacks(ColumnMapping.without(table.writable(), Set.copyOf(columns)), sparse);

        ValueWatch watch = new ValueWatch(mapping.sources(), place -> lacks(List.of(columns.get(place)), sparse));
        boolean creating = options.create() && !options.choices().ignoresTheRest();
        List<String> early = creating && context != null ? unplacedAtFirst(header, context) : null;
        boolean mayDoubt = !declared
                && !options.choices().ignoresTheRest()
                && options.updated().isEmpty()
                && !unfilled(evidence).isEmpty();
        for (int index : mapping.unplaced()) {
            String title = header.names().get(index);
            boolean homeless = computed.indexOf(title) < 0;
            if (homeless && early != null && !early.contains(title)) {
                watch.onValue(index, () -> {
                    throw new RejectedItemException(
                            "The table '%s' has no column for '%s', which the first items lacked. Add the column and replay, or name it in the option 'ignore'."
                                    .formatted(table, title));
                });
                continue;
            }
            if (evidence.unplaced.size() < MOST_TITLES) {
                evidence.unplaced.add(title);
            }
            if (homeless && mayDoubt && !(sparse && isKnownToBeSpare(title))) {
                watch.onValue(index, () -> doubt(evidence, title));
                if (RecordNotices.isValue(row.get(index))
                        || (file != null && ValueWatch.hasValueIn(file.firstRows(), title))) {
                    evidence.withValues.add(title);
                }
            }
        }
        changed(evidence);
        return watch;
    }

    /**
     * The titles that the job began with and the table lacks, which shows that it was there before. Any other comes too
     * late for a table that is created from the first items. That is told by the source alone, since a partition cannot
     * know whether another has just made the table.
     */
    private List<String> unplacedAtFirst(Header header, RunContext run) {
        return run.settle(Decision.names("first titles:" + table.name()), () -> {
            Header first = run.header().orElse(run.job().partition().isPresent() ? Header.of() : header);
            List<TableColumn> byName = ColumnMapping.without(table.columns(), titled);
            return ColumnMapping.without(first.names(), TableColumn.names(byName));
        });
    }

    private synchronized void lacks(List<TableColumn> columns, boolean sparse) {
        if (memory != null) {
            memory.note(columns, sparse);
        }
    }

    private synchronized void doubt(Evidence evidence, String title) {
        if (evidence.withValues.size() < MOST_TITLES) {
            evidence.withValues.add(title);
        }
        changed(evidence);
    }

    @SuppressWarnings("ReferenceEquality")
    private void changed(Evidence evidence) {
        evidence.judged = false;
        if (!evidence.sparse || evidence != current) {
            judge(evidence);
        }
    }

    /**
     * Fails if the objects so far leave the match in doubt, and must be called before each batch is written, on any
     * thread. Objects that leave out keys are judged together, so that one which lacks a key of the next casts no doubt.
     * Other items are judged at once.
     */
    public synchronized void judge() {
        if (current.sparse) {
            judge(current);
        }
    }

    private void judge(Evidence evidence) {
        if (evidence.judged) {
            return;
        }
        List<TableColumn> unfilled = unfilled(evidence);
        if (!unfilled.isEmpty() && !evidence.withValues.isEmpty()) {
            throw new DataflowException(("The source's columns %s have no place in the table '%s', and nothing fills"
                            + " its columns %s. Say which belong together in the option 'columns', as in {\"%s\": \"%s\"},"
                            + " or name those to pass over in the option 'ignore' (\"*\" for all that have no place).")
                    .formatted(
                            ColumnMapping.brief(evidence.withValues),
                            table,
                            ColumnMapping.describe(unfilled, table, options),
                            unfilled.get(0).name(),
                            evidence.withValues.iterator().next()));
        }
        // A sync brings only the few objects that have changed, and those may all lack a key that is optional.
        boolean excused = evidence.sparse
                && evidence.unplaced.isEmpty()
                && context != null
                && SourceObserver.of(context.job().watermark()).isUsed();
        if (memory != null && evidence.mustFillAsBefore && !excused) {
            memory.requireNoneLost(ColumnMapping.without(expected, evidence.filled), evidence.first);
        }
        if (context != null) {
            report(evidence, unfilled.isEmpty(), context);
        }
        evidence.judged = true;
    }

    /** The columns that nothing fills, though nothing says that they are meant to stay so. */
    private List<TableColumn> unfilled(Evidence evidence) {
        return ColumnMapping.without(expected, evidence.filled).stream()
                .filter(column ->
                        titled.contains(column) || (column.fill() == TableColumn.Fill.NOTHING && !column.invisible()))
                .toList();
    }

    private void report(Evidence evidence, boolean allFilled, RunContext run) {
        if (passedOver.size() < MOST_TITLES && passedOver.addAll(evidence.unplaced)) {
            // A later attempt has a topic of its own, since it may not meet the same columns.
            run.notice(
                    "columns passed over:%s:%d".formatted(table.name(), writtenBefore),
                    "Passed over the columns %s, which the table '%s' lacks or computes. Give one a place with the option 'columns', or name it in 'ignore'."
                            .formatted(ColumnMapping.brief(passedOver), table));
        }
        if (allFilled && evidence.sparse) {
            evidence.unplaced.stream()
                    .filter(passedOver::contains)
                    .forEach(title -> run.settle(spare(title), () -> true));
        }
        if (!evidence.sparse) {
            options.choices().noticeIdleNames(evidence.first, table, run);
        }
    }

    /** A key that came beside every plain column is no other name for one. Replays and later attempts must know that. */
    private boolean isKnownToBeSpare(String title) {
        return context != null && context.settled(spare(title)).isPresent();
    }

    private Decision<Boolean> spare(String title) {
        return Decision.flag("spare:" + table.name() + "." + title);
    }

    /** Whether {@link #finish} has nothing to say. */
    public synchronized boolean isFinished() {
        return (current.judged || !current.sparse) && everFilled.containsAll(titled);
    }

    /** Only at the end is it known that no object has a key, and it may be one that few do. */
    public synchronized void finish() {
        judge();
        List<TableColumn> absent = ColumnMapping.without(titled, everFilled);
        if (context != null
                && !context.isPartial()
                && writtenBefore == 0
                && !everFilled.isEmpty()
                && !absent.isEmpty()) {
            context.notice("No item had a key for %s of the table '%s'. Check the option 'columns'."
                    .formatted(ColumnMapping.describe(absent, table, options), table));
        }
    }
}
