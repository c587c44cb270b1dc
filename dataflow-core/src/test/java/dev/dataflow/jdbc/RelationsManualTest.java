package dev.dataflow.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.DataflowBuilder;
import dev.dataflow.Result;
import dev.dataflow.RowCounts;
import dev.dataflow.csv.Csv;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.sql.DataSource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The examples of docs/relations.md. */
class RelationsManualTest extends OnEngines {
    record Order(String orderNo, List<Line> lines) {}

    record Line(int position, String sku) {}

    @TempDir
    Path folder;

    private DataSource shop;
    private Path file;

    @BeforeEach
    void fill() throws IOException {
        open(
                Engine.SQLITE,
                "CREATE TABLE categories (id INTEGER PRIMARY KEY, code text UNIQUE, name text, vat int)",
                "CREATE TABLE products (id INTEGER PRIMARY KEY, sku text UNIQUE, category_id int REFERENCES categories, supplier_id int, updated_at timestamp)",
                "CREATE TABLE orders (id INTEGER PRIMARY KEY, order_no text UNIQUE)",
                "CREATE TABLE order_lines (order_id int REFERENCES orders, position int, product_id int REFERENCES products, UNIQUE (order_id, position))",
                "INSERT INTO categories VALUES (4, 'tools', 'Tools', 19)");
        shop = source;
        file = Files.writeString(folder.resolve("in.csv"), "sku,Warengruppe\nA1,tools\nB2,toys\n");
    }

    @Test
    void looksUpAndWritesChildren() {
        Result result = DataflowBuilder.from(Csv.read(file))
                .writer(Jdbc.upsert(shop, "products", "sku")
                        .lookingUp("category_id", "Warengruppe", "code")
                        .setting("supplier_id", 7)
                        .touching("updated_at"))
                .run();
        List<Order> orders = List.of(new Order("A", List.of(new Line(1, "A1"))));
        JdbcWriter lines = Jdbc.upsert(shop, "order_lines", "position").lookingUp("product_id", "sku", "sku");
        DataflowBuilder.from(orders)
                .writer(Jdbc.upsert(shop, "orders", "order_no").children(Order::lines, lines))
                .run();

        assertThat(result.rows()).isEqualTo(new RowCounts(1, 0, 0, 0));
        assertThat(lines("SELECT sku, category_id, supplier_id FROM products WHERE updated_at IS NOT NULL"))
                .containsExactly("A1,4,7");
        assertThat(lines("SELECT * FROM order_lines")).containsExactly("1,1,1");
    }

    @Test
    void enriches() throws IOException {
        Path out = folder.resolve("out.csv");
        Lookup category =
                Lookup.of("category", "vat").from("Warengruppe").by("code").in("categories", "name", "vat");
        DataflowBuilder.from(Csv.read(file))
                .batchStep(Jdbc.lookUp(shop, category.orNull()))
                .writer(Csv.write(out))
                .run();

        assertThat(Files.readAllLines(out))
                .containsExactly("sku,Warengruppe,category,vat", "A1,tools,Tools,19", "B2,toys,,");
    }
}
