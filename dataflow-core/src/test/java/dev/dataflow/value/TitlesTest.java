package dev.dataflow.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.Dataflow;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.Rejection;
import dev.dataflow.Result;
import dev.dataflow.Row;
import dev.dataflow.RunContext;
import dev.dataflow.RunOptions;
import dev.dataflow.Title;
import dev.dataflow.Writer;
import dev.dataflow.csv.Csv;
import dev.dataflow.file.FileSource;
import dev.dataflow.file.WriteOptions;
import dev.dataflow.format.Formats;
import dev.dataflow.format.Runs;
import dev.dataflow.jdbc.Jdbc;
import dev.dataflow.json.JsonLines;
import dev.dataflow.testing.RecordingJournal;
import dev.dataflow.testing.TestDatabase;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TitlesTest {

    private static final Map<String, String> NAMES = Map.of("Art.-Nr.", "sku", "Nettopreis", "net_price");

    @TempDir
    Path folder;

    record Line(
            @Title("Art.-Nr.") String sku,
            @Title({"Preis (netto)", "Nettopreis"}) BigDecimal netPrice) {}

    record Person(
            @Title("Name") String surname, @Title("Vorname") String name) {}

    record Team(@Title("Größe") int size, @Title("Leute") List<Person> people) {}

    public static final class Bean {
        @Title("Art.-Nr.")
        private String sku;

        private int amount;

        public String getSku() {
            return sku;
        }

        public void setSku(String sku) {
            this.sku = sku;
        }

        @Title("Menge")
        public int getAmount() {
            return amount;
        }

        public void setAmount(int amount) {
            this.amount = amount;
        }
    }

    private Path file(String name, String content) throws IOException {
        return Files.writeString(folder.resolve(name), content);
    }

    private String written(String name, Object item, WriteOptions... options) throws IOException {
        Runs.write(Formats.write(folder.resolve(name), options), item);
        return Files.readString(folder.resolve(name)).replace("\r", "");
    }

    @Test
    void titlesFindTheHeaderAndNameTheRejections() throws IOException {
        Path file = file("a.csv", "Preisliste;2027\nArt.-Nr.;Nettopreis\nA;1,50\nB;teuer\n");

        Runs<Line> run = Runs.read(Csv.read(file, Line.class));

        assertThat(run.items()).containsExactly(new Line("A", new BigDecimal("1.50")));
        assertThat(run.rejections()).containsExactly("4: Column 'Nettopreis': 'teuer' is not a number.");
        assertThat(run.result().rejections().get(0).item()).isEqualTo("{\"Art.-Nr.\":\"B\",\"Nettopreis\":\"teuer\"}");
    }

    @Test
    void aMissingTitleOffersTheNearestAndTheComponentsNameIsNoTitle() throws IOException {
        Path file = file("a.csv", "sku;Artikel-Nr;Nettopreis\nA;1;1,50\n");

        assertThatThrownBy(() -> Runs.read(Csv.read(file, Line.class)))
                .hasMessageContaining("no column for [Art.-Nr.] of Line")
                .hasMessageContaining("The nearest to 'Art.-Nr.' is 'Artikel-Nr'.");
    }

    @Test
    void twoTitlesOfOneComponentAreAmbiguous() throws IOException {
        Path file = file("a.csv", "Art.-Nr.;nettopreis;Preis (netto)\nA;1,50;2,50\n");

        assertThatThrownBy(() -> Runs.read(Csv.read(file, Line.class)))
                .hasMessageContaining("'Preis (netto)' and 'nettopreis' are titles of the same component of Line");
    }

    @Test
    void twoComponentsCannotShareATitle() throws IOException {
        record Twice(
                @Title("Preis") int net,
                @Title({"Brutto", "Preis"}) int gross) {}
        Path file = file("a.csv", "Preis\n1\n");

        assertThatThrownBy(() -> Runs.read(Csv.read(file, Twice.class)))
                .hasMessageContaining("'net' and 'gross' of Twice both have the title 'Preis'");
    }

    @Test
    void nestedRecordsSurviveThoughATitleIsAnothersName() throws IOException {
        Team team = new Team(1, List.of(new Person("Meier", "Ute")));

        assertThat(written("a.jsonl", team))
                .isEqualTo("{\"Größe\":1,\"Leute\":[{\"Name\":\"Meier\",\"Vorname\":\"Ute\"}]}\n");
        written("a.csv", team);
        file("decomposed.jsonl", Files.readString(folder.resolve("a.jsonl")).replace("ö", "o\u0308"));
        for (String name : List.of("a.jsonl", "a.csv", "decomposed.jsonl")) {
            assertThat(Runs.read(Formats.read(folder.resolve(name), Team.class)).items())
                    .containsExactly(team);
        }
    }

    @Test
    void aBeanHasTitlesOnItsFieldsOrGetters() throws IOException {
        Bean bean = Runs.read(Csv.read(file("a.csv", "Menge,Art.-Nr.\n3,A\n"), Bean.class))
                .items()
                .get(0);

        assertThat(written("b.csv", bean)).isEqualTo("Art.-Nr.,Menge\nA,3\n");
    }

    @Test
    void theOptionHeadersChoosesAmongTitlesAndNames() throws IOException {
        Line line = new Line("A", BigDecimal.ONE);

        assertThat(written("a.csv", line, WriteOptions.defaults().withHeaders("Nettopreis", "Art.-Nr.")))
                .isEqualTo("Nettopreis,Art.-Nr.\n1,A\n");
        assertThat(written("a.csv", line, WriteOptions.defaults().withHeaders("sku", "net_price")))
                .isEqualTo("sku,net_price\nA,1\n");
    }

    @Test
    void aFileOfNoRowsHasTheTitles() throws IOException {
        Path out = folder.resolve("out.csv");

        DataflowBuilder.from(Csv.read(file("a.csv", "Art.-Nr.,Nettopreis\n"), Line.class))
                .writer(Csv.write(out))
                .run();

        assertThat(Files.readString(out).strip()).isEqualTo("Art.-Nr.,Preis (netto)");
    }

    @Test
    void tablesUseNamesAndTheirMessagesTheTitleThatWasRead() throws IOException {
        try (TestDatabase database = TestDatabase.create(TestDatabase.Kind.H2)) {
            database.execute("create table lines (sku varchar(9), net_price int)");

            Result result = DataflowBuilder.from(
                            Csv.read(file("a.csv", "Art.-Nr.;Nettopreis\nA;2\nB;1,5\n"), Line.class))
                    .writer(Jdbc.insert(database, "lines"))
                    .run();

            assertThat(result.rejections())
                    .singleElement()
                    .extracting(Rejection::reason)
                    .asString()
                    .startsWith("Column 'Nettopreis': '1.5'");
            assertThat(Runs.read(Jdbc.query(database, "select * from lines").as(Line.class))
                            .items())
                    .containsExactly(new Line("A", new BigDecimal("2")));
        }
    }

    @Test
    void renamedRowsKeepTheirSpellingAndTitlesAlsoInAReplay() throws IOException {
        Path file = file("a.csv", "Art.-Nr.;NETTOPREIS;Gewicht\nA;1.234;0,5\nB;teuer;1,5\n");
        try (TestDatabase database = TestDatabase.create(TestDatabase.Kind.H2)) {
            database.execute("create table lines (sku varchar(9), net_price int)");
            Supplier<Dataflow> flow = () -> DataflowBuilder.from(Csv.read(file))
                    .rename(NAMES)
                    .writer(Jdbc.insert(database, "lines"))
                    .build();
            RecordingJournal journal = new RecordingJournal();

            Rejection rejected = flow.get()
                    .run(RunOptions.defaults().withJournal(journal))
                    .rejections()
                    .get(0);
            flow.get()
                    .replaying(List.of(rejected.withItem(rejected.item().replace("teuer", "2.000")))
                            .iterator())
                    .run(RunOptions.defaults().withJournal(journal.forReplay()));

            assertThat(rejected.reason()).isEqualTo("Column 'NETTOPREIS': 'teuer' is not a number.");
            assertThat(rejected.item()).contains("Art.-Nr.");
            assertThat(database.query("select * from lines order by 1"))
                    .containsExactly(List.of("A", "1234"), List.of("B", "2000"));
        }
    }

    @Test
    void namesMayBeSwappedOrReusedAndTheSpellingFollowsTheColumn() throws IOException {
        Row row = Runs.read(Csv.read(file("a.csv", "a;b;c\n01/02/2024;01/02/2024;x\n13/02/2024;02/13/2024;y\n")))
                .items()
                .get(0);

        Row swapped = row.without("c").renamed(Map.of("a", "b", "b", "a")).renamed("a", "c");

        record Days(LocalDate b, LocalDate c) {}
        List<Days> days = new ArrayList<>();
        DataflowBuilder.from(List.of(swapped))
                .writer(new Writer<Row>() {
                    private FromRow<Days> mapper;

                    @Override
                    public void prepare(RunContext context) {
                        mapper = FromRow.to(Days.class, context);
                    }

                    @Override
                    public void write(Row item) {
                        days.add(mapper.apply(item));
                    }
                })
                .run();
        assertThat(days).containsExactly(new Days(LocalDate.of(2024, 2, 1), LocalDate.of(2024, 1, 2)));
        assertThat(swapped.header().titles()).containsExactly("a", "b");
        assertThat(swapped.without("b").with("b", 1).header().titles()).containsExactly("b", "b");
    }

    @Test
    void renamingFailsForAMissingTitleOrATakenName() throws IOException {
        Path file = file("a.csv", "ArtNr,Nettopreis\nA,1\n");

        assertThatThrownBy(() -> DataflowBuilder.from(Csv.read(file))
                        .rename(NAMES)
                        .writer(row -> {})
                        .run())
                .hasMessageContaining("no column 'Art.-Nr.' to rename. The nearest to 'Art.-Nr.' is 'ArtNr'.");
        assertThatThrownBy(() -> DataflowBuilder.from(Csv.read(file))
                        .rename(Map.of("ArtNr", "Nettopreis"))
                        .writer(row -> {})
                        .run())
                .hasMessageContaining("two columns the name 'Nettopreis'");
    }

    @Test
    void renamedObjectsWithLateKeysStillShareTheirFile() throws IOException {
        Path file = file("a.jsonl", "{\"Art.-Nr.\":\"A\"}\n".repeat(1_000) + "{\"Nettopreis\":1}\n{\"other\":1}\n");
        List<Row> rows = new ArrayList<>();

        DataflowBuilder.from(JsonLines.read(file))
                .rename(NAMES)
                .writer(rows::add)
                .run();

        assertThat(rows.get(1_000).given()).hasToString("{net_price=1}");
        assertThat(rows.get(1_001).header().textSource())
                .containsSame(rows.get(0).header().textSource().orElseThrow());
    }

    @Test
    void aReplayOfObjectsTakesTheTitleOfTheirOwnFile() throws IOException {
        file(
                "a.jsonl",
                "{\"Art.-Nr.\":\"A\",\"Preis (netto)\":1,\"x\":null}\n{\"Art.-Nr.\":\"B\",\"Preis (netto)\":1}\n");
        file("b.jsonl", "{\"Art.-Nr.\":\"C\",\"Nettopreis\":\"teuer\"}\n");
        List<Line> lines = new ArrayList<>();
        Supplier<Dataflow> flow =
                () -> DataflowBuilder.from(JsonLines.read(FileSource.of(folder.resolve("*.jsonl")), Line.class))
                        .writer(lines::add)
                        .build();
        RecordingJournal journal = new RecordingJournal();

        Rejection rejected = flow.get()
                .run(RunOptions.defaults().withJournal(journal))
                .rejections()
                .get(0);
        flow.get()
                .replaying(List.of(rejected.withItem(rejected.item().replace("teuer", "2")))
                        .iterator())
                .run(RunOptions.defaults().withJournal(journal.forReplay()));

        assertThat(lines).last().isEqualTo(new Line("C", BigDecimal.valueOf(2)));
    }

    @Test
    void renamingKeepsGapsAndTellsOfAKeyThatNoObjectHas() throws IOException {
        Path file = file("a.jsonl", "{\"Art.-Nr.\":\"A\",\"x\":1}\n{\"x\":2}\n");
        List<String> given = new ArrayList<>();

        Result result = DataflowBuilder.from(JsonLines.read(file))
                .rename(NAMES)
                .writer(row -> given.add(row.given().toString()))
                .run();

        assertThat(given).containsExactly("{sku=A, x=1}", "{x=2}");
        assertThat(result.notices()).singleElement().asString().contains("no key 'Nettopreis' to rename");
    }
}
