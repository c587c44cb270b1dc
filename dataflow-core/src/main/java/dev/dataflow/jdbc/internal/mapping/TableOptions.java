package dev.dataflow.jdbc.internal.mapping;

import dev.dataflow.UsageException;
import dev.dataflow.jdbc.Lookup;
import dev.dataflow.jdbc.internal.catalog.TableName;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The options of a table writer: the table, insert or upsert, the key and the choice of columns.
 *
 * @param zone that of times without an offset, if the user has stated one
 * @param referenced the columns that the rows' children refer to, whose values must be known once they are written
 */
public record TableOptions(
        TableName table,
        Mode mode,
        List<String> key,
        List<String> updated,
        boolean create,
        ColumnChoices choices,
        @Nullable ZoneId zone,
        ColumnSupply supply,
        List<ChildList> children,
        List<String> referenced,
        Role role) {
    public enum Mode {
        INSERT,
        UPSERT,
        IGNORE,
        /** For children: an upsert if they have a key that begins with their parent, and else an insert. */
        UPSERT_IF_KEYED
    }

    /** What the rows are typed for. */
    public enum Role {
        WRITING,
        /** To wait beside the table. Nothing is written to it, or to a parent. */
        GATHERING,
        /** For the key alone, of an item that is rejected. */
        PROBING,
        /** They have been typed and judged already, and are taken as they are. */
        APPLYING;

        /** Whether the rows go into the table. */
        public boolean writes() {
            return this == WRITING || this == APPLYING;
        }

        /** Whether their columns are the source's, and are to be matched with care. */
        boolean judges() {
            return this == WRITING || this == GATHERING;
        }
    }

    public static TableOptions of(String table, Mode mode, String... key) {
        return of(TableName.parse(table), mode, List.of(key));
    }

    public static TableOptions of(TableName table, Mode mode, List<String> key) {
        return new TableOptions(
                table,
                mode,
                key,
                List.of(),
                false,
                ColumnChoices.NONE,
                null,
                ColumnSupply.NONE,
                List.of(),
                List.of(),
                Role.WRITING);
    }

    public TableOptions updating(List<String> columns) {
        if (mode != Mode.UPSERT) {
            throw new UsageException(
                    "Only an upsert updates columns. Give the key by which to find the rows of '%s'.".formatted(table));
        }
        return new TableOptions(
                table, mode, key, List.copyOf(columns), create, choices, zone, supply, children, referenced, role);
    }

    public TableOptions creating() {
        return new TableOptions(table, mode, key, updated, true, choices, zone, supply, children, referenced, role);
    }

    public TableOptions positional() {
        return with(new ColumnChoices(choices.titles(), choices.ignored(), true));
    }

    public TableOptions titled(Map<String, String> titles) {
        return with(new ColumnChoices(titles, choices.ignored(), choices.byPosition()));
    }

    public TableOptions ignoring(List<String> titles) {
        return with(new ColumnChoices(choices.titles(), titles, choices.byPosition()));
    }

    public TableOptions inZone(@Nullable ZoneId other) {
        return new TableOptions(table, mode, key, updated, create, choices, other, supply, children, referenced, role);
    }

    public TableOptions keyed(Mode how, List<String> by) {
        return new TableOptions(table, how, by, updated, create, choices, zone, supply, children, referenced, role);
    }

    public TableOptions supplied(UnaryOperator<ColumnSupply> change) {
        return new TableOptions(
                table, mode, key, updated, create, choices, zone, change.apply(supply), children, referenced, role);
    }

    public TableOptions withChild(ChildList child) {
        List<ChildList> all = Stream.concat(children.stream(), Stream.of(child)).toList();
        return new TableOptions(table, mode, key, updated, create, choices, zone, supply, all, referenced, role);
    }

    public TableOptions referencedBy(List<String> columns) {
        return new TableOptions(table, mode, key, updated, create, choices, zone, supply, children, columns, role);
    }

    public TableOptions as(Role other) {
        return new TableOptions(table, mode, key, updated, create, choices, zone, supply, children, referenced, other);
    }

    /** Whether an item may write rows of other tables too. */
    public boolean writesRelatives() {
        return !children.isEmpty()
                || supply.lookups().stream().anyMatch(lookup -> lookup.unknown() == Lookup.Unknown.CREATE);
    }

    private TableOptions with(ColumnChoices other) {
        return new TableOptions(table, mode, key, updated, create, other, zone, supply, children, referenced, role);
    }
}
