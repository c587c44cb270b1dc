package dev.dataflow.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.DataflowBuilder;
import dev.dataflow.Row;
import dev.dataflow.format.Formats;
import dev.dataflow.job.internal.PlainJson;
import dev.dataflow.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A wrong file is held, looked at, approved and undone from the command line. */
class ChangeCommandsTest {
    @TempDir
    Path folder;

    @Test
    void aWrongFileIsHeldApprovedAndUndone() throws IOException {
        try (Deployment app = new Deployment(TestDatabase.Kind.POSTGRES, folder)) {
            app.database.execute(
                    "CREATE TABLE products (id SERIAL PRIMARY KEY, sku TEXT NOT NULL UNIQUE, price NUMERIC(8, 2))");
            assertThat(app.here(sync("execute", 30, "9.50")).expect(0).out())
                    .contains("30 new, 0 changed, 0 unchanged, 0 removed");
            app.here(sync("job:add", 1, "900")).expect(0);
            assertThat(app.here("run-pending").expect(4).out()).contains("1 held");
            assertThat(app.here("job:show", "2", "--follow").expect(0).out())
                    .contains("HELD, and has written nothing", "Would be", "29 removed", "job:approve 2");

            String id = app.here(sync("execute", 1, "950")).expect(4).out().split(" ", 3)[1];
            assertThat(app.job("2")).containsEntry("status", "CANCELLED");
            Files.delete(folder.resolve("products.csv"));
            List<Map<String, Object>> changes =
                    app.here("job:changes", id, "--json").expect(0).array();
            assertThat(changes).hasSize(30);
            assertThat(PlainJson.write(changes.get(0)))
                    .startsWith("{\"kind\":\"UPDATE\",\"table\":\"products\",\"key\":{\"sku\":\"s1\"}")
                    .contains("\"line\":2");
            assertThat(app.here("job:changes", id).expect(0).out()).containsPattern("price: 9.50? -> 950");
            for (String name : List.of("changes.csv", "changes.xlsx", "changes.jsonl.gz")) {
                Path file = folder.resolve(name);
                app.here("job:changes", id, "--to", file.toString()).expect(0);
                List<Row> rows = new ArrayList<>();
                DataflowBuilder.from(Formats.read(file))
                        .writer((Row row) -> rows.add(row))
                        .build()
                        .run();
                assertThat(rows).hasSize(30);
                assertThat(rows.get(0).header().names()).contains(name.contains("json") ? "after" : "after.price");
            }

            assertThat(app.here("job:approve", id, "--json").expect(0).object()).containsEntry("status", "COMPLETED");
            assertThat(app.here("job:approve", id).expect(2).err()).contains("Only a held job");
            app.here("job:undo", id, "--dry-run").expect(0);
            assertThat(app.database.value("SELECT count(*) FROM products")).isEqualTo("1");
            String undo = app.here("job:undo", id, "--json").expect(0).id();
            assertThat(app.database.value("SELECT sum(id) || ' ' || max(price) FROM products"))
                    .isEqualTo("465 9.50");
            assertThat(app.here("row:history", "products", "sku=s2", "--json")
                            .expect(0)
                            .array())
                    .map(change -> change.get("jobId") + " " + change.get("kind"))
                    .containsExactly(undo + " INSERT", id + " REMOVE", "1 INSERT");
            assertThat(app.here("row:history", "products", "sku=s1").expect(0).out())
                    .contains("products.csv");
            assertThat(app.here("row:history", "products", "sku=none", "--json")
                            .expect(0)
                            .array())
                    .isEmpty();
            assertThat(app.here("row:history", "products", "s1").expect(2).err())
                    .contains("sku=A-1");
        }
    }

    private String[] sync(String command, int rows, String price) throws IOException {
        Path file = Files.writeString(
                folder.resolve("products.csv"),
                IntStream.rangeClosed(1, rows)
                        .mapToObj(n -> "s" + n + "," + price + "\n")
                        .collect(Collectors.joining("", "sku,price\n", "")));
        return new String[] {
            command, "import", "-o", "from=" + file, "-o", "table=products", "-o", "key=sku", "-o", "missing=delete"
        };
    }
}
