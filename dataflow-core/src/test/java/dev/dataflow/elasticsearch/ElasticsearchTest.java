package dev.dataflow.elasticsearch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.Rejection;
import dev.dataflow.Result;
import dev.dataflow.TransientException;
import dev.dataflow.elasticsearch.Operation.Kind;
import dev.dataflow.elasticsearch.internal.BulkEndpoint;
import dev.dataflow.elasticsearch.internal.BulkSender;
import dev.dataflow.testing.Reply;
import dev.dataflow.testing.SearchProxy;
import dev.dataflow.testing.SearchServer;
import dev.dataflow.testing.TestServer;
import java.io.IOException;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.util.RawValue;

class ElasticsearchTest {
    private SearchServer search;
    private SearchProxy proxy;
    private String index;
    private Elasticsearch server;

    record Product(int sku, String name, LocalDate since) {}

    @BeforeEach
    void start() throws IOException {
        search = new SearchServer();
        proxy = new SearchProxy(search.url());
        index = search.newIndex();
        server = Elasticsearch.at(proxy.url());
    }

    @AfterEach
    void stop() {
        if (search != null) {
            proxy.close();
            search.close();
        }
    }

    private Operation update(String id, Map<String, ?> fields) {
        return new Operation(Kind.UPDATE, index, id, fields);
    }

    @Test
    void reindexesFromADataflow() {
        List<Product> products = List.of(new Product(1, "Tea \"ö\"\n", LocalDate.of(2030, 1, 2)));
        String url = search.url();

        Result result = DataflowBuilder.from(products)
                .writer(Elasticsearch.at(url).write(index, "sku"))
                .run();

        assertThat(result.written()).isEqualTo(1);
        assertThat(search.documents(index))
                .isEqualTo(Map.of("1", Map.of("sku", 1, "name", "Tea \"ö\"\n", "since", "2030-01-02")));
    }

    @Test
    void computesTheIndexOfEachItem() {
        String odd = search.newIndex();
        DataflowBuilder.from(List.of(new Product(1, "a", null), new Product(2, "b", null)))
                .writer(server.<Product>write(product -> product.sku() % 2 == 1 ? odd : index, "sku"))
                .run();

        assertThat(search.documents(odd)).containsOnlyKeys("1");
        assertThat(search.documents(index)).containsOnlyKeys("2");
    }

    @Test
    void aBadDocumentIsRejectedAloneWithItsReason() {
        String typed = search.newIndexWithInteger("stock");
        Result result = DataflowBuilder.from(List.of(
                        Map.of("id", "", "stock", 0),
                        Map.of("id", "a", "stock", 1),
                        Map.of("id", "b", "stock", "many"),
                        Map.of("id", "é".repeat(300), "stock", 2),
                        Map.of("id", "c", "stock", 3)))
                .writer(server.write(typed, "id"))
                .run();

        assertThat(search.documents(typed)).containsOnlyKeys("a", "c");
        assertThat(result.rejections()).extracting(Rejection::position).containsExactly(1L, 3L, 4L);
        assertThat(result.rejections().get(0).reason()).contains("'id' is empty");
        assertThat(result.rejections().get(1).reason()).contains("[stock]", "many");
        assertThat(result.rejections().get(2).reason()).contains("600 bytes");
    }

    @Test
    void updatesKeepOtherFieldsAndReplaceObjectsWhole() throws Exception {
        assertThat(server.send(List.of(
                        new Operation(Kind.DELETE, search.newIndex(), "in no index", Map.of()),
                        update("1", Map.of("name", "Tea", "size", Map.of("width", 1, "height", 2))),
                        update("1", Map.of("size", Map.of("width", 3))),
                        update("1", Map.of("stock", 4)),
                        update("2", Map.of("name", "Old", "stock", 1)),
                        new Operation(Kind.REPLACE, index, "2", Map.of("name", "New")),
                        update("3", Map.of("name", "Gone")),
                        new Operation(Kind.DELETE, index, "3", Map.of()),
                        new Operation(Kind.DELETE, index, "never there", Map.of()))))
                .isEmpty();

        assertThat(search.documents(index))
                .isEqualTo(Map.of(
                        "1", Map.of("name", "Tea", "size", Map.of("width", 3), "stock", 4),
                        "2", Map.of("name", "New")));
    }

