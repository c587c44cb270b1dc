package dev.dataflow.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.testing.SearchServer;
import dev.dataflow.testing.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ShipTest {

    @Test
    void queuesAFileShipsItAndRevivesWhatFailed(@TempDir Path folder) throws Exception {
        try (SearchServer search = new SearchServer();
                Deployment app = new Deployment(TestDatabase.Kind.SQLITE, folder)) {
            String url = "--dataflow.shipper.elasticsearch.url=" + search.url();
            String index = search.newIndexWithInteger("stock");
            Path file = Files.writeString(folder.resolve("stock.csv"), "sku,stock\na,1\nb,many\n,2\na,3\n");

            assertThat(app.here("execute", "ship", "-o", "from=" + file, "-o", "id=sku", "-o", "index=" + index)
                            .expect(3)
                            .out())
                    .contains("3 written", "1 rejected");
            assertThat(app.run("shipper:ship", "--all", "--json", url).expect(3).out())
                    .isEqualToIgnoringWhitespace(
                            "{\"shipments\":1,\"shipped\":1,\"failed\":1,\"waiting\":0,\"errors\":[]}");
            assertThat(search.documents(index)).isEqualTo(Map.of("a", Map.of("sku", "a", "stock", "3")));
            assertThat(app.run("shipper:status").expect(0).out()).contains(index, "not active here", "[stock]", "many");
            assertThat(app.run("shipper:retry").expect(0).out()).contains("Revived 1");
        }
    }
}
