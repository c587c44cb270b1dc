package dev.dataflow.jdbc.internal.relation;

import static java.util.Objects.requireNonNull;

import dev.dataflow.DataflowException;
import dev.dataflow.Header;
import dev.dataflow.RejectedItemException;
import dev.dataflow.Row;
import dev.dataflow.RunContext;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import dev.dataflow.jdbc.internal.load.TableLoad;
import dev.dataflow.jdbc.internal.load.TargetTable;
import dev.dataflow.jdbc.internal.load.TypedRow;
import dev.dataflow.jdbc.internal.mapping.ChildList;
import dev.dataflow.jdbc.internal.mapping.ColumnMapping;
import dev.dataflow.jdbc.internal.mapping.TableOptions;
import dev.dataflow.value.JsonText;
import dev.dataflow.value.Names;
import dev.dataflow.value.ToRow;
import dev.dataflow.value.Values;
import dev.dataflow.value.internal.RecordNotices;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table and those of its children, to any depth. It converts an item into the rows for all of them. */
public final class TableTree {
    /** An element that is a single value, such as a tag. */
    private static final Header SCALAR = Header.of("value");

    public final TableLoad load;
    final TableDefinition table;
    final TableOptions options;
    final List<Branch> branches = new ArrayList<>();
    private final ToRow toRow = new ToRow();
    private @Nullable Header lastHeader;
    private Names names = Names.of(List.of());
    private @Nullable FlatColumns flat;
    private @Nullable List<String> cascades;

    /**
     * The children in one list.
     *
     * @param referenced the parent's columns that they refer to
     * @param foreign their own columns that do so
     * @param indexed whether an index finds a parent's children
     */
    record Branch(
            ChildList list, TableTree tree, List<TableColumn> referenced, List<TableColumn> foreign, boolean indexed) {
        String name() {
            return Objects.requireNonNullElse(list.name(), tree.table.toString());
        }
    }

    /** Which columns of the lines of a flat file go to the parent, and which to the children alone. */
    private record FlatColumns(Header header, Set<Integer> parents, Set<Integer> childrens) {}

    public TableTree(TargetTable target, TableDefinition table, @Nullable RunContext context) throws SQLException {

        this.table = table;
        for (ChildList list : target.options().children()) {
            branches.add(ChildTables.branch(list, table, target, context));
        }
        List<String> referenced = Stream.concat(
                        target.options().referenced().stream(),
                        branches.stream()
                                .flatMap(branch -> branch.referenced.stream())
                                .map(TableColumn::name))
                .distinct()
                .toList();
        this.options = target.options().referencedBy(referenced);
        this.load = new TableLoad(target.with(options), table, context);
    }

    private TableTree(TableTree upsert, TargetTable target, RunContext context) {
        this.table = upsert.table;
        this.branches.addAll(upsert.branches);
        this.options = upsert.options.keyed(TableOptions.Mode.INSERT, List.of());
        this.load = new TableLoad(target.with(options), table, context, upsert.load.late);
    }

    /** For an upsert's items that are known to be new: their own rows are inserted, and all else is done as before. */
    public TableTree adding(TargetTable target, RunContext context) {
        return new TableTree(this, target, context);
    }

    /** @throws RejectedItemException if a value does not fit, in the item or in any of its children */
    public RowNode convert(Object item) {
        return convert(item, Set::of);
    }

    @SuppressWarnings("ReferenceEquality")
    private RowNode convert(Object item, Supplier<Set<Integer>> parentsColumns) {
        Row row = toRow.apply(item);
        if (branches.isEmpty()) {
            return new RowNode(load.typer.type(item, row, parentsColumns), List.of());
        }
        if (row.header() != lastHeader) {
            lastHeader = row.header();
            names = Names.of(lastHeader.names());
        }
        List<@Nullable Object> given = new ArrayList<>(branches.size());
        branches.forEach(branch -> given.add(listOf(branch, item, row)));
        TypedRow typed = load.typer.type(item, row, () -> elsewhere(row, given, parentsColumns));
        List<@Nullable List<RowNode>> lists = new ArrayList<>(branches.size());
        for (int i = 0; i < branches.size(); i++) {
            Object list = given.get(i);
            lists.add(list == null ? null : children(branches.get(i), row, elementsOf(list)));
        }
        return new RowNode(typed, lists);
    }

