package dev.dataflow.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.RejectedItemException;
import dev.dataflow.jdbc.internal.JdbcDialect;
import dev.dataflow.jdbc.internal.catalog.ColumnConverter;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.catalog.TableName;
import dev.dataflow.jdbc.internal.standard.StandardColumns;
import dev.dataflow.jdbc.internal.standard.StandardDialect;
import dev.dataflow.jdbc.internal.standard.Vendor;
import dev.dataflow.testing.TestDatabase;
import dev.dataflow.value.Values;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Columns as Oracle's and SQL Server's drivers describe them. */
class StandardLimitsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            NUMBER         | 3    | 0  | -127 | 1                       | 1.00000000000000000000000000000000000001
            NUMBER         | 2    | 22 |      | 12345678901234567890123.5 | x
            NUMBER         | 2    | 0  | 0    | 12                      | 1.5
            NUMBER         | 2    | 5  | -2   | 1200                    | 1250
            DATE           | 93   | 7  |      | 2024-01-01T10:00:01     | 2024-01-01T10:00:01.5
            BINARY_FLOAT   | 100  | 4  |      | 1.5                     | 16777217
            datetime       | 93   | 23 | 3    | 2024-01-01T10:00:00.997 | 2024-01-01T10:00:00.999
            smalldatetime  | 93   | 16 | 0    | 2024-01-01T10:01:00     | 2024-01-01T10:01:30
            datetime2      | 93   | 23 | 3    | 2024-01-01T10:00:00.999 | 2024-01-01T10:00:00.9991
            datetimeoffset | -155 | 26 | 0    | 2024-01-01T10:00:00Z    | 2024-01-01T10:00:00.5Z
            """)
    void keepsWhatFitsAndRejectsWhatWouldBeRounded(
            String type, int code, int size, Integer scale, String kept, String rejected) throws Exception {
        try (TestDatabase h2 = TestDatabase.create(TestDatabase.Kind.H2);
                Connection connection = h2.getConnection()) {
            String described = """
                    SELECT 's' table_schem, NULL table_cat, 't' table_name, 'v' column_name, %d data_type, '%s' type_name, %d column_size,
                    %d decimal_digits, 1 nullable, NULL column_def, 'NO' is_autoincrement, 'NO' is_generatedcolumn""";
            ResultSet row = connection.createStatement().executeQuery(described.formatted(code, type, size, scale));
            DatabaseMetaData metaData =
                    Flows.answering(DatabaseMetaData.class, connection.getMetaData(), "getColumns", row);
            JdbcDialect dialect = new StandardDialect("\"", Vendor.OTHER);
            TableColumn column = new StandardColumns(dialect, Vendor.OTHER)
                    .of(Flows.answering(Connection.class, connection, "getMetaData", metaData), new TableName("s", "t"))
                    .get(0);
            ColumnConverter value =
                    new ColumnConverter(dialect.types(), column, false, wanted -> Values.converter(wanted, "v"));

            assertThat(Values.text(value.of(kept))).isEqualTo(kept);
            assertThatThrownBy(() -> value.of(rejected)).isInstanceOf(RejectedItemException.class);
        }
    }
}