    @Test
    void sendsAgainOnlyWhatWasRefusedAsBusyAndWhatFollowsItOnTheSameDocument() throws Exception {
        List<String> bodies = new CopyOnWriteArrayList<>();
        proxy.answer(request -> {
            bodies.add(request.body());
            return bodies.size() > 1 ? proxy.forward(request) : new SearchProxy.Reply(200, """
                    {"errors":true,"items":[{"update":{"status":201}},{"update":{"status":429}},{"update":{"status":201}}]}""");
        });

        assertThat(server.send(
                        List.of(update("a", Map.of("v", 1)), update("b", Map.of("v", 1)), update("b", Map.of("v", 2)))))
                .isEmpty();

        assertThat(bodies).hasSize(2);
        assertThat(search.documents(index)).isEqualTo(Map.of("b", Map.of("v", 2)));
    }

    @Test
    void halvesARequestThatIsTooLargeAndRefusesOnlyTheOversizeDocument() throws Exception {
        proxy.answer(
                request -> request.body().length() > 1 << 20 ? new SearchProxy.Reply(413, "") : proxy.forward(request));
        List<Operation> operations = IntStream.range(0, 11)
                .mapToObj(i -> update("d" + i, Map.of("text", " ".repeat(i == 4 ? 2 << 20 : 100_000))))
                .toList();

        assertThat(server.send(operations)).singleElement().satisfies(refusal -> {
            assertThat(refusal.position()).isEqualTo(4);
            assertThat(refusal.retryable()).isFalse();
            assertThat(refusal.reason()).contains("larger than the server accepts");
        });
        assertThat(search.documents(index)).hasSize(10).doesNotContainKey("d4");
    }

    @Test
    void aDocumentThatSpoilsAWholeRequestIsRefusedAlone() throws Exception {
        RawValue keyTwice = new RawValue("[{\"a\":1,\"a\":2}]");
        List<Operation> operations = IntStream.range(0, 5)
                .mapToObj(i -> update("d" + i, Map.of("v", i == 3 ? List.of(keyTwice) : i)))
                .toList();

        assertThat(server.send(operations)).singleElement().satisfies(refusal -> {
            assertThat(refusal.position()).isEqualTo(3);
            assertThat(refusal.retryable()).isFalse();
            assertThat(refusal.reason()).contains("Duplicate field");
        });
        assertThat(search.documents(index)).containsOnlyKeys("d0", "d1", "d2", "d4");
    }

    @Test
    void waitsAsLongAsTheServerAsksAndRetriesAFaultOfItsOwn() throws Exception {
        String item = "{\"items\":[{\"update\":{\"status\":%d}}]}";
        List<Duration> waits = new ArrayList<>();
        try (TestServer busy = TestServer.replying(
                Reply.status(429).header("Retry-After", "7"),
                Reply.status(503).header("Retry-After", "3600"),
                Reply.json(item.formatted(500)),
                Reply.json(item.formatted(201)))) {
            BulkSender bulk = new BulkSender(
                    BulkEndpoint.at(busy.url("/")), 1_000, new BulkSender.Patience(Duration.ZERO, false, waits::add));

            assertThat(bulk.send(List.of(update("1", Map.of("v", 1))))).isEmpty();
        }
        assertThat(waits).containsExactly(Duration.ofSeconds(7), Duration.ofMinutes(1), Duration.ZERO);
    }

    @Test
    void keepsRequestsWithinTheirLimit() throws Exception {
        List<Integer> sizes = new CopyOnWriteArrayList<>();
        proxy.answer(request -> {
            sizes.add(request.body().length());
            return proxy.forward(request);
        });

        server.withMaxRequestBytes(2_000)
                .send(IntStream.range(0, 40)
                        .mapToObj(i -> update("d" + i, Map.of("v", i)))
                        .toList());

        assertThat(sizes).hasSizeBetween(2, 5).allMatch(size -> size <= 2_000);
        assertThat(search.documents(index)).hasSize(40);
    }

