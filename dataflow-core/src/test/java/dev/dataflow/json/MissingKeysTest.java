package dev.dataflow.json;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.Dataflow;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.Rejection;
import dev.dataflow.Result;
import dev.dataflow.csv.Csv;
import dev.dataflow.file.WriteOptions;
import dev.dataflow.format.Runs;
import dev.dataflow.http.Http;
import dev.dataflow.jdbc.Jdbc;
import dev.dataflow.testing.Reply;
import dev.dataflow.testing.TestDatabase;
import dev.dataflow.testing.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class MissingKeysTest {
    private static final String TABLE =
            "CREATE TABLE t (id integer PRIMARY KEY, a varchar(9), b varchar(9) DEFAULT 'default')";

    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource(TestDatabase.Kind.class)
    void anUpsertLeavesAMissingKeyAloneAndWritesANull(TestDatabase.Kind kind) throws IOException {
        try (TestDatabase database = TestDatabase.create(kind)) {
            database.execute(TABLE, "INSERT INTO t VALUES (1, 'old', 'old'), (2, 'old', 'old')");
            Path file = file("""
                    {"id":1,"x":0,"a":"new"}
                    {"id":2,"a":null,"b":"new"}
                    {"id":3}
                    {"a":"no key"}
                    """);
            Result result = DataflowBuilder.from(JsonLines.read(file))
                    .step(row -> row.without("x").with("y", row.get("b")))
                    .writer(Jdbc.upsert(database, "t", "id"))
                    .run();
            assertThat(rows(database)).isEqualTo("[[1, new, old], [2, null, new], [3, null, default]]");
            assertThat(result.rejections()).extracting(Rejection::line).containsExactly(4L);
        }
    }

    @Test
    void anInsertGivesAMissingKeyItsDefault() throws IOException {
        try (TestDatabase database = TestDatabase.create(TestDatabase.Kind.SQLITE)) {
            database.execute(TABLE);
            DataflowBuilder.from(JsonLines.read(file("{\"id\":1,\"b\":null}\n{\"id\":2,\"a\":\"x\"}")))
                    .writer(Jdbc.insert(database, "t"))
                    .run();
            assertThat(rows(database)).isEqualTo("[[1, null, null], [2, x, default]]");
        }
    }

    @Test
    void aReplayLeavesItAloneToo() throws IOException {
        try (TestDatabase database = TestDatabase.create(TestDatabase.Kind.SQLITE)) {
            database.execute(TABLE, "INSERT INTO t VALUES (1, 'old', 'old')");
            Path file = file("{\"id\":\"one\",\"a\":\"new\"}\n{\"id\":2,\"b\":\"x\"}");
            Rejection rejected = upsert(file, database).run().rejections().get(0);
            upsert(file, database)
                    .replaying(List.of(rejected.withItem(rejected.item().replace("one", "1")))
                            .iterator())
                    .run();
            assertThat(rows(database)).isEqualTo("[[1, new, old], [2, null, x]]");
        }
    }

    @Test
    void jsonKeepsTheDifferenceAndCsvHasAnEmptyCell() throws IOException {
        String lines = "{\"a\":1}\n{\"a\":null,\"b\":2}\n";
        DataflowBuilder.from(JsonLines.read(file(lines)))
                .writer(JsonLines.write(folder.resolve("out.jsonl")))
                .writer(Csv.write(folder.resolve("out.csv")))
                .run();
        assertThat(folder.resolve("out.jsonl")).hasContent(lines);
        assertThat(folder.resolve("out.csv")).hasContent("a,b\n1,\n,2");
    }

    @Test
    void resultsOfAnApiWithDifferentKeysFitOneFile() {
        try (TestServer api =
                TestServer.start(call -> Reply.json("[{\"id\":1},{\"b\":2,\"id\":2},{\"id\":3,\"c\":3}]"))) {
            DataflowBuilder.from(Http.read(api.url("/")))
                    .writer(Csv.write(folder.resolve("found.csv")))
                    .writer(Csv.write(
                            folder.resolve("given.csv"), WriteOptions.defaults().withHeaders("C", "B", "ID", "D")))
                    .run();
        }
        assertThat(folder.resolve("found.csv")).hasContent("id,b,c\n1,,\n2,2,\n3,,3");
        assertThat(folder.resolve("given.csv")).hasContent("C,B,ID,D\n,,1,\n,2,2,\n3,,3,");
    }

    record Needs(int id, String a) {}

    record Allows(int id, @Nullable String a) {}

    @Test
    void aRecordTakesAMissingKeyOnlyWhereItSaysSo() throws IOException {
        Path file = file("{\"id\":1}\n{\"id\":2,\"a\":null}");

        Runs<Needs> strict = Runs.read(JsonLines.read(file, Needs.class));
        assertThat(strict.items()).containsExactly(new Needs(2, null));
        assertThat(strict.rejections()).singleElement().asString().startsWith("1: The key 'a' is missing");
        assertThat(Runs.read(JsonLines.read(file, Allows.class)).items())
                .containsExactly(new Allows(1, null), new Allows(2, null));
    }

    private static Dataflow upsert(Path file, TestDatabase database) {
        return DataflowBuilder.from(JsonLines.read(file))
                .writer(Jdbc.upsert(database, "t", "id"))
                .build();
    }

    private static String rows(TestDatabase database) {
        return database.query("SELECT * FROM t ORDER BY id").toString();
    }

    private Path file(String text) throws IOException {
        return Files.writeString(folder.resolve("in.jsonl"), text);
    }
}
