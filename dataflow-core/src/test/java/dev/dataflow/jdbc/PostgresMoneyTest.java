package dev.dataflow.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.jdbc.internal.catalog.ColumnType;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.postgres.PostgresMoney;
import dev.dataflow.value.Converter;
import dev.dataflow.value.Values;
import java.math.BigDecimal;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PostgresMoneyTest {
    /** The samples are of locales that a server may not have. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ￥1,000         | ￥-1,234        | -1234     | (1234)  | 0.5
            د.ك. 1,000.000  | د.ك. 1,234.567- | -1234.567 | (1234.567) | 0.0005
            1 000,00 €      | 1 234,50 €      | 1234.50   | 1234,50 | 0.005
            CHF 1’000.00    | CHF- 0.05       | -0.05     | (0.05)  | 0.005
            """)
    void followsTheCurrencysPlacesAndMarks(
            String thousand, String spelled, BigDecimal amount, String sent, String tooFine) {
        PostgresMoney money = PostgresMoney.of(thousand);
        TableColumn column = new TableColumn(
                "v", "v", ColumnType.MONEY, "money", 19, money.places(), true, TableColumn.Fill.NOTHING);
        Converter<String> converter = money.converter(column, Values.converter(BigDecimal.class, "v"));

        assertThat(money.read(spelled)).isEqualTo(amount);
        assertThat(converter.convert(spelled)).isEqualTo(sent);
        assertThat(converter.convert(amount)).isEqualTo(sent);
        assertThatThrownBy(() -> converter.convert(tooFine)).hasMessageContaining("decimal places");
    }
}
