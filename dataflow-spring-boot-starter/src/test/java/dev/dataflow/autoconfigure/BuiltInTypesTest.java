package dev.dataflow.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.Dataflow;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.DataflowType;
import dev.dataflow.JobContext;
import dev.dataflow.RowCounts;
import dev.dataflow.job.Job;
import dev.dataflow.job.JobRequest;
import dev.dataflow.job.Jobs;
import dev.dataflow.job.TypeInfo;
import dev.dataflow.pipeline.autoconfigure.DataflowPipelineAutoConfiguration;
import dev.dataflow.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

class BuiltInTypesTest {
    @AutoClose
    private final TestDatabase store = TestDatabase.create(TestDatabase.Kind.H2);

    @AutoClose
    private final TestDatabase shop = TestDatabase.create(TestDatabase.Kind.SQLITE);

    @TempDir
    Path folder;

    record Own(@Override String name, @Override List<String> aliases) implements DataflowType<DataflowType.NoOptions> {
        @Override
        public Dataflow build(NoOptions options, JobContext job) {
            return DataflowBuilder.from(List.of()).writer(item -> {}).build();
        }
    }

    private ApplicationContextRunner application(String... properties) {
        return new ApplicationContextRunner()
                .withConfiguration(
                        AutoConfigurations.of(DataflowAutoConfiguration.class, DataflowPipelineAutoConfiguration.class))
                .withBean("store", DataSource.class, () -> store, bean -> bean.setDestroyMethodName(""))
                .withBean("shop", DataSource.class, () -> shop, bean -> bean.setDestroyMethodName(""))
                .withPropertyValues("dataflow.connection=store")
                .withPropertyValues(properties);
    }

    private JobRequest request(String type, String options) {
        return JobRequest.of(type, options.replace('\'', '"').replace("~", folder.toString()));
    }

    @Test
    void onlyThoseThatAreListedAreOn() {
        application()
                .run(context -> assertThat(context.getBean(Jobs.class).types()).isEmpty());
        application("dataflow.types.built-in=export, convert")
                .run(context -> assertThat(context.getBean(Jobs.class).types())
                        .extracting(TypeInfo::name)
                        .containsExactly("convert", "export"));
    }

    @Test
    void anUnknownNameFailsTheStart() {
        application("dataflow.types.built-in=imprt")
                .run(context -> assertThat(context)
                        .getFailure()
                        .rootCause()
                        .hasMessageContainingAll(
                                "dataflow.types.built-in", "'imprt'", "They are: convert, export, import."));
    }

    @Test
    void theApplicationsOwnNameOrAliasWins() {
        application("dataflow.types.built-in=import,export")
                .withBean(Own.class, () -> new Own("import", List.of("export")))
                .run(context -> assertThat(context.getBean(Jobs.class).types())
                        .singleElement()
                        .satisfies(type -> assertThat(type.options()).isEmpty()));
    }

    @Test
    void aConnectionNamesTheDatabase() throws IOException {
        Files.writeString(folder.resolve("in.csv"), "sku,name\na,Tea\nb,Mug\n");
        application("dataflow.types.built-in=import,export,convert").run(context -> {
            Jobs jobs = context.getBean(Jobs.class);
            jobs.execute(request(
                    "import",
                    "{'from': '~/in.csv', 'table': 'goods', 'key': 'sku', 'create': true, 'connection': 'shop'}"));
            jobs.execute(request("export", "{'table': 'goods', 'to': '~/out.csv', 'connection': 'shop'}"));

            assertThat(shop.count("goods")).isEqualTo(2);
            assertThat(Files.readAllLines(folder.resolve("out.csv"))).containsExactly("sku,name", "a,Tea", "b,Mug");
            assertThat(jobs.execute(request("export", "{'table': 'goods', 'to': '~/none.csv'}"))
                            .error())
                    .contains("goods");
            assertThat(jobs.execute(request("export", "{'table': 'goods', 'to': '~/none.csv', 'connection': 'shp'}"))
                            .error())
                    .contains("'connection'", "[store, shop]");
            assertThat(jobs.execute(request(
                                    "convert", "{'from': '~/in.csv', 'to': '~/out.json', 'connection': 'shop'}"))
                            .notices())
                    .singleElement()
                    .asString()
                    .contains("not used");
        });
    }

