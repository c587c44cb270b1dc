package dev.dataflow.shipper;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.elasticsearch.Elasticsearch;
import dev.dataflow.testing.SearchProxy;
import dev.dataflow.testing.SearchServer;
import dev.dataflow.testing.TestDatabase;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class ElasticsearchSubscriberTest extends QueueFixture {
    @Override
    TestDatabase.Kind kind() {
        return TestDatabase.Kind.H2;
    }

    @Test
    void aLargeParcelKeepsEachOutcomeWithItsIdAndALateRequestLoses() throws Exception {
        try (SearchServer search = new SearchServer();
                SearchProxy proxy = new SearchProxy(search.url())) {
            String name = search.newIndexWithInteger("stock");
            shipping =
                    process(new ElasticsearchSubscriber(index.name(), Elasticsearch.at(proxy.url()), change -> name));
            push(1_200);
            shipper.push(MODEL, 1_100, Map.of("stock", "many"));
            shipper.push(MODEL, 1_101, Map.of("stock", 1));
            // The first half is refused for certain; only the second is in doubt.
            List<SearchProxy.Request> late = new CopyOnWriteArrayList<>();
            proxy.answer(request -> request.body().contains("many") && late.add(request)
                    ? new SearchProxy.Reply(504, "")
                    : new SearchProxy.Reply(401, ""));
            assertThat(shipping.shipAll().errors()).hasSize(1);

            proxy.answer(proxy::forward);
            shipper.push(MODEL, 1_101, Map.of("stock", 2));
            shipper.delete(MODEL, 1_102);
            shipping.shipAll();
            proxy.forward(late.get(0));
            assertThat(search.documents(name)).containsKey("1102");
            shipAfter(Duration.ofSeconds(2));

            assertThat(search.documents(name))
                    .hasSize(1_198)
                    .containsEntry("1101", Map.of("id", 1_101, "stock", 2))
                    .doesNotContainKeys("1100", "1102");
            assertThat(status(index).failures())
                    .extracting(ShipperStatus.Failure::id)
                    .containsExactly("1100");
        }
    }
}
