package dev.dataflow.shipper;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.jdbc.Jdbc;
import dev.dataflow.testing.SearchServer;
import dev.dataflow.testing.TestDatabase;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

class ShipperManualTest {

    record Product(int id, String name, int stock) {}

    @Test
    void pushesMapsAndShips() throws IOException {
        try (SearchServer search = new SearchServer();
                TestDatabase database = TestDatabase.create(TestDatabase.Kind.H2)) {
            String index = search.newIndex();
            database.execute(
                    "CREATE TABLE last_change (model VARCHAR(20), id INTEGER, kind VARCHAR(9), PRIMARY KEY (model, id))");
            Applications.on(database)
                    .withUserConfiguration(Beans.class)
                    .withPropertyValues(
                            "dataflow.shipper.subscribers=elasticsearch,change-log",
                            "dataflow.shipper.elasticsearch.url=" + search.url(),
                            "dataflow.shipper.models.product.index=" + index)
                    .run(context -> {
                        Shipper shipper = context.getBean(Shipper.class);
                        Product before = new Product(2, "Mug", 5);
                        Product after = new Product(2, "Mug", 4);
                        List<Product> products = List.of(new Product(1, "Tea", 0), before, new Product(3, "Pot", 1));

                        shipper.pushMany(Product.class, products, "id");
                        shipper.push(Product.class, 1, Map.of("stock", 12));
                        shipper.pushChanged(after.id(), before, after);
                        shipper.delete(Product.class, 3);

                        assertThat(context.getBean(Shipping.class).shipAll().errors())
                                .isEmpty();
                    });
            assertThat(search.documents(index))
                    .isEqualTo(Map.of(
                            "1", Map.of("id", 1, "title", "TEA", "stock", 12),
                            "2", Map.of("id", 2, "title", "MUG", "stock", 4)));
            assertThat(database.query("SELECT id, kind FROM last_change ORDER BY id"))
                    .containsExactly(List.of("1", "UPDATE"), List.of("2", "UPDATE"), List.of("3", "DELETE"));
        }
    }

    @Configuration(proxyBeanMethods = false)
    static class Beans {
        @Bean
        FieldMapping productsInSearch() {
            return FieldMapping.of(Product.class)
                    .to("elasticsearch")
                    .rename("name", "title")
                    .transform((value, field, subscriber) ->
                            value instanceof String text ? text.toUpperCase(Locale.ROOT) : value);
        }

        @Bean
        Subscriber changeLog(DataSource warehouse) {
            return Subscriber.of(
                    "change-log",
                    change -> Map.of("model", change.model(), "id", change.id(), "kind", change.kind()),
                    () -> Jdbc.upsert(warehouse, "last_change", "model", "id"));
        }
    }
}