    @Test
    void importTakesTheOptionsOfTheJdbcHandlerAndStoresThemInTheirReleasedOrder() throws IOException {
        Files.writeString(folder.resolve("in.csv"), "sku,name\na,Tea\nb,Mug\n");
        store.execute(
                "CREATE TABLE goods (sku VARCHAR(9) PRIMARY KEY, name VARCHAR(9))",
                "INSERT INTO goods VALUES ('a', 'Old')");
        application("dataflow.types.built-in=import").run(context -> {
            Jobs jobs = context.getBean(Jobs.class);
            String load = "{'from': '~/in.csv', 'table': 'goods', %s}";
            jobs.execute(request("import", load.formatted("'mode': 'insert_ignore'")));
            assertThat(store.query("SELECT name FROM goods ORDER BY sku"))
                    .containsExactly(List.of("Old"), List.of("Mug"));

            assertThat(jobs.execute(request(
                                    "import", load.formatted("'uniqueKeys': true, 'create': true, 'key': 'sku'")))
                            .options())
                    .endsWith("\"table\":\"goods\",\"key\":[\"sku\"],\"create\":true,\"uniqueKeys\":true}");
            Map.of(
                            "'update': 'name'",
                            "give the 'key'",
                            "'mode': 'replace', 'partitions': 2",
                            "Leave out 'partitions'",
                            "'mode': 'upsert', 'partitions': 2",
                            "uniqueKeys",
                            "'write': {}",
                            "There is no option 'write'",
                            "'create': 'maybe'",
                            "The option 'create' must be")
                    .forEach((options, message) -> assertThatThrownBy(
                                    () -> jobs.add(request("import", load.formatted(options))))
                            .hasMessageContaining(message));
        });
    }

    @Test
    void importLooksUpCodesSetsConstantsAndGroupsLines() throws IOException {
        Files.writeString(folder.resolve("in.csv"), "Nr,Kunde,Land,sku\nA,ann,DE,x\nA,ann,DE,y\nB,bo,XX,x\n");
        store.execute(
                "CREATE TABLE countries (code VARCHAR(2) PRIMARY KEY)",
                "INSERT INTO countries VALUES ('DE')",
                "CREATE TABLE customers (id INT GENERATED BY DEFAULT AS IDENTITY PRIMARY KEY, shop INT, name VARCHAR(9), UNIQUE (shop, name))",
                "CREATE TABLE orders (id INT GENERATED BY DEFAULT AS IDENTITY PRIMARY KEY, nr VARCHAR(9) UNIQUE, shop INT, customer INT REFERENCES customers, country VARCHAR(2) REFERENCES countries, job BIGINT, file VARCHAR(99), note VARCHAR(9) DEFAULT 'none', origin VARCHAR(20))",
                "CREATE TABLE items (head INT REFERENCES orders, sku VARCHAR(9))");
        application("dataflow.types.built-in=import").run(context -> {
            Jobs jobs = context.getBean(Jobs.class);
            String load = "{'from': '~/in.csv', 'table': 'orders', 'key': 'nr', %s}";
            JobRequest request = request("import", load.formatted("""
                    'groupBy': 'Nr', 'children': {'lines': 'items'}, 'set': {'shop': 7, 'job': '{job}', 'note': null, 'origin': 'job {job}'}, 'touch': 'job,origin',
                    'lookups': {'customer': {'from': ['shop', 'Kunde'], 'by': 'shop,name', 'unknown': 'create'},
                                'country': {'from': 'Land', 'by': 'code', 'unknown': null}},
                    'read': {'fileColumn': 'file'}"""));

            Job first = jobs.execute(request);

            assertThat(first.error()).isNull();
            assertThat(jobs.execute(request).rows()).isEqualTo(new RowCounts(0, 0, 2, 0));
            assertThat(store.query("""
                    SELECT concat_ws(' ', nr, c.shop, name, country, sku, file, note) FROM orders o JOIN customers c ON c.id = customer
                    JOIN items ON head = o.id WHERE job = %d AND origin = 'job %<d' ORDER BY 1""".formatted(first.id())))
                    .containsExactly(
                            List.of("A 7 ann DE x in.csv"), List.of("A 7 ann DE y in.csv"), List.of("B 7 bo x in.csv"));
            Map.of(
                            "'groupBy': 'Nr'", "children.lines=order_lines",
                            "'groupBy': 'Nr', 'children': {'a': 'b'}, 'partitions': 2, 'uniqueKeys': true",
                                    "inside a group",
                            "'children': {'a': {'table': 'b', 'children': {'c': {'tabel': 'd'}}}}",
                                    "'children.a.children.c.tabel'. Did you mean 'table'?",
                            "'lookups': {'a': {'from': 'a,b', 'by': 'c'}}", "In 'lookups.a.by'",
                            "'set': {'a': '{file}'}", "Use {job}")
                    .forEach((options, message) -> assertThatThrownBy(
                                    () -> jobs.add(request("import", load.formatted(options))))
                            .hasMessageContaining(message));
        });
    }

