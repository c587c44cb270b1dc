package dev.dataflow.jdbc;

import dev.dataflow.testing.TestDatabase;
import java.util.List;

class HsqldbTypesTest extends TypesContract {
    @Override
    TestDatabase create() {
        return TestDatabase.hsqldb();
    }

    @Override
    List<Form> forms(String type) {
        return List.of(new Form("v", type, text -> text, sql -> "CAST(%s AS %s)".formatted(sql, type)));
    }

    @Override
    String shown(Form form) {
        return (form.type().equals("BLOB") ? "CAST(%s AS VARBINARY(9))" : "%s").formatted(form.column());
    }

    @Override
    boolean sorts(String type) {
        return !type.endsWith("LOB");
    }

    @Override
    String samples() {
        return """
                BOOLEAN | true | 2
                BIT(1) | true => B'1' | 2
                BIT(3)
                BIT VARYING(3)
                TINYINT | -128 | 128
                SMALLINT | 7 | 1.5
                INTEGER | 7 | 2147483648
                BIGINT | -9223372036854775808 | 1e19
                NUMERIC(5,2) | 1.5 | 1.239
                DECIMAL | 15 | 1.5
                REAL | 1.1 ; 16777217
                FLOAT | 1.1
                DOUBLE | 0.30000000000000004 | 9007199254740993
                CHARACTER(3) | äb | abcd
                VARCHAR(3) | äöü | abcd ; 😀😀
                NVARCHAR(3) | äöü | abcd
                VARCHAR_IGNORECASE(3) | a ; B ; A
                CLOB | a
                BINARY(2) | \\x00ff => X'00ff' | \\xff ; \\x010203
                VARBINARY(2) | \\xff => X'ff' | \\x010203
                BLOB | \\xff => X'ff'
                UUID | 00000000-0000-0001-8000-000000000002 | x
                DATE | 1500-01-01 ; 2024-02-29 | 2024-01-01 10:00 ; 1582-10-10
                TIME(2) | 10:00:00.12 | 10:00:00.129
                TIME | 10:00:00 | 10:00:00.1
                TIME(2) WITH TIME ZONE | 10:00:00.12+05:30 ; 02:00:00-08:00 | 10:00:00.129+01
                TIMESTAMP(0) | 2024-03-10 02:30:00 ; 1500-01-01 10:00:00 | 2024-01-01 10:00:00.5
                TIMESTAMP | 2024-01-01 10:00:00.123456 | 2024-01-01 10:00:00.1234567
                TIMESTAMP WITH TIME ZONE | 2024-07-15 10:30 => '2024-07-15 10:30:00+00:00' | 2024-01-01 10:00:00.1234567
                INTERVAL YEAR | 10 | 1.5
                INTERVAL DAY TO SECOND(2) | -1 02:03:04.05 | 1 02:03:04.056
                INTEGER ARRAY
                OTHER
                """;
    }
}
