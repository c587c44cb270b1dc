package dev.dataflow.jdbc.internal.standard;

import dev.dataflow.jdbc.internal.catalog.ColumnType;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.catalog.TypeSystem;
import dev.dataflow.value.Converter;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What Derby's column types hold. Its driver knows no {@code java.time}, so times travel with a calendar that skips no
 * hour and no day.
 */
final class DerbyTypes implements TypeSystem {

    @Override
    public String typeToCreate(ColumnType type, int keyParts) {
        return switch (type) {
            case DECIMAL -> "DECIMAL(31, 10)";
            case TIME, TIMESTAMP -> type.name();
            // It has no type with a zone, and a text keeps the Z.
            case INSTANT -> "VARCHAR(40)";
            default -> TypeSystem.super.typeToCreate(type, keyParts);
        };
    }

    @Override
    public Converter<?> converter(TableColumn column, Converter<?> usual, Function<Class<?>, Converter<?>> converters) {
        if (column.type() == ColumnType.OTHER) {
            throw column.notUnderstood();
        }
        return usual;
    }

    @Override
    public @Nullable String objection(Object value) {
        return value instanceof Temporal time && time.isSupported(ChronoField.YEAR) && time.get(ChronoField.YEAR) < 1
                ? "lies before the year 1, and would lose its era"
                : null;
    }

    @Override
    public void bind(PreparedStatement statement, int index, @Nullable Object value) throws SQLException {
        if (value instanceof LocalDateTime time) {
            statement.setTimestamp(index, Timestamp.from(time.toInstant(ZoneOffset.UTC)), utc());
        } else if (value instanceof Instant instant) {
            statement.setTimestamp(index, Timestamp.from(instant), utc());
        } else if (value instanceof LocalDate day) {
            bind(statement, index, day.atStartOfDay());
        } else if (value instanceof LocalTime time) {
            bind(statement, index, time.atDate(LocalDate.EPOCH));
        } else {
            statement.setObject(index, value instanceof UUID ? value.toString() : value);
        }
    }

    /** The date, the time or both of a value that was read with the calendar {@link #utc}. */
    static @Nullable Object time(@Nullable Timestamp stamp, ColumnType type) {
        if (stamp == null) {
            return null;
        }
        LocalDateTime time = LocalDateTime.ofInstant(stamp.toInstant(), ZoneOffset.UTC);
        return switch (type) {
            case DATE -> time.toLocalDate();
            case TIME -> time.toLocalTime();
            default -> time;
        };
    }

    static Calendar utc() {
        return GregorianCalendar.from(Instant.EPOCH.atZone(ZoneOffset.UTC));
    }

    @Override
    public String longText() {
        return "CLOB";
    }
}
