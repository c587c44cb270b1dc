package dev.dataflow.jdbc;

import dev.dataflow.testing.TestDatabase;

class H2TypesTest extends TypesContract {
    @Override
    TestDatabase.Kind kind() {
        return TestDatabase.Kind.H2;
    }

    @Override
    String shown(Form form) {
        return (form.type().startsWith("BINARY") ? "RAWTOHEX(%s)" : "%s").formatted(form.column());
    }

    @Override
    String literal(String text) {
        return text.startsWith("\\x") ? "X'" + text.substring(2) + "'" : super.literal(text);
    }

    @Override
    String samples() {
        return """
                BOOLEAN | yes | 2
                TINYINT | -128 | 128
                SMALLINT | 7 | 1.5
                INTEGER | 7 | 2147483648
                BIGINT | -9223372036854775808 | 1e19
                NUMERIC(5,2) | 1.5 | 1.239
                DECFLOAT(5) | 1234500 ; 0.00012 | 1.23456
                REAL | 1.1 ; 1234567 ; NaN | 16777217
                FLOAT(10) | 1.1 | 16777217
                DOUBLE PRECISION | 0.30000000000000004 | 9007199254740993
                CHARACTER(3) | äb | abcd
                CHARACTER VARYING(3) | äöü | abcd
                VARCHAR_IGNORECASE | a ; B ; A
                CHARACTER LARGE OBJECT | a
                BINARY(2) | \\x00ff | \\xff ; \\x010203
                BINARY VARYING(2) | \\xff ; \\x00 | \\x010203
                BINARY LARGE OBJECT | \\xff
                UUID | 00000000-0000-0001-8000-000000000002 | x
                DATE | 1582-10-10 | 2024-01-01 10:00
                TIME(2) | 10:00:00.12 ; PT8H15M => '08:15:00' | 10:00:00.129
                TIME(2) WITH TIME ZONE | 10:00:00.12+05:30 ; 10:00 => '10:00:00+00' | 10:00:00.129+01
                TIMESTAMP(0) | 2024-03-10 02:30:00 | 2024-01-01 10:00:00.5
                TIMESTAMP WITH TIME ZONE | 2024-07-15 10:30 => '2024-07-15 10:30:00Z'
                INTERVAL YEAR | INTERVAL '2' YEAR ; 10 | INTERVAL '1-6' YEAR TO MONTH ; 1.5
                INTERVAL MONTH | 2
                INTERVAL DAY | 2 | INTERVAL '36' HOUR
                INTERVAL HOUR | 2
                INTERVAL MINUTE | 2
                INTERVAL SECOND(2, 1) | 2.5 | 2.55
                INTERVAL YEAR TO MONTH | 1-6
                INTERVAL DAY TO HOUR | 1 02
                INTERVAL DAY TO MINUTE | 1 02:03 | 1 02:03:04
                INTERVAL DAY TO SECOND(2) | -1 02:03:04.05 | 1 02:03:04.056
                INTERVAL HOUR TO MINUTE | 2:03
                INTERVAL HOUR TO SECOND | 2:03:04
                INTERVAL MINUTE TO SECOND | 3:04
                ENUM('new','paid','10','done') | done ; new ; 10 | 2 ; lost
                GEOMETRY | POINT (8.54 47.37) | POINT
                JSON | {"a":12345678901234567890123456789} => JSON '{"a":12345678901234567890123456789}' | {
                INTEGER ARRAY
                ROW(a INT)
                JAVA_OBJECT
                """;
    }
}
