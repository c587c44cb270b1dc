package dev.dataflow.jdbc.internal.read;

import dev.dataflow.jdbc.internal.catalog.ColumnType;
import dev.dataflow.jdbc.internal.catalog.TypeSystem;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** SQL with its parameters. */
public record SqlQuery(String sql, List<@Nullable Object> parameters) {
    /** As a watermark spells an instant. */
    private static final Pattern UTC_TEXT = Pattern.compile("\\d{4}-\\d\\d-\\d\\d[T ][\\d:.]+Z");

    public SqlQuery(String sql, @Nullable Object[] parameters) {
        this(sql.strip().replaceFirst(";+$", ""), Collections.unmodifiableList(Arrays.asList(parameters.clone())));
    }

    /** This query with more text, and the parameters of that. */
    SqlQuery then(String more, List<? extends @Nullable Object> itsParameters) {
        List<@Nullable Object> all = new ArrayList<>(parameters);
        all.addAll(itsParameters);
        return new SqlQuery(sql + more, all);
    }

    public SqlQuery within(String before, String after) {
        // The line break ends a comment on the last line.
        return new SqlQuery(before + sql + "\n" + after, parameters);
    }

    public boolean hasInstantParameter() {
        return parameters.stream()
                .anyMatch(value -> value instanceof String text
                        ? UTC_TEXT.matcher(text).matches()
                        : value != null && ColumnType.holding(value.getClass()) == ColumnType.INSTANT);
    }

    /** Runs it as a change, and gives the number of rows. */
    public long update(Connection connection, TypeSystem types) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            return bind(statement, types).executeUpdate();
        }
    }

    public PreparedStatement bind(PreparedStatement statement, TypeSystem types) throws SQLException {
        for (int i = 0; i < parameters.size(); i++) {
            Object value = parameters.get(i);
            if (value instanceof OffsetDateTime || value instanceof ZonedDateTime) {
                value = Instant.from((Temporal) value);
            }
            types.bindParameter(statement, i + 1, value instanceof Enum<?> constant ? constant.name() : value);
        }
        return statement;
    }
}
