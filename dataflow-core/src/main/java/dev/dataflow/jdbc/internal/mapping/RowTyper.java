package dev.dataflow.jdbc.internal.mapping;

import static java.util.Objects.requireNonNull;

import dev.dataflow.DataflowException;
import dev.dataflow.Header;
import dev.dataflow.RejectedItemException;
import dev.dataflow.Row;
import dev.dataflow.RunContext;
import dev.dataflow.internal.RowPacker;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import dev.dataflow.jdbc.internal.load.CopyBuffer;
import dev.dataflow.jdbc.internal.load.LoadPlan;
import dev.dataflow.jdbc.internal.load.TypedRow;
import dev.dataflow.value.ToRow;
import java.util.IdentityHashMap;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Converts items into a table's rows, giving each value its column's type. Items with different headers fill different
 * columns. For one thread at a time.
 */
public final class RowTyper {

    /** A source that makes a header for each row must not grow the cache without end. */
    private static final int MOST_CACHED = 256;

    private static final Supplier<Set<Integer>> NONE_ELSEWHERE = Set::of;

    private final TableDefinition table;

    private final TableOptions options;
    private final UnmatchedColumnRule rule;

    /** Neither a dry run nor a gathering has the table to do it. */
    private final boolean checksNulls;

    private final CopyBuffer packing = new CopyBuffer();
    private final ToRow toRow = new ToRow();
    private final IdentityHashMap<Header, Prepared> headers = new IdentityHashMap<>();
    private final RowLayouts layouts;

    private @Nullable RowPacker packer;
    private @Nullable Header lastHeader;
    private @Nullable Prepared last;

    private static final class Prepared {
        final ColumnMapping mapping;
        final RowLayout layout;

        /** Null until an item has come with the header. */
        @Nullable
        ValueWatch watch;

        Prepared(ColumnMapping mapping, RowLayout layout) {
            this.mapping = mapping;
            this.layout = layout;
        }
    }

    public RowTyper(TableDefinition table, TableOptions options, @Nullable RunContext context) {
        this.layouts = new RowLayouts(options, context);
        this.table = table;

        this.options = options;
        this.checksNulls = context != null
                && (context.isDryRun() || options.role() == TableOptions.Role.GATHERING)
                && !table.has(TableDefinition.Trait.TRIGGERS);
        this.rule = new UnmatchedColumnRule(table, options, options.role().judges() ? context : null);
    }

    public UnmatchedColumnRule rule() {
        return rule;
    }

    /** For rows that will wait in a batch. */
    public void packSourcesWith(RowPacker other) {
        packer = other;
    }

    /** Fails now if rows with this header could not be written. */
    public void expect(Header header) {
        if (header.size() > 0) {
            if (!header.isSparse()) {
                rule.requireTitles(header);
            }
            prepared(header);
        }
    }

    /**
     * The item's values for its columns.
     *
     * @throws RejectedItemException if one does not fit
     */
    public TypedRow type(Object item) {
        return type(item, toRow.apply(item), NONE_ELSEWHERE);
    }

    public RowLayout layoutOf(Header header) {
        return prepared(header).layout;
    }

    /** The indexes of the header's columns that have a place in the table, or are ignored by name. */
    public Set<Integer> placed(Header header) {
        Set<Integer> placed = IntStream.range(0, header.size()).boxed().collect(Collectors.toSet());
        ColumnMapping.of(header, table, options).unplaced().forEach(placed::remove);
        return placed;
    }

    /** @param elsewhere gives the indexes of the row's columns that go to another table; it is asked once for each header */
    @SuppressWarnings("ReferenceEquality") // Equal headers of two files may differ in how they spell values.
    public TypedRow type(Object item, Row row, Supplier<Set<Integer>> elsewhere) {
        Prepared prepared = last;
        if (prepared == null || row.header() != lastHeader) {
            prepared = preparedForItem(row.header());
            last = prepared;
            lastHeader = row.header();
        }
        if (prepared.watch == null) {
            prepared.watch = rule.meet(item, row, prepared.mapping.beside(elsewhere.get()));
        }
        prepared.watch.see(row);
        RowLayout layout = prepared.layout;
        return row.hasGaps() && layout.mustLeaveOutGaps(row) ? typeGiven(row.given()) : type(layout, row);
    }

    private TypedRow type(RowLayout layout, Row row) {
        TypedRow typed = layout.type(row, packer == null ? () -> row : packer.pack(row), packing);
        if (checksNulls) {
            rejectNulls(layout, typed);
        }
        return typed;
    }

    private void rejectNulls(RowLayout layout, TypedRow row) {
        for (int place : layout.required) {
            if (row.value(place) == null) {
                int source = layout.mapping.sources().get(place);
                throw new RejectedItemException("Column '%s' is empty, but the table needs a value."
                        .formatted(
                                source < 0
                                        ? layout.load().columns().get(place).name()
                                        : layouts.title(layout.header, source)));
            }
        }
    }

    private TypedRow typeGiven(Row row) {
        RowLayout layout;
        try {
            layout = prepared(row.header()).layout;
        } catch (DataflowException e) {
            // The source has the columns, so the fault is with this item.
            throw new RejectedItemException(requireNonNull(e.getMessage()), e);
        }
        return type(layout, row);
    }

    private Prepared preparedForItem(Header header) {
        try {
            return prepared(header);
        } catch (DataflowException e) {
            if (headers.isEmpty() || header.textSource().isPresent()) {
                throw e;
            }
            // Other items have had the columns, and this is no file's header, so the fault is with this one.
            throw new RejectedItemException(requireNonNull(e.getMessage()), e);
        }
    }

    private Prepared prepared(Header header) {
        Prepared prepared = headers.get(header);
        if (prepared == null) {
            ColumnMapping mapping = ColumnMapping.of(header, table, options);
            if (headers.size() >= MOST_CACHED) {
                headers.clear();
            }
            LoadPlan load = mapping.load();
            prepared = new Prepared(mapping, layouts.of(load, header, mapping));

            headers.put(header, prepared);
        }
        return prepared;
    }
}
