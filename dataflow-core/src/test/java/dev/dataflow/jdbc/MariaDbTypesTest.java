package dev.dataflow.jdbc;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.Header;
import dev.dataflow.Row;
import dev.dataflow.testing.TestDatabase;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MariaDbTypesTest extends TypesContract {
    private static final String POINT = "\\x000000000101000000" + "14ae47e17a1421408fc2f5285caf4740";

    @Override
    TestDatabase.Kind kind() {
        return TestDatabase.Kind.MARIADB;
    }

    /** No catalog lists them all; these are the manuals'. */
    @Override
    List<String> builtInTypes() {
        return List.of(
                ("tinyint smallint mediumint int bigint decimal float double bit char varchar binary varbinary tinytext text"
                                + " mediumtext longtext tinyblob blob mediumblob longblob enum set date time datetime timestamp year json"
                                + " geometry point linestring polygon multipoint multilinestring multipolygon geometrycollection")
                        .split(" "));
    }

    @Override
    String shown(Form form) {
        return (form.type().startsWith("FLOAT") ? "%s + 0e0" : "HEX(CAST(%s AS BINARY))").formatted(form.column());
    }

    @Override
    String literal(String text) {
        return text.startsWith("\\x") ? "X'" + text.substring(2) + "'" : super.literal(text.replace("\\", "\\\\"));
    }

    @Override
    List<String> companions() {
        return List.of("", ", CAST(1 AS FLOAT) AS f");
    }

    @Override
    boolean sorts(String type) {
        return !type.matches("GEOM.*|.*POINT|.*LINESTRING|.*POLYGON");
    }

    String ownSamples() {
        return """
                JSON | {"a":  12345678901234567890123456789} | {
                DATE | 0000-00-00
                DATETIME(2) | 0000-00-00 00:00:00 | 2024-00-00 00:00:00.129
                UUID | 00000000-0000-1001-8000-000000000002 ; 10000000-0000-1001-8000-000000000001 | x
                INET6 | ::1 ; 10::2 ; 9::2 | x
                INET4 | 10.0.0.1 ; 9.0.0.1 | 10.0.0.256
                """;
    }

    @Override
    String samples() {
        return ownSamples()
                + """
                BOOLEAN | yes => 1 ; 2 | 128
                TINYINT | -128 | 128 ; 1.5
                SMALLINT | 32767 | 32768
                MEDIUMINT | -8388608 | 8388608
                INT | 7 | 2147483648
                INT(5) UNSIGNED ZEROFILL | 4294967295 ; 7 | -1
                BIGINT | -9223372036854775808 | 9223372036854775808
                BIGINT UNSIGNED | 18446744073709551615 ; 18446744073709551614 | -1
                DECIMAL(5,2) | 1.5 | 1.239 ; 1000
                FLOAT | 1234567 ; 1234568 ; 1.1 ; 3.4028235e38 => 3.4028234e38 | 16777217 ; NaN
                FLOAT(12,2) | 1234.56 ; 0.1 | 0.125 ; 16777217
                DOUBLE | 0.30000000000000004 ; 1.234 ; 1.7e308 | 9007199254740993
                DOUBLE(20,0) | 9007199254740992 | 9007199254740993
                BIT(1) | 1 => 1 ; no => 0 | 2
                BIT(12) | \\x0fff ; \\x0031 ; \\x0005 | \\x1000 ; 1010
                CHAR(3) | äöü ; b | abcd
                VARCHAR(3) | 😀\\n ; a ; B | abcd
                TINYTEXT | a | %1$s
                TEXT | \\N
                MEDIUMTEXT | a
                LONGTEXT | a
                BINARY(2) | \\x00ff | \\xff ; \\x010203
                VARBINARY(2) | \\xff ; \\x00 | \\x010203
                TINYBLOB | \\x5c00
                BLOB | \\xff27
                MEDIUMBLOB | \\x00
                LONGBLOB | \\x80
                ENUM('new','paid','10','it''s') | it's ; new ; 10 ; PAID | 2 ; +2 ; päid ; lost
                SET('z','a','1') | a ; z ; z,a,1 | 3 ; -1 ; a,b
                DATE | 1582-10-10 ; 0024-01-01 | 2023-02-29 ; +12345-01-01 ; -0001-01-01 ; 2024-01-01 10:00
                TIME(2) | 25:00:00.12 ; -00:00:00.5 ; 08:15 ; PT8H15M => '08:15' ; PT100H => '100:00' | 25:00:00.129 ; 10:00:00.129 ; 839:00:00 ; PT25H0.129S
                DATETIME(2) | 2024-03-10 02:30:00.12 | 2024-01-01 10:00:00.129 ; +12345-01-01T00:00
                TIMESTAMP(2) | 2024-03-10T02:30:00.5Z => FROM_UNIXTIME(1710037800.5) | 1969-12-31T00:00Z ; 2200-01-01T00:00Z
                YEAR | 2024 ; 1901 ; 0000 ; 0 => 0 | 24 ; 00 ; 2024.6 ; 1900 ; 2156
                GEOMETRY | %2$s => POINT(8.54, 47.37) | POINT(1 2) ; \\x00
                POINT | %2$s => POINT(8.54, 47.37)
                """.formatted("ä".repeat(128), POINT)
                + Stream.of(
                                "LINESTRING(0 0,8.54 47.37)",
                                "POLYGON((0 0,1 0.1,1 1,0 0))",
                                "MULTIPOINT(0 0,8.54 47.37)",
                                "MULTILINESTRING((0 0,8.54 47.37))",
                                "MULTIPOLYGON(((0 0,1 0.1,1 1,0 0)))",
                                "GEOMETRYCOLLECTION(POINT(8.54 47.37))")
                        .map(shape -> "%s | \\x%s\n"
                                .formatted(
                                        shape.replaceFirst("\\(.*", ""),
                                        db.value("SELECT HEX(ST_GeomFromText('%s', 4326))".formatted(shape))))
                        .collect(joining());
    }

    @Test
    void takesADurationAsATime() {
        String table = table("id INT, clock TIME(6)");
        Header header = Header.of("id", "clock");
        List<Row> rows = List.of(
                header.row(1, Duration.ofMinutes(495)),
                header.row(2, Duration.ofHours(100).plusNanos(1001)),
                header.row(3, Duration.ofSeconds(-90)),
                header.row(4, Duration.ofDays(35)));

        assertThat(Flows.rejected(Flows.write(rows, Jdbc.insert(source, table))))
                .containsExactly(4L);
        assertThat(Flows.lines(db, "SELECT CAST(clock AS CHAR) FROM %s ORDER BY id".formatted(table)))
                .containsExactly("08:15:00.000000", "100:00:00.000001", "-00:01:30.000000");
    }
}
