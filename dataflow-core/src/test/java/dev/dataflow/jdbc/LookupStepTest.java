package dev.dataflow.jdbc;

import static dev.dataflow.jdbc.Flows.rejected;
import static dev.dataflow.jdbc.Flows.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.DataflowBuilder;
import dev.dataflow.Result;
import dev.dataflow.Row;
import dev.dataflow.file.FileSource;
import dev.dataflow.json.JsonLines;
import java.io.ByteArrayInputStream;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A lookup as a step. */
class LookupStepTest extends OnEngines {
    private static final Lookup RATE = Lookup.of("rate", "since")
            .from("Land", "Jahr")
            .by("country", "tax_year")
            .in("rates", "rate", "since");

    private final List<Row> rows = new ArrayList<>();

    private void rates(Engine engine) {
        open(
                engine,
                "CREATE TABLE rates (id int PRIMARY KEY, country varchar(2), tax_year int, rate decimal(4, 1), since date)",
                "INSERT INTO rates VALUES (1, 'DE', 2030, 19.5, '2030-01-02'), (2, 'CH', 2030, 8.1, NULL), (3, 'FR', 2030, 1, NULL), (4, 'FR', 2030, 2, NULL)");
    }

    private Result enrich(DataflowBuilder<Row> items, Lookup lookup) {
        return items.batchStep(Jdbc.lookUp(source, lookup)).writer(rows::add).run();
    }

    @ParameterizedTest
    @EnumSource
    void addsColumnsAsAReaderGivesThemAndRejectsUnknownAndAmbiguousCodes(Engine engine) {
        rates(engine);

        Result result = enrich(
                DataflowBuilder.from(
                        rows("Land,Jahr", "DE,2030", "DE,2031", "FR,2030", ",", "😀,2030", "DE,soon", "CH,2030")),
                RATE);

        Row stored = Flows.read(Jdbc.read(source, "rates")).get(0);
        assertThat(rows).extracting(row -> row.get("rate")).containsExactly(stored.get(3), null, new BigDecimal("8.1"));
        assertThat(rows.get(0).get("since")).isEqualTo(stored.get(4));
        assertThat(rejected(result)).containsExactly(2L, 3L, 5L, 6L);
        assertThat(result.rejections().get(0).reason())
                .isEqualToIgnoringCase(
                        "Column 'Land', 'Jahr': 'DE', '2031' is the country and tax_year of no row of the table 'rates'.");
        assertThat(result.rejections().get(1).reason()).contains("of 2 rows");
    }

    @Test
    void unknownCodesCostNoFurtherQueries() {
        rates(Engine.H2);
        AtomicInteger connections = new AtomicInteger();
        source = Flows.dataSource(() -> {
            connections.incrementAndGet();
            return db.getConnection();
        });

        Result result =
                enrich(DataflowBuilder.from(rows("Land,Jahr", 1_000, n -> "DE," + (n % 2 == 0 ? 2030 : n))), RATE);

        assertThat(result.rejected()).isEqualTo(500);
        assertThat(connections.get()).isLessThan(10);
    }

    @Test
    void aCodeThatTheDatabaseCannotCompareMayBecomeNull() {
        open(
                Engine.POSTGRES_15,
                "CREATE TYPE size AS ENUM ('S', 'M')",
                "CREATE TABLE sizes (id int PRIMARY KEY, size size)",
                "INSERT INTO sizes VALUES (1, 'S')");

        Result result = enrich(
                DataflowBuilder.from(rows("size", "S", "XXL", "M")),
                Lookup.of("size_id").from("size").by("size").in("sizes").orNull());

        assertThat(rows).extracting(row -> row.get("size_id")).containsExactly(1, null, null);
        assertThat(result.notices()).singleElement().asString().contains("'XXL', 'M'");
    }

    @Test
    void anObjectWithoutTheCodeGetsNoColumns() {
        rates(Engine.SQLITE);
        byte[] json = "{\"Land\": \"CH\", \"Jahr\": 2030}\n{\"n\": 1}\n".getBytes(StandardCharsets.UTF_8);

        enrich(DataflowBuilder.from(JsonLines.read(FileSource.of("a.jsonl", new ByteArrayInputStream(json)))), RATE);

        assertThat(rows).extracting(row -> row.header().indexOf("rate") >= 0).containsExactly(true, false);
    }

    @Test
    void mistakesNameTheirMend() {
        rates(Engine.SQLITE);
        DataflowBuilder<Row> items = DataflowBuilder.from(rows("Lande,Jahr", "DE,2030"));

        assertThatThrownBy(() -> enrich(items, RATE)).hasMessageContaining("Did you mean 'Lande'?");
        assertThatThrownBy(() -> enrich(items, RATE.in("rate"))).hasMessageContaining("'rate', in which");
        assertThatThrownBy(() -> enrich(items, RATE.in("rates"))).hasMessageContaining("to take for each");
        assertThatThrownBy(() -> enrich(items, RATE.creating())).hasMessageContaining("to the writer");
    }
}
