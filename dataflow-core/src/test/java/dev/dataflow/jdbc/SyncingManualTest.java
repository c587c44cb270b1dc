package dev.dataflow.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.DataflowBuilder;
import dev.dataflow.Result;
import dev.dataflow.RowChange;
import dev.dataflow.RowCounts;
import dev.dataflow.csv.Csv;
import dev.dataflow.json.JsonLines;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The examples of docs/syncing.md. */
class SyncingManualTest extends OnEngines {
    @TempDir
    Path folder;

    private DataSource shop;
    private Path file;

    @BeforeEach
    void fill() throws IOException {
        open(
                Engine.SQLITE,
                "CREATE TABLE products (id INTEGER PRIMARY KEY, sku text UNIQUE, price int, supplier_id int, active boolean DEFAULT true)",
                "INSERT INTO products (sku, price, supplier_id) VALUES ('A1', 5, 7), ('B2', 6, 7), ('Z9', 1, 8)");
        shop = source;
        file = Files.writeString(folder.resolve("in.csv"), "sku,price\nA1,7\nC3,8\n");
    }

    @Test
    void syncs() {
        Result result = DataflowBuilder.from(Csv.read(file))
                .writer(Jdbc.sync(shop, "products", "sku")
                        .within("supplier_id", 7)
                        .whenMissing(Missing.set("active", false))
                        .holdingIf(Guard.movesByFactor("price", 10, 0.05)))
                .run();

        assertThat(result.rows()).isEqualTo(new RowCounts(1, 1, 0, 1));
        assertThat(lines("SELECT sku FROM products WHERE active ORDER BY id")).containsExactly("A1", "Z9", "C3");
    }

    @Test
    void readsAJobsChanges() throws IOException {
        JdbcWriter atomic = Jdbc.upsert(shop, "products", "sku").atomic();
        FakeJob job = new FakeJob(() -> DataflowBuilder.from(Csv.read(file))
                .writer(atomic.keepingHistory(Duration.ofDays(1)))
                .build());
        job.run();
        long jobId = job.id;
        Path out = folder.resolve("out.jsonl");

        List<RowChange> prices = Jdbc.history(shop, "products", Map.of("sku", "A1"));
        DataflowBuilder.from(Jdbc.changes(shop, "products", jobId))
                .filter(change -> change.kind() != RowChange.Kind.REMOVE)
                .writer(JsonLines.write(out))
                .run();

        assertThat(prices).extracting(OnShops::shown).containsExactly("UPDATE A1 5>7");
        assertThat(Files.readAllLines(out)).hasSize(2).last().asString().contains("INSERT", "C3");
    }
}
