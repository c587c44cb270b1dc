package dev.dataflow.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.UsageException;
import dev.dataflow.jdbc.internal.catalog.TableName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TableNameTest {
    @Test
    void readsNamesAsPeopleTypeThem() {
        assertThat(TableName.parse(" Order Lines ")).isEqualTo(new TableName(null, "Order Lines"));
        assertThat(TableName.parse("shop.Products")).isEqualTo(new TableName("shop", "Products"));
        assertThat(TableName.parse("\"v1.2\"")).isEqualTo(new TableName(null, "v1.2"));
        assertThat(TableName.parse("`my.shop`.[a.b]")).isEqualTo(new TableName("my.shop", "a.b"));
        assertThat(TableName.parse("shop.\"a\"\"b\"")).isEqualTo(new TableName("shop", "a\"b"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " ", "a.b.c", "shop.", ".products"})
    void refusesWhatIsNoName(String typed) {
        assertThatThrownBy(() -> TableName.parse(typed))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining("schema.table");
    }
}
