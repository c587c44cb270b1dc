package dev.dataflow.contracts;

import dev.dataflow.Guarantee;
import dev.dataflow.Writer;
import dev.dataflow.shipper.Shipper;
import dev.dataflow.shipper.Shipping;
import dev.dataflow.shipper.Subscriber;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.test.annotation.DirtiesContext;

@DirtiesContext
@SpringBootTest(
        webEnvironment = SpringBootTest.WebEnvironment.NONE,
        properties = {
            "spring.datasource.url=jdbc:sqlite:target/test-${random.uuid}.db",
            "dataflow.shipper.subscribers=list"
        })
class ShipperContractTest extends ArticleWriterContract {
    private static final List<Article> shipped = new CopyOnWriteArrayList<>();

    @Autowired
    Shipper shipper;

    @Autowired
    Shipping shipping;

    @Configuration(proxyBeanMethods = false)
    @EnableAutoConfiguration
    static class Application {
        @Bean
        Subscriber list() {
            return Subscriber.of(
                    "list",
                    change -> new Article(((Number) change.fields().get("id")).intValue(), change.id()),
                    () -> shipped::add);
        }
    }

    @Override
    protected void resetTarget() {
        shipping.shipAll();
        shipped.clear();
    }

    @Override
    protected Writer<Object> newWriter() {
        return shipper.writer("article", "name");
    }

    @Override
    protected List<Article> readTarget() {
        shipping.shipAll();
        return shipped;
    }

    @Override
    protected Guarantee guarantee() {
        return Guarantee.AT_LEAST_ONCE;
    }

    @Override
    protected Optional<Article> refusedItem() {
        return NAMELESS;
    }
}
