package dev.dataflow.examples.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.RowCounts;
import dev.dataflow.job.Job;
import dev.dataflow.job.JobRequest;
import dev.dataflow.job.internal.PlainJson;
import dev.dataflow.testing.TestDatabase;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The scenarios of docs/scenarios/shop-import.md, on the sample files that the page shows. */
class ShopImportTest {
    private static final Path PAGE = Path.of("../docs/scenarios/shop-import.md");
    private static Shop shop;

    @TempDir
    Path folder;

    @BeforeAll
    static void start() throws IOException {
        shop = new Shop(TestDatabase.Kind.POSTGRES);
        ShopTables.create(shop.database);
    }

    @AfterAll
    static void stop() throws IOException {
        shop.close();
    }

    @BeforeEach
    void empty() {
        shop.database.execute("TRUNCATE articles, orders, order_lines RESTART IDENTITY");
    }

    private static String sample(String beginning) throws IOException {
        String page = Files.readString(PAGE);
        int start = page.indexOf("\n" + beginning) + 1;
        return page.substring(start, page.indexOf("```", start));
    }

    private Job run(String type, String name, String content, String options) throws IOException {
        Path file = Files.writeString(folder.resolve(name), content, Charset.forName("windows-1252"));
        return shop.jobs.execute(JobRequest.of(
                type, "{\"from\": %s%s}".formatted(PlainJson.write(file.toString()), options.replace('\'', '"'))));
    }

    private static List<String> reasons(Job job) {
        return shop.jobs.rejections(job.id(), 0, 10).stream()
                .map(each -> each.rejection().reason())
                .toList();
    }

    @Test
    void aGermanListIsCheckedAndOnlyItsChangesAreWritten() throws IOException {
        String list = sample("Art.-Nr.;");
        Job first = run("product-feed", "liste.csv", list, ", 'supplier': 7");

        assertThat(first.error()).isNull();
        assertThat(shop.database.query("""
                SELECT concat_ws(' ', sku, name, net_price, valid_from AT TIME ZONE 'UTC', code, supplier_id)
                FROM articles JOIN categories c ON c.id = category_id ORDER BY sku"""))
                .containsExactly(
                        List.of("007 Tür 1234.50 2030-02-01 05:00:00 Türen 7"),
                        List.of("008 Griff 12.50 2030-07-01 04:00:00 Beschläge 7"));
        assertThat(reasons(first))
                .hasSize(2)
                .allSatisfy(reason ->
                        assertThat(PAGE).content(StandardCharsets.UTF_8).contains(reason));
        assertThat(first.notices()).isEmpty();

        shop.database.execute("UPDATE articles SET updated_at = NULL");
        Job second = run(
                "product-feed",
                "liste.csv",
                list.replace("12,50", "13").replace("Schlösser", "Türen"),
                ", 'supplier': 7");

        assertThat(second.rows()).isEqualTo(new RowCounts(1, 1, 1, 0));
        assertThat(shop.database.query("SELECT sku FROM articles WHERE updated_at IS NULL"))
                .containsExactly(List.of("007"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            flat-orders | in.csv  | order_no, | ""
            json-orders | in.json | [{        | ""
            import      | in.csv  | order_no, | , 'groupBy': 'order_no'
            import      | in.json | [{        | ""
            """)
    void anOrderIsStoredWholeOrNotAtAll(String type, String name, String beginning, String more) throws IOException {
        ShopTables.addArticles(shop.database, 3);
        String options = !type.equals("import") ? "" : more + """
                , 'table': 'orders', 'key': 'order_no',
                'children': {'lines': {'table': 'order_lines', 'lookups': {'article_id': {'from': 'sku', 'by': 'sku'}}}}""";

        Job job = run(type, name, sample(beginning), options);

        assertThat(job.error()).isNull();
        assertThat(job.notices()).isEmpty();
        assertThat(ShopTables.orderLines(shop.database)).containsExactly("A1 Ann a1 2", "A1 Ann a2 1");
        assertThat(reasons(job))
                .isNotEmpty()
                .allMatch(reason -> reason.contains("element 2: Column 'sku': 'a9' is the sku of no row"));
        assertThat(run(type, name, sample(beginning).replace("a9", "a2"), options)
                        .rows())
                .isEqualTo(new RowCounts(1, 0, 1, 0));
    }

    @ParameterizedTest
    @CsvSource({"ProductFeed, 15", "FlatOrders, 8", "JsonOrders, 8"})
    void eachTakesAFewLinesBesideItsRecords(String type, int most) throws IOException {
        String source = Files.readString(Path.of("src/main/java/dev/dataflow/examples/scenarios", type + ".java"));

        assertThat(source.substring(source.indexOf("@Override"), source.lastIndexOf('}'))
                        .lines())
                .hasSizeLessThanOrEqualTo(most);
    }
}