    private @Nullable Object listOf(Branch branch, Object item, Row row) {
        String name = branch.list.name();
        if (name == null) {
            return requireNonNull(branch.list.function()).apply(item);
        }
        int index = names.indexOf(name);
        if (index < 0 && !row.header().isSparse() && !(item instanceof Map)) {
            throw new DataflowException(
                    "The source has no list '%s' for the table '%s'. %sIts columns are %s. The lines of a flat file must first be grouped (groupBy; in YAML, group)."
                            .formatted(
                                    name,
                                    branch.tree.table,
                                    Names.hint(name, row.header().names()),
                                    ColumnMapping.brief(row.header().names())));
        }
        return index < 0 ? null : row.get(index);
    }

    /** A cell may hold the list as JSON, and a single object stands for a list of one. */
    private static Iterable<?> elementsOf(Object list) {
        Object parsed = list instanceof String text ? JsonText.tryRead(text, Object.class) : list;
        if (parsed instanceof Iterable<?> elements) {
            return elements;
        }
        if (parsed instanceof Object[] elements) {
            return Arrays.asList(elements);
        }
        if (parsed == null || isScalar(parsed)) {
            throw new RejectedItemException("%s is no list of children.".formatted(Values.quote(list)));
        }
        return List.of(parsed);
    }

    private static boolean isScalar(Object value) {
        return !(value instanceof Row || value instanceof Map)
                && ToRow.headerOf(value.getClass()).size() == 0;
    }

    /** The row's columns that hold a list, and in a flat file those that only the children take. */
    private Set<Integer> elsewhere(Row row, List<@Nullable Object> given, Supplier<Set<Integer>> parentsColumns) {
        Set<Integer> taken = new HashSet<>(parentsColumns.get());
        Set<Integer> own = load.typer.placed(row.header());
        for (int i = 0; i < branches.size(); i++) {
            Branch branch = branches.get(i);
            Object list = given.get(i);
            String name = branch.list.name();
            taken.add(
                    name != null
                            ? names.indexOf(name)
                            : IntStream.range(0, row.size())
                                    .filter(column -> !own.contains(column)
                                            && !taken.contains(column)
                                            && Objects.equals(row.get(column), list))
                                    .findFirst()
                                    .orElse(-1));
            if (list instanceof List<?> lines && !lines.isEmpty() && isLineOf(row, lines.get(0))) {
                taken.addAll(flatColumns(branch, row, (Row) lines.get(0)).childrens);
            }
        }
        return taken;
    }

    /** Whether the row is a group's first line, with all its lines as one more column. */
    private boolean isLineOf(Row row, @Nullable Object element) {
        return options.role() != TableOptions.Role.APPLYING
                && element instanceof Row line
                && line.size() == row.size() - 1
                && row.header()
                        .names()
                        .subList(0, line.size())
                        .equals(line.header().names());
    }

    @SuppressWarnings("ReferenceEquality")
    private FlatColumns flatColumns(Branch branch, Row row, Row line) {
        if (flat == null || flat.header != line.header()) {
            Set<Integer> parents = load.typer.placed(row.header());
            options.choices().ignoredAmong(row.header().names()).forEach(parents::remove);
            parents.remove(line.size());
            Set<Integer> childrens = branch.tree.load.typer.placed(line.header());
            childrens.removeAll(parents);
            flat = new FlatColumns(line.header(), parents, childrens);
        }
        return flat;
    }

