package dev.dataflow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class RowTest {
    private final Header header = Header.of("id", "name");

    @Test
    void changesMakeCopiesThatShareTheirHeader() {
        Row row = header.row(1, null);

        Row changed = row.with("name", "a").with("size", 2).without("id");

        assertThat(row).hasToString("{id=1, name=null}");
        assertThat(changed).isEqualTo(Header.of("name", "size").row("a", 2));
        assertThat(row.with("size", 1).header())
                .isSameAs(header.row(2, "b").with("size", 5).header());
    }

    @Test
    void anUnknownColumnIsNamedBesideTheKnownOnes() {
        assertThatThrownBy(() -> header.row(1, "a").get("Name"))
                .hasMessage("There is no column 'Name'. The columns are [id, name].");
    }
}
