package dev.dataflow.benchmarks.harness;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.LocalDateTime;

/** A column's type. Parsing accepts each contestant's spelling of a value, so that only a different value fails a check. */
enum Kind {
    WHOLE("BIGINT"),
    SMALL("INTEGER"),
    DECIMAL("DECIMAL(12, 2)"),
    DATE("DATE"),
    TIME("TIMESTAMP"),
    FLAG("BOOLEAN"),
    TEXT("TEXT");

    final String sql;

    Kind(String sql) {
        this.sql = sql;
    }

    Object parse(String text) {
        return switch (this) {
            case WHOLE, SMALL -> Long.valueOf(text);
            case DECIMAL -> new BigDecimal(text).setScale(2, RoundingMode.UNNECESSARY);
            case DATE -> LocalDate.parse(text);
            case TIME -> LocalDateTime.parse(text.replace(' ', 'T'));
            case FLAG ->
                switch (text) {
                    case "true", "t", "1" -> true;
                    case "false", "f", "0" -> false;
                    default -> throw new IllegalArgumentException("'%s' is no boolean.".formatted(text));
                };
            case TEXT -> text;
        };
    }
}
