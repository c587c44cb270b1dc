package dev.dataflow.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.testing.TestDatabase;
import java.io.BufferedWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A file of numbered orders, and a table for them that has no unique key to hide a repeated row. */
record Orders(Path file, int rows) {
    static final String TABLE = "CREATE TABLE orders (id bigint, customer varchar(40), amount decimal(10, 2))";

    static Orders write(Path folder, int rows) throws IOException {
        Path file = folder.resolve("orders.csv");
        try (BufferedWriter out = Files.newBufferedWriter(file)) {
            out.write("id,customer,amount\n");
            for (int id = 1; id <= rows; id++) {
                out.write(id + (id % 7 == 0 ? ",\"Zoë,\nLtd\"," : ",Åsa,") + id % 1000 + ".25\n");
            }
        }
        return new Orders(file, rows);
    }

    void assertEachIsStoredOnce(TestDatabase database, Map<String, Object> job) {
        assertThat(job)
                .containsEntry("status", "COMPLETED")
                .containsEntry("read", rows)
                .containsEntry("written", rows)
                .containsEntry("rejected", 0);
        assertThat(database.query("SELECT count(*), count(DISTINCT id), min(id), max(id) FROM orders"))
                .containsExactly(List.of("" + rows, "" + rows, "1", "" + rows));
    }
}
