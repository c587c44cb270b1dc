package dev.dataflow.jdbc.internal.catalog;

import java.math.BigDecimal;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;

/** The kinds of column that are told apart, each with the Java class in which its values travel. */
public enum ColumnType {
    BOOLEAN(Boolean.class),
    /** An integer column that stands in for a boolean, and so may hold other numbers too. */
    FLAG(Long.class),
    SMALLINT(Short.class),
    INTEGER(Integer.class),
    BIGINT(Long.class),
    DECIMAL(BigDecimal.class),
    /** A decimal that the database spells by its own locale. */
    MONEY(BigDecimal.class),
    REAL(Float.class),
    DOUBLE(Double.class),
    TEXT(String.class),
    JSON(String.class),
    DATE(LocalDate.class),
    TIME(LocalTime.class),
    TIMESTAMP(LocalDateTime.class),
    INSTANT(Instant.class),
    UUID(java.util.UUID.class),
    BINARY(byte[].class),
    ARRAY(String.class),
    /** Any other type: the database is given text, and parses it. */
    OTHER(String.class),
    /** A column with no type, which keeps numbers, text and bytes as they come. */
    ANY(Object.class);

    /** The codes that Oracle's and SQL Server's drivers add to {@link Types}. */
    private static final int ORACLE_TIMESTAMP_TZ = -101;

    private static final int ORACLE_TIMESTAMP_LOCAL_TZ = -102;
    private static final int ORACLE_BINARY_FLOAT = 100;
    private static final int ORACLE_BINARY_DOUBLE = 101;
    private static final int SQL_SERVER_DATETIMEOFFSET = -155;

    private final Class<?> javaType;

    ColumnType(Class<?> javaType) {
        this.javaType = javaType;
    }

    public Class<?> javaType() {
        return javaType;
    }

    /** The kind for a code of {@link Types}. */
    public static ColumnType ofJdbc(int code, String typeName) {
        if (typeName.equalsIgnoreCase("uuid")) {
            return UUID;
        }
        if (typeName.equalsIgnoreCase("json")) {
            return JSON;
        }
        if (typeName.startsWith("INTERVAL")) {
            // HSQLDB calls it a VARCHAR.
            return OTHER;
        }
        return switch (code) {
            case Types.BOOLEAN, Types.BIT -> BOOLEAN;
            case Types.TINYINT, Types.SMALLINT -> SMALLINT;
            case Types.INTEGER -> INTEGER;
            case Types.BIGINT -> BIGINT;
            case Types.DECIMAL, Types.NUMERIC -> DECIMAL;
            case Types.REAL, ORACLE_BINARY_FLOAT -> REAL;
            case Types.FLOAT -> typeName.equals("REAL") ? REAL : DOUBLE;
            case Types.DOUBLE, ORACLE_BINARY_DOUBLE -> DOUBLE;
            case Types.CHAR, Types.VARCHAR, Types.LONGVARCHAR, Types.CLOB -> TEXT;
            case Types.NCHAR, Types.NVARCHAR, Types.LONGNVARCHAR, Types.NCLOB -> TEXT;
            case Types.DATE -> DATE;
            case Types.TIME -> TIME;
            case Types.TIMESTAMP -> TIMESTAMP;
            case Types.TIMESTAMP_WITH_TIMEZONE, SQL_SERVER_DATETIMEOFFSET -> INSTANT;
            case ORACLE_TIMESTAMP_TZ, ORACLE_TIMESTAMP_LOCAL_TZ -> INSTANT;
            case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> BINARY;
            default -> OTHER;
        };
    }

    /** The kind of column to make for values of this class. */
    public static ColumnType holding(Class<?> type) {
        return switch (type.getName()) {
            case "boolean", "java.lang.Boolean" -> BOOLEAN;
            case "byte", "short", "int", "long" -> BIGINT;
            case "java.lang.Byte", "java.lang.Short", "java.lang.Integer", "java.lang.Long" -> BIGINT;
            case "java.math.BigDecimal", "java.math.BigInteger" -> DECIMAL;
            case "float", "double", "java.lang.Float", "java.lang.Double" -> DOUBLE;
            case "java.time.LocalDate" -> DATE;
            case "java.time.LocalTime" -> TIME;
            case "java.time.LocalDateTime" -> TIMESTAMP;
            case "java.time.Instant", "java.time.OffsetDateTime", "java.time.ZonedDateTime" -> INSTANT;
            case "java.util.UUID" -> UUID;
            case "[B" -> BINARY;
            default -> TEXT;
        };
    }
}
