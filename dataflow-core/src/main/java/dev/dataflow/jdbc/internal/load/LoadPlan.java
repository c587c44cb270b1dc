package dev.dataflow.jdbc.internal.load;

import static java.util.stream.Collectors.joining;

import dev.dataflow.jdbc.internal.JdbcDialect;
import dev.dataflow.jdbc.internal.catalog.ColumnType;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What is to be written: which columns of which table, and what becomes of a row that is already there.
 *
 * @param columns the columns that the rows have values for, in the order of those values
 * @param key the columns by which an existing row is found; none for a plain insert
 * @param updated the columns to change in an existing row
 * @param touched those of them that do not make it a changed row
 */
public record LoadPlan(
        TableDefinition table,
        List<TableColumn> columns,
        List<TableColumn> key,
        List<TableColumn> updated,
        List<TableColumn> touched) {
    /** A plain insert. */
    public LoadPlan(TableDefinition table, List<TableColumn> columns) {
        this(table, columns, List.of(), List.of(), List.of());
    }

    /** The columns that tell whether an existing row has changed. */
    public List<TableColumn> compared() {
        return touched.isEmpty()
                ? updated
                : updated.stream().filter(column -> !touched.contains(column)).toList();
    }

    /** Where these columns' values stand in a row. */
    public int[] placesOf(List<TableColumn> some) {
        return some.stream().mapToInt(columns::indexOf).toArray();
    }

    /** Columns by which a row is found again once it is written. */
    public Optional<List<TableColumn>> identity() {
        return Optional.of(key)
                .filter(given -> !given.isEmpty())
                .or(() -> table.keys().stream()
                        .filter(unique -> unique.stream()
                                .allMatch(part -> columns.contains(part)
                                        && !part.nullable()
                                        && part.fill() != TableColumn.Fill.COUNTER))
                        .findFirst());
    }

    public JdbcDialect dialect() {
        return table.dialect();
    }

    /** The columns that a new row needs and these rows lack. */
    public List<TableColumn> lacking() {
        return table.columns().stream()
                .filter(column -> column.isRequired() && !columns.contains(column))
                .toList();
    }

    /** Whether a row could be inserted. If not, a statement that tries to before it finds the existing row fails. */
    public boolean canInsert() {
        return lacking().isEmpty();
    }

    /** Whether a row could collide with another on a unique key other than its own. */
    public boolean mayBreakAnotherKey() {
        Predicate<TableColumn> alwaysNew =
                column -> column.fill() == TableColumn.Fill.COUNTER && !columns.contains(column);
        return table.has(TableDefinition.Trait.OTHER_UNIQUE_INDEX)
                || table.keys().stream()
                        .anyMatch(other ->
                                !other.containsAll(key) && other.stream().noneMatch(alwaysNew));
    }

    /** The columns that the database fills with a value that shows which row came first. */
    public List<TableColumn> counted() {
        return table.columns().stream()
                .filter(column -> column.fill().showsOrder() && !columns.contains(column))
                .toList();
    }

    /** The unique keys on which two rows could meet, unlike those that hold a generated id. An upsert's own comes first. */
    public List<List<TableColumn>> contestedKeys() {
        Predicate<TableColumn> generated = column -> !columns.contains(column)
                && (column.fill().showsOrder()
                        || (column.type() == ColumnType.UUID && column.fill() == TableColumn.Fill.DEFAULT));
        Stream<List<TableColumn>> others = table.keys().stream()
                .filter(other -> other.stream().noneMatch(generated) && (key.isEmpty() || !other.containsAll(key)));
        return Stream.concat(key.isEmpty() ? Stream.empty() : Stream.of(key), others)
                .toList();
    }

    /** Whether nothing but the table's one key relates a row to another, or shows which came first. */
    public boolean dependsOnKeyAlone() {
        return table.relatesRowsByKeysAlone()
                && table.keys().size() == 1
                && counted().isEmpty();
    }

    /** Whether two transactions whose rows share no {@link #contestedKeys key} leave what they would in turn, if their ids are drawn in order. */
    public boolean allowsOverlap() {
        if (dialect().locksGaps()) {
            return dependsOnKeyAlone();
        }
        // An update may free a value of another key, which no look at the new rows shows.
        return table.relatesRowsByKeysAlone()
                && !table.keys().isEmpty()
                && (key.isEmpty() || contestedKeys().size() == 1)
                && counted().stream().noneMatch(column -> column.fill() == TableColumn.Fill.CALL);
    }

    public String insertInto() {
        return "INSERT%s INTO %s (%s)".formatted(overridingConflicts(), table.sql(), TableColumn.list(columns));
    }

    public String update(Function<TableColumn, String> given) {
        return "UPDATE%s %s SET %s".formatted(overridingConflicts(), table.sql(), assignments(given));
    }

    private String overridingConflicts() {
        return table.has(TableDefinition.Trait.HARMFUL_CONFLICT_CLAUSE) ? " OR ABORT" : "";
    }

    /** A statement that needs no more rights than this load, and changes nothing. */
    public String writeOfNoRows() {
        if (!updated.isEmpty()) {
            return update(column -> "NULL") + " WHERE 1 = 0";
        }
        List<TableColumn> named =
                Stream.concat(columns.stream(), lacking().stream()).toList();
        return "INSERT INTO %s (%s) SELECT %s FROM (SELECT 1 AS one) no_rows WHERE 1 = 0"
                .formatted(table.sql(), TableColumn.list(named), TableColumn.join(named, ", ", column -> "NULL"));
    }

    /** The clause by which PostgreSQL and SQLite make an INSERT an upsert. */
    public String onConflict() {
        return updated.isEmpty()
                ? onConflictAlways()
                : onConflictAlways() + " WHERE " + differs(LoadPlan::excluded).orElseThrow();
    }

    /** The same, but rewriting unchanged rows too. */
    String onConflictAlways() {
        String action = updated.isEmpty() ? "NOTHING" : "UPDATE SET " + assignments(LoadPlan::excluded);
        return " ON CONFLICT (%s) DO %s".formatted(TableColumn.list(key), action);
    }

    private static String excluded(TableColumn column) {
        return "excluded." + column.sql();
    }

    private String assignments(Function<TableColumn, String> given) {
        return TableColumn.join(updated, ", ", column -> column.sql() + " = " + given.apply(column));
    }

    /** As {@link TypeSystem#differs}, for the compared columns. */
    public Optional<String> differs(Function<TableColumn, String> given) {
        return dialect().types().differs(compared(), this::stored, given);
    }

    String placeholder(TableColumn column) {
        return dialect().types().placeholder(column);
    }

    /** One for each of the columns. */
    String placeholders() {
        return TableColumn.join(columns, ", ", this::placeholder);
    }

    /** Takes the values of {@link #sameKeyParameters}. */
    public String sameKey(Function<TableColumn, String> given) {
        // The second comparison lets the database use an index whose collation is not its column's.
        return Stream.concat(
                        key.stream().map(column -> stored(column) + " = " + given.apply(column)),
                        collatedKey().stream().map(column -> table.indexed(column) + " = " + given.apply(column)))
                .collect(joining(" AND "));
    }

    List<TableColumn> sameKeyParameters() {
        return Stream.concat(key.stream(), collatedKey().stream()).toList();
    }

    /** The parts of the key for which its index names a collation. */
    public List<TableColumn> collatedKey() {
        return key.stream()
                .filter(column -> !table.indexed(column).equals(stored(column)))
                .toList();
    }

    public String stored(TableColumn column) {
        return table.sql() + "." + column.sql();
    }
}
