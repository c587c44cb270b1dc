package dev.dataflow.jdbc.internal.catalog;

import static java.util.stream.Collectors.joining;

import dev.dataflow.DataflowException;
import dev.dataflow.RejectedItemException;
import dev.dataflow.jdbc.internal.RejectionReasons;
import dev.dataflow.value.Values;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A column of a table.
 *
 * @param sql the quoted name
 * @param typeName the database's own name for the type
 * @param size the most characters, bytes or digits that it holds, or {@link #UNLIMITED}
 * @param scale the most digits after the point of a number or of a second, or {@link #UNLIMITED}
 * @param invisible whether {@code SELECT *} leaves it out
 * @param definition what stands behind the type's name, where users can define types
 */
public record TableColumn(
        String name,
        String sql,
        ColumnType type,
        String typeName,
        int size,
        int scale,
        boolean nullable,
        Fill fill,
        boolean invisible,
        TypeDefinition definition) {
    public static final int UNLIMITED = Integer.MAX_VALUE;

    /** A visible column of a plain type. */
    public TableColumn(
            String name,
            String sql,
            ColumnType type,
            String typeName,
            int size,
            int scale,
            boolean nullable,
            Fill fill) {
        this(name, sql, type, typeName, size, scale, nullable, fill, false, TypeDefinition.PLAIN);
    }

    /** What the database puts into the column by itself. */
    public enum Fill {
        NOTHING,
        /** A constant or a random UUID. */
        DEFAULT,
        /** The time. */
        CLOCK,
        /** A sequence's next number, as in a {@code serial} column. */
        SEQUENCE,
        /** What some other function gives. */
        CALL,
        /** The next number, unless a value is given. */
        COUNTER,
        /** The next number; a given value is an error. */
        COUNTER_ALWAYS,
        COMPUTED;

        private static final Pattern CALL_OF_FUNCTION =
                Pattern.compile("(?i)\\b(?!(now|current_timestamp|gen_random_uuid|uuid)\\()\\w+[\"`]?\\(");

        private static final Pattern NEXT_NUMBER = Pattern.compile("nextval\\('[^']*'::regclass\\)");
        private static final Pattern NULL = Pattern.compile("(?i)NULL(::[\\w ]+(\\([\\d,]+\\))?)*");
        private static final Pattern CLOCK_WORD = Pattern.compile("(?i)\\b(now\\(|current_(time|date)|localtime)");

        /** For the SQL of a column's default, if it has one. */
        public static Fill byDefault(@Nullable String expression) {
            if (expression == null || isNone(expression)) {
                return NOTHING;
            }
            if (CALL_OF_FUNCTION.matcher(expression).find()) {
                return NEXT_NUMBER.matcher(expression).matches() ? SEQUENCE : CALL;
            }
            return CLOCK_WORD.matcher(expression).find() ? CLOCK : DEFAULT;
        }

        /** A default of null is none. MariaDB reports one for every nullable column that has no other. */
        public static boolean isNone(@Nullable String expression) {
            return expression == null || NULL.matcher(expression).matches();
        }

        public boolean showsOrder() {
            return this == SEQUENCE || this == CALL || this == COUNTER || this == COUNTER_ALWAYS;
        }
    }

    // Columns are compared only within one table. A record's own equals would cost each run tens of milliseconds to
    // link.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof TableColumn column && name.equals(column.name);
    }

    @Override
    public int hashCode() {
        return name.hashCode();
    }

    /** This column under the name that messages are to give it. */
    public TableColumn titled(String title) {
        return new TableColumn(title, sql, type, typeName, size, scale, nullable, fill, invisible, definition);
    }

    public boolean isRequired() {
        return !nullable && fill == Fill.NOTHING;
    }

    /** Whether this holds for the column, or for a part of it at any depth. */
    public boolean anyPart(Predicate<TableColumn> test) {
        return test.test(this) || definition.parts().stream().anyMatch(part -> part.anyPart(test));
    }

    /** The rejection of a value, for a reason such as "is too long". */
    public RejectedItemException unfit(Object value, String why) {
        return new RejectedItemException(
                "Column '%s': %s %s.".formatted(name, RejectionReasons.tidy(Values.quote(value)), why));
    }

    /** The refusal to write to a column whose limits are not known. */
    public DataflowException notUnderstood() {
        return new DataflowException(
                ("The column '%s' has the type %s, which Dataflow cannot write without risk of changing a value."
                                + " Leave the column out, or write it with SQL of your own through Jdbc.transactional.")
                        .formatted(name, typeName));
    }

    public static List<String> names(Collection<TableColumn> columns) {
        return columns.stream().map(TableColumn::name).toList();
    }

    /** The quoted names, separated by commas. */
    public static String list(Collection<TableColumn> columns) {
        return join(columns, ", ", TableColumn::sql);
    }

    public static String join(Collection<TableColumn> columns, String separator, Function<TableColumn, String> part) {
        return columns.stream().map(part).collect(joining(separator));
    }
}