    private List<RowNode> children(Branch branch, Row row, Iterable<?> elements) {
        List<RowNode> children = new ArrayList<>();
        int count = 0;
        for (Object element : elements) {
            int number = ++count;
            try {
                RowNode child = child(branch, row, element);
                if (child != null) {
                    children.add(child);
                    placeWithin(child, () -> "%s, element %d: ".formatted(branch.name(), number));
                }
            } catch (RejectedItemException e) {
                throw new RejectedItemException(
                        "%s, element %d: %s".formatted(branch.name(), number, e.getMessage()), e);
            }
        }
        return children;
    }

    private static void placeWithin(RowNode node, Supplier<String> outer) {
        Supplier<String> inner = node.place;
        node.place = inner == null ? outer : () -> outer.get() + inner.get();
        for (List<RowNode> list : node.lists) {
            if (list != null) {
                list.forEach(child -> placeWithin(child, outer));
            }
        }
    }

    /** Null for a line of a flat file that has nothing but its parent's columns. */
    private @Nullable RowNode child(Branch branch, Row row, @Nullable Object element) {
        if (element == null) {
            throw new RejectedItemException("It is null.");
        }
        if (!isLineOf(row, element)) {
            return branch.tree.convert(isScalar(element) ? SCALAR.row(element) : element, Set::of);
        }
        Row line = (Row) element;
        FlatColumns columns = flatColumns(branch, row, line);
        for (int column : columns.parents) {
            // Many exports give the parent's columns on its first line alone.
            if (RecordNotices.isValue(line.get(column)) && !Objects.deepEquals(line.get(column), row.get(column))) {
                throw new RejectedItemException(
                        "Column '%s': %s differs from the first line's %s, and the table '%s' has one value for all of them."
                                .formatted(
                                        line.header().title(column),
                                        Values.quote(line.get(column)),
                                        Values.quote(row.get(column)),
                                        table));
            }
        }
        boolean empty = !columns.childrens.isEmpty()
                && columns.childrens.stream().noneMatch(column -> RecordNotices.isValue(line.get(column)));
        return empty ? null : branch.tree.convert(line, () -> load.typer.placed(row.header()));
    }

    /** The tables, other than those of its own children, that deleting its rows reaches. */
    List<String> cascades(Connection connection) {
        if (cascades == null) {
            Set<String> own = tables().map(tree -> tree.table.name().seenFrom(table.name()))
                    .collect(Collectors.toSet());
            try {
                cascades = table.dialect().sideEffects().ofDeleting(connection, table).stream()
                        .filter(other -> !own.contains(other))
                        .toList();
            } catch (SQLException e) {
                throw new DataflowException(
                        "The foreign keys to the table '%s' could not be read: %s"
                                .formatted(table, table.dialect().reason(e)),
                        e);
            }
        }
        return cascades;
    }

    /** Whether it has children, and all that a batch does is insert rows that tell their order by nothing but their ids and times. */
    boolean insertsInSteps() {
        Set<String> names = tables().map(tree -> tree.table.sql()).collect(Collectors.toSet());
        // Two batches may hold the same key, and would deadlock over its gap if the first were then undone.
        return options.mode() == TableOptions.Mode.INSERT
                && !table.dialect().locksGaps()
                && !branches.isEmpty()
                && names.size() == tables().count()
                && tables().allMatch(tree -> tree.table.relatesRowsByKeysAlone()
                        && tree.load.late.isApartFrom(names)
                        && tree.table.columns().stream().noneMatch(column -> column.fill() == TableColumn.Fill.CALL));
    }

    /** The children that are written last. It must have some. */
    Branch lastBranch() {
        Branch last = branches.get(branches.size() - 1);
        return last.tree.branches.isEmpty() ? last : last.tree.lastBranch();
    }

    /** This table and those below it, each before its children. */
    public Stream<TableTree> tables() {
        return Stream.concat(Stream.of(this), branches.stream().flatMap(branch -> branch.tree.tables()));
    }
}