    @Test
    void authenticatesAndKeepsTheSecretOutOfMessages() {
        List<String> seen = new CopyOnWriteArrayList<>();
        proxy.answer(request -> {
            seen.add(request.authorization());
            return new SearchProxy.Reply(401, "Unauthorized");
        });

        for (Elasticsearch each : List.of(
                server.withBasicAuth("ann", "s3@cret"),
                Elasticsearch.at(proxy.url().replace("//", "//ann:s3%40cret@") + "/"),
                server.withApiKey("a2V5\n"))) {
            assertThatThrownBy(() -> each.send(List.of(update("1", Map.of()))))
                    .hasMessageContainingAll("401", "Check the user")
                    .hasMessageNotContainingAny("cret", "a2V5");
        }
        assertThat(seen).containsExactly("Basic YW5uOnMzQGNyZXQ=", "Basic YW5uOnMzQGNyZXQ=", "ApiKey a2V5");
        assertThatThrownBy(() -> Elasticsearch.at("http://ann:s3 cret@localhost"))
                .hasMessageContaining("URL")
                .hasMessageNotContaining("cret");
    }

    @Test
    void takesNeitherAPageNorSilenceForSuccess() {
        List<Operation> one = List.of(update("1", Map.of()));
        proxy.answer(request -> new SearchProxy.Reply(200, "<html>Welcome</html>"));
        assertThatThrownBy(() -> server.send(one)).hasMessageContaining("answered for 0 of 1");

        proxy.answer(request -> {
            new CountDownLatch(1).await();
            return null;
        });
        assertThatThrownBy(() -> server.withTimeout(Duration.ofMillis(100)).send(one))
                .isInstanceOf(TransientException.class)
                .hasMessageContaining("no answer");
    }

    @Test
    void theWriterOutlastsALostConnection() {
        AtomicInteger requests = new AtomicInteger();
        proxy.answer(request -> requests.incrementAndGet() == 1 ? null : proxy.forward(request));

        DataflowBuilder.from(List.of(Map.of("id", 1)))
                .writer(server.write(index, "id"))
                .run();

        assertThat(search.documents(index)).containsOnlyKeys("1");
    }

    @Test
    void trustsOnlyTheCertificatesThatItIsGiven(@TempDir Path folder) throws Exception {
        SSLContext tls = selfSigned(folder.resolve("keys.p12"));
        HttpsServer https = HttpsServer.create();
        https.setHttpsConfigurator(new HttpsConfigurator(tls));
        try (SearchProxy secure = new SearchProxy(search.url(), https)) {
            List<Operation> one = List.of(update("1", Map.of("v", 1)));
            assertThatThrownBy(() -> Elasticsearch.at(secure.url()).send(one))
                    .hasMessageContaining("Trust its certificate");
            assertThat(Elasticsearch.at(secure.url()).withTls(tls).send(one)).isEmpty();
        }
        assertThat(search.documents(index)).containsOnlyKeys("1");
    }

    private static SSLContext selfSigned(Path file) throws Exception {
        List<String> keytool = new ArrayList<>(
                List.of(System.getProperty("java.home") + "/bin/keytool", "-keystore", file.toString()));
        keytool.addAll(List.of("-genkeypair", "-keyalg", "EC", "-storepass", "secret", "-dname", "CN=localhost"));
        assertThat(new ProcessBuilder(keytool).start().waitFor()).isZero();
        KeyStore store = KeyStore.getInstance(file.toFile(), "secret".toCharArray());
        KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
        keys.init(store, "secret".toCharArray());
        TrustManagerFactory trusted = TrustManagerFactory.getInstance("PKIX");
        trusted.init(store);
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(keys.getKeyManagers(), trusted.getTrustManagers(), null);
        return tls;
    }
}
