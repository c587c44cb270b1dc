package dev.dataflow.pipeline.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.ChangeSet;
import dev.dataflow.Dataflow;
import dev.dataflow.JobContext;
import dev.dataflow.Result;
import dev.dataflow.Row;
import dev.dataflow.RowCounts;
import dev.dataflow.RunHeldException;
import dev.dataflow.RunOptions;
import dev.dataflow.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Syncs, guards and a job's changes in YAML. */
class SyncPipelineTest {
    private static final String ALL = "sku,name,price\na,Tea,10\nb,Mug,20\nc,Pot,30\nd,Cup,40\n";

    @AutoClose
    private final TestDatabase database = TestDatabase.create(TestDatabase.Kind.POSTGRES);

    private final Bench bench = new Bench();
    private final JobContext job = JobContext.standalone();

    @TempDir
    Path folder;

    @BeforeEach
    void fill() {
        bench.beans.registerSingleton("shop", database);
        database.execute(
                "CREATE TABLE products (id serial PRIMARY KEY, sku text UNIQUE, name text, price int, shop int DEFAULT 7, state text DEFAULT 'on')",
                "INSERT INTO products (sku, name, price) VALUES ('a', 'Tea', 10), ('b', 'Mug', 20), ('c', 'Pot', 30), ('d', 'Cup', 40)");
    }

    private String yaml(String csv, String steps, String options) throws IOException {
        bench.with("FILE", Files.writeString(folder.resolve("in.csv"), csv));
        return """
                handlers:
                  in: {type: file, file: {path: '${FILE}'}}
                  %s
                  out: {type: jdbc, jdbc: {connection: shop, table: products, key: sku, %s}}
                """.formatted(steps, options);
    }

    private Result run(String csv, String options) throws IOException {
        return bench.run(yaml(csv, "", options));
    }

    private List<Object> rows() {
        return database.query("SELECT concat_ws(' ', sku, price, state) FROM products ORDER BY sku").stream()
                .<Object>map(row -> row.get(0))
                .toList();
    }

