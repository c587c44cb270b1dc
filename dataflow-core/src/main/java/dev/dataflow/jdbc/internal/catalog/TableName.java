package dev.dataflow.jdbc.internal.catalog;

import dev.dataflow.UsageException;
import dev.dataflow.jdbc.internal.JdbcDialect;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A table's name, unquoted, and that of its schema (on MariaDB and MySQL, its database) if there is one. */
public record TableName(@Nullable String schema, String table) {
    private static final String PART = "\\s*(\"(?:[^\"]|\"\")+\"|`(?:[^`]|``)+`|\\[[^]]+]|[^.]+?)\\s*";
    private static final Pattern TYPED = Pattern.compile("(?:" + PART + "\\.)??" + PART);

    /** Reads a name as people type it: {@code products}, {@code shop.Products} or {@code "shop"."v1.2"}. */
    public static TableName parse(String typed) {
        Matcher parts = TYPED.matcher(typed);
        if (typed.isBlank() || !parts.matches()) {
            throw new UsageException(
                    "'%s' is not a table name. Give 'table' or 'schema.table', with double quotes around a part that holds a dot."
                            .formatted(typed));
        }
        String schema = parts.group(1);
        return new TableName(schema == null ? null : unquote(schema), unquote(parts.group(2)));
    }

    public static String unquote(String part) {
        String first = part.substring(0, 1);
        boolean quoted = part.length() > 2 && "\"`[".contains(first) && part.endsWith(first.equals("[") ? "]" : first);
        return quoted ? part.substring(1, part.length() - 1).replace(first + first, first) : part;
    }

    /** Another table in the same schema. */
    public TableName sibling(String other) {
        return new TableName(schema, other);
    }

    /** The name for a message about the other table, with the schema only if that differs. */
    public String seenFrom(TableName other) {
        return Objects.equals(schema, other.schema) ? table : toString();
    }

    public String sql(JdbcDialect dialect) {
        return (schema == null ? "" : dialect.quote(schema) + ".") + dialect.quote(table);
    }

    @Override
    public String toString() {
        return schema == null ? table : schema + "." + table;
    }
}
