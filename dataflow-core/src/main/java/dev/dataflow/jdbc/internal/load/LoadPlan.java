package dev.dataflow.jdbc.internal.load;

import static java.util.stream.Collectors.joining;

import dev.dataflow.jdbc.internal.JdbcDialect;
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

    /** Whether nothing but the table's one key relates a row to another, or shows which came first. */
    public boolean dependsOnKeyAlone() {
        return table.relatesRowsByKeyAlone()
                && table.columns().stream()
                        .noneMatch(column -> column.fill().showsOrder() && !columns.contains(column));
    }

    /** Whether the database stamps the rows, so that whoever polls by that time relies on the order of transactions. */
    public boolean isStamped() {
        return !touched.isEmpty()
                || table.columns().stream()
                        .anyMatch(column -> column.fill() == TableColumn.Fill.CLOCK && !columns.contains(column));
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