    @Test
    void marksWithANullWithinAScope() throws IOException {
        database.execute("UPDATE products SET shop = 8 WHERE sku = 'd'");

        Result result = run("sku,price\na,10\nb,21\ne,50\n", "missing: {state: null}, within: {shop: 7}");

        assertThat(result.rows()).isEqualTo(new RowCounts(1, 1, 1, 1));
        assertThat(rows()).containsExactly("a 10 on", "b 21 on", "c 30", "d 40 on", "e 50 on");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "dear: {type: filter, filter: {expression: '{{ in.Preis }} > 0'}}",
                "more: {type: map, map: {fields: {x: 1}}}"
            })
    void aBadPriceKeepsItsRowAndHoldsNothing(String steps) throws IOException {
        Result result = bench.run(yaml(
                "Art,Preis\na,11\nb,cheap\nc,30\nnew,dear\n",
                steps,
                "missing: delete, fields: {sku: '{{ in.Art }}', price: '{{ in.Preis }}'}"));

        assertThat(result.counts().rejected()).isEqualTo(2);
        assertThat(rows()).containsExactly("a 11 on", "b 20 on", "c 30 on");
    }

    @Test
    void aKeyIsNotTakenFromALineThatTheFieldsWouldHaveChanged() throws IOException {
        String yaml = yaml(
                "sku,old,price\nx,a,10\ny,b,1,2\n",
                "",
                "missing: delete, fields: {sku: '{{ in.old }}', price: '{{ in.price }}'}");

        assertThatThrownBy(() -> bench.run(yaml))
                .isInstanceOf(RunHeldException.class)
                .hasMessageContaining("could not be read");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            removed: 0                                    | remove 1 of the 4 rows
            removed: '24,9 %'                             | the limit is 24.9%
            removed: 25%                                  | passes
            removed: 10% and 1                            | passes
            removed: 10% or 1 row                         | the limit is 10%
            changed: 1                                    | change 2 of the 4 rows
            rejected: 0%                                  | reject 1 of the 3 items
            moves: {price: 10}                            | from '10' to '1000'
            moves: {price: {factor: 10, over: 50%}}       | passes
            empties: {name: 0}                            | empty name in 1
            sql: {dear: SELECT sku FROM products WHERE price > 999}              | 'dear' would find
            sql: {dear: {query: SELECT sku FROM products WHERE price > 999, over: 1}} | passes
            matches: {rises: '{{ after.price }} > {{ before.Price }}'}            | 'rises' matches the changes to 1 row
            matches: {rises: {expression: '{{ after.price }} > 0', over: 2}}     | passes
            matches: {pot: '{{ kind }} == "REMOVE" && {{ before.name }} == "Cup"'} | 'pot' matches
            """)
    void eachGuardHoldsTheJobBeyondItsLimit(String guard, String message) throws IOException {
        String yaml = yaml(
                "sku,name,price\na,Tea,1000\nb,,20\nc,Pot,cheap\n",
                "",
                "missing: delete, hold_if: {%s}".formatted(guard));
        List<Object> before = rows();

        if (message.equals("passes")) {
            assertThat(bench.run(yaml).rows()).isEqualTo(new RowCounts(0, 2, 0, 1));
        } else {
            assertThatThrownBy(() -> bench.run(yaml))
                    .isInstanceOf(RunHeldException.class)
                    .hasMessageContaining(message);
            assertThat(rows()).isEqualTo(before);
        }
    }

    @Test
    void anExpressionThatCannotSeeItsColumnSaysSo() throws IOException {
        String cheaper = ALL.replace("10", "9");

        assertThatThrownBy(() -> run(cheaper, "hold_if: {matches: {low: '{{ after.prise }} < 10'}}"))
                .hasMessageContaining("'prise'");
        assertThat(run(cheaper, "hold_if: {matches: {low: '{{ after.price }} < {{ after.shop }}'}}")
                        .notices())
                .anySatisfy(notice -> assertThat(notice).contains("'shop' counts as empty"));
    }

    @Test
    void anEmptySourceIsHeldUnlessAllowed() throws IOException {
        assertThatThrownBy(() -> run("sku,price\n", "missing: delete")).isInstanceOf(RunHeldException.class);
        assertThat(run("sku,price\n", "missing: delete, allow_empty: true").rows())
                .isEqualTo(new RowCounts(0, 0, 0, 4));
    }

    @Test
    void theChangesAreFoundWithoutTheFileAndFeedAnotherPipeline() throws IOException {
        String sync = yaml("sku,price\na,11\nb,20\nc,30\ne,50\n", "", "missing: delete");
        bench.build(sync, job).run(RunOptions.of(job));
        Files.delete(folder.resolve("in.csv"));

        assertThat(bench.build(sync).changeSets(0, job.slot().toInstant()))
                .extracting(ChangeSet::state)
                .containsExactly(ChangeSet.State.APPLIED);
        String reading = """
                handlers:
                  changes: {type: jdbc, jdbc: {connection: shop, table: products, changes_of: %d}}
                  present: {type: filter, filter: {expression: '{{ changes.kind }} != "REMOVE"'}}
                  pair: {type: map, map: {fields: {text: '{{ changes.key.sku }} {{ changes.after.price }}'}}}
                  out: {type: keep}
                """;
        assertThat(bench.run(reading.formatted(0)).counts().filtered()).isEqualTo(1);
        assertThat(bench.kept).map(row -> ((Row) row).get(0)).containsExactlyInAnyOrder("a 11", "e 50");
        Dataflow ofNoJob = bench.build(reading.formatted(99));
        assertThatThrownBy(ofNoJob::run).hasMessageContaining("Job 99 has applied no changes");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            missing: delete                                       | Give 'key'
            key: k, missing: keep                                 | either delete, or
            key: k, missing: {}                                   | either delete, or
            key: k, missing: {a: "{jobs}"}                        | Use {job}
            key: k, missing: delete, atomic: false                | cannot be false
            key: k, allow_empty: true                             | Only a sync or a replace
            key: k, within: {shop_id: 1}, set: {shopId: 1}        | Remove this one from 'set'
            key: k, history: long                                 | not a duration
            mode: replace, history: 1d                            | in place of 'mode'
            mode: replace, hold_if: {matches: {a: true}}          | remove 'mode'
            key: k, hold_if: {removed: 5}                         | Only a sync removes
            hold_if: {empties: {a: 5}}                            | Only an upsert changes
            key: k, hold_if: {changed: 0.05}                      | '0.05' is no limit
            key: k, hold_if: {changed: 101%}                      | is no limit
            key: k, hold_if: {chnged: 1}                          | Did you mean 'changed'
            key: k, hold_if: {moves: {a: 1}}                      | Give one above 1
            key: k, hold_if: {moves: {a: tenfold}}                | no number
            key: k, hold_if: {moves: {a: {over: 1}}}              | 'factor' is missing
            key: k, hold_if: {sql: {a: {query: q, over: 5%}}}     | Give a number of rows
            key: k, hold_if: {matches: {a: '{{ a.x }} > 1'}}      | no handler
            """)
    void aMistakeIsFoundByTheCheck(String settings, String message) {
        assertThat(bench.problems(
                        "handlers: {a: {type: given}, b: {type: jdbc, jdbc: {table: t, %s}}}".formatted(settings)))
                .singleElement()
                .asString()
                .contains(message);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "watermark: {start: 0, next: '{{ a.id }}'}\nhandlers: {a: {type: given}, ",
                "handlers: {a: {type: jdbc, jdbc: {table: s, changes_of: 1}}, "
            })
    void aSourceThatIsNotWholeCannotBeSynced(String start) {
        assertThat(bench.problems(start + "b: {type: jdbc, jdbc: {table: t, key: k, missing: delete}}}"))
                .singleElement()
                .asString()
                .contains("only what has changed");
    }
}
