package dev.dataflow.cli.internal.inspect;

import dev.dataflow.jdbc.internal.catalog.ColumnType;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;

/** The types that a file's column is told to have. */
enum ValueKind {
    BOOLEAN(Boolean.class, ColumnType.BOOLEAN),
    INTEGER(Integer.class, ColumnType.INTEGER),
    LONG(Long.class, ColumnType.BIGINT),
    DECIMAL(BigDecimal.class, ColumnType.DECIMAL),
    DATE(LocalDate.class, ColumnType.DATE),
    DATE_TIME(LocalDateTime.class, ColumnType.TIMESTAMP),
    OFFSET_DATE_TIME(OffsetDateTime.class, ColumnType.INSTANT),
    TIME(LocalTime.class, ColumnType.TIME),
    UUID(java.util.UUID.class, ColumnType.UUID),
    LIST(List.class, ColumnType.JSON),
    MAP(Map.class, ColumnType.JSON),
    TEXT(String.class, ColumnType.TEXT);

    final Class<?> javaType;
    final ColumnType columnType;

    ValueKind(Class<?> javaType, ColumnType columnType) {
        this.javaType = javaType;
        this.columnType = columnType;
    }

    /** The narrowest kind that holds the values of both. */
    ValueKind and(ValueKind other) {
        if (this == other || (isNumber() && other.isNumber()) || (isLocalDate() && other.isLocalDate())) {
            return compareTo(other) > 0 ? this : other;
        }
        return TEXT;
    }

    boolean isNumber() {
        return this == INTEGER || this == LONG || this == DECIMAL;
    }

    private boolean isLocalDate() {
        return this == DATE || this == DATE_TIME;
    }
}