    @Test
    void importSyncsAndExportGivesTheChanges() throws IOException {
        Files.writeString(folder.resolve("in.csv"), "sku,price\na,11\nc,30\n");
        store.execute(
                "CREATE TABLE goods (sku VARCHAR(9) PRIMARY KEY, price INT, shop INT, shelf VARCHAR(9))",
                "INSERT INTO goods VALUES ('a', 10, 7, 'x'), ('b', 20, 7, 'y'), ('z', 90, 8, 'z')");

        application("dataflow.types.built-in=import,export").run(context -> {
            Jobs jobs = context.getBean(Jobs.class);
            String load = "{'from': '~/in.csv', 'table': 'goods', 'key': 'sku', %s}";
            Job sync = jobs.execute(request("import", load.formatted("""
                    'missing': {'shelf': null}, 'within': {'shop': 7}, 'history': '2d', 'minItems': 2,
                    'holdIf': {'removed': 1, 'changed': '50%', 'moves': {'price': 10}}""")));
            assertThat(sync.rows()).as(sync.error()).isEqualTo(new RowCounts(1, 1, 0, 1));
            assertThat(store.query("SELECT concat_ws(' ', sku, price, shop, shelf) FROM goods ORDER BY sku"))
                    .containsExactly(List.of("a 11 7 x"), List.of("b 20 7"), List.of("c 30 7"), List.of("z 90 8 z"));

            jobs.execute(request(
                    "export", "{'table': 'goods', 'changesOf': %d, 'to': '~/changes.csv'}".formatted(sync.id())));
            assertThat(Files.readAllLines(folder.resolve("changes.csv")))
                    .map(line -> line.split(",", 2)[0])
                    .containsExactlyInAnyOrder("kind", "INSERT", "UPDATE", "REMOVE");

            Map.of(
                            "'missing': 'remove'", "either delete, or",
                            "'missing': 'delete', 'partitions': 2, 'uniqueKeys': true", "one job as a whole",
                            "'minItems': 5, 'partitions': 2, 'uniqueKeys': true", "whether the file is short",
                            "'holdIf': {'changed': 0.05}", "In 'holdIf.changed': '0.05' is no limit")
                    .forEach((options, message) -> assertThatThrownBy(
                                    () -> jobs.add(request("import", load.formatted(options))))
                            .hasMessageContaining(message));
        });
    }

    @Test
    void aHeldPipelineMovesNoWatermarkAndIsApprovedAndUndoneWithoutItsFile() throws IOException {
        Path file = Files.writeString(folder.resolve("in.csv"), "id,price\n1,100\n2,20\n");
        Files.writeString(folder.resolve("prices.yaml"), """
                watermark: {start: 0, next: "{{ in.id }}"}
                handlers:
                  in: {type: file, file: {path: '%s'}}
                  fresh: {type: filter, filter: {expression: "{{ in.id }} > {{ watermark }}"}}
                  out:
                    type: jdbc
                    jdbc: {table: goods, key: id, history: 1d, hold_if: {matches: {dearer: "{{ after.price }} > {{ before.price }}"}}}
                """.formatted(file));
        store.execute("CREATE TABLE goods (id INT PRIMARY KEY, price INT)", "INSERT INTO goods VALUES (1, 10)");

        application("dataflow.pipelines.locations=" + folder).run(context -> {
            Jobs jobs = context.getBean(Jobs.class);
            assertThat(jobs.execute(request("prices", "{}")).status()).isEqualTo(Job.Status.HELD);
            Job again = jobs.execute(request("prices", "{}"));
            assertThat(again.rows()).isEqualTo(new RowCounts(1, 1, 0, 0));
            Files.delete(file);

            assertThat(jobs.approve(again.id()).status()).isEqualTo(Job.Status.COMPLETED);
            assertThat(store.query("SELECT price FROM goods ORDER BY id"))
                    .containsExactly(List.of("100"), List.of("20"));
            jobs.undo(again.id());
            assertThat(store.query("SELECT price FROM goods")).containsExactly(List.of("10"));
        });
    }
}
