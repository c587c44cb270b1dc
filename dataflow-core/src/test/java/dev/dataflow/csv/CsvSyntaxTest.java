package dev.dataflow.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.Row;
import dev.dataflow.file.FileSource;
import dev.dataflow.file.ReadOptions;
import dev.dataflow.file.WriteOptions;
import dev.dataflow.format.Formats;
import dev.dataflow.format.Runs;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CsvSyntaxTest {
    private static final ReadOptions DEFAULTS = ReadOptions.defaults();
    private static final ReadOptions DUMP =
            DEFAULTS.withFormat("tsv").withQuote("none").withEscape("\\").withHeaders("id", "a", "b");

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "id\ttitle\tyear\n1\t\"Heroes\t1977\n2\tLow\t1977\n3\tRemix 12\"\t1980\n",
                "id,title,year\r\n1,\"Heroes,1977\r\n2,Low,n/a\r\n3,Remix 12\",1980\r\n",
                "id, title, year\n1, \"Heroes, 1977\n2, Low, 1977\n3, Remix 12\", 1980\n",
                "id,title,\n1,\"Heroes,\n2,Low,\n3,Remix 12\",\n",
                "id,title\n1, \"Heroes\n2, Low\n3, Remix 12\"\n",
                "id;title\n1;\"Heroes\n2;1984\n\n3;Remix 12\"\n",
                "title\tartist\n\"Heroes\tBowie\nLow\tBowie\nRemix 12\"\tEno\n",
                "id,title,size\n1,\"Heroes,LP\n2,Low,LP\n3,Remix,12\"\n"
            })
    void asksForQuoteWhereTheJoinedLinesAreRowsToo(String text) {
        assertThatThrownBy(() -> Read.text(text)).hasMessageContainingAll("line 2", "option quote to none");

        Read<Row> plain = Read.text(text, DEFAULTS.withQuote("none"));
        assertThat(plain.items()).hasSize(3);
        assertThat(plain.items().get(0).get("title")).isEqualTo("\"Heroes");
    }

    @Test
    void aStatedQuoteSettlesIt() {
        Read<Row> read = Read.text("id,title\n1,\"Heroes\n2,Remix 12\"\n", DEFAULTS.withQuote("\""));

        assertThat(values(read)).containsExactly(List.of("1", "Heroes\n2,Remix 12"));
        assertThat(read.result().notices()).isEmpty();
    }

    @Test
    void seesStrayQuotesFarIntoTheFile() {
        String text = "id,title\n" + "1,\"a b\"\n".repeat(20_000) + "2,\"Heroes\n3,Remix 12\"\n";

        assertThatThrownBy(() -> Read.text(text)).hasMessageContaining("lines 20002 to 20003");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "id,note,n\n1,\"one\ntwo\",5\n",
                "id\tnote\tn\n1\t\"one\r\n\r\ntwo\n\"\t5\n",
                "name,address\nAnn,\"Main Street\nBern, Switzerland\"\n",
                "name,address,land\nAnn,\"Main Street, top floor\nBern, BE\",CH\n",
                "address,land,id\n\"Main Street,\nBern\",CH,1\n",
                "id,letter\n1,\"Dear Bo,\nmany thanks,\nAnn\"\n",
                "name,address\nAnn,\"Main Street\nBern,\u00a0Switzerland\"\n",
                "note,id\n\"one, two\nthree\",1\n",
                "id,note,n\n1,\"Dear Bo,\nthanks.\nAnn\",5\n"
            })
    void aValueOfSeveralLinesLoadsWithoutAWord(String text) {
        Read<Row> read = Read.text(text);

        assertThat(read.items()).hasSize(1);
        assertThat(read.result().notices()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "id,address\n1,\"Main Street\nBern,CH\"\n",
                "name, address\nAnn, \"Main Street\nBern, CH\"\n",
                "title\n\"Heroes\nRemix 12\"\n"
            })
    void aSlightDoubtIsANotice(String text) {
        Read<Row> read = Read.text(text);

        assertThat(read.items()).hasSize(1);
        assertThat(read.result().notices()).singleElement().asString().contains("lines 2 to 3", "option quote");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "text,label\n\"Hi team,\nworks well\",pos\nFine,pos\n",
                "text,label\n\"Hi team,\nFast, cheap\nWould buy again\",pos\nFine,pos\n",
                "user,comment\nCy,\"Thanks, Ann\"\nDi,\"one\ntwo,three\nfour,five\"\n"
            })
    void commentsOfSeveralLinesAreNotRefused(String text) {
        assertThat(Read.text(text).items()).hasSize(2);
    }

    @Test
    void readsWhatPostgresCopies() {
        Read<Row> read = Read.text("1\t\\N\t\n2\t\\\\N\t \"a\\tb\\r\\n😀\\\\\n3\t'=x \t\\N\n", DUMP);

        assertThat(values(read))
                .containsExactly(
                        Arrays.asList("1", null, ""),
                        List.of("2", "\\N", " \"a\tb\r\n😀\\"),
                        Arrays.asList("3", "'=x ", null));
    }

    @Test
    void readsWhatMySqlDumpsAndCountsItsLines() {
        Read<Row> plain = Read.text("1\ta\\\tb\tc\r\\\nd\\0\n2\tshort\n", DUMP);
        assertThat(values(plain)).containsExactly(List.of("1", "a\tb", "c\r\nd\0"));
        assertThat(plain.rejectedLines()).containsExactly(3L);

        ReadOptions enclosed = DEFAULTS.withEscape("\\").withNulls("\\N").withHeaders("id", "a", "b");
        assertThat(values(Read.text("1,\"say \\\"a,b\\\"\\\n\\\\\",\\N\n", enclosed)))
                .containsExactly(Arrays.asList("1", "say \"a,b\"\n\\", null));
    }

    @Test
    void aBackslashBeforeALetterStaysOutsideADump() {
        assertThat(values(Read.text("a,b\nC:\\temp\\new,\"5\\\" \"\"x\"\"\"\n", DEFAULTS.withEscape("\\"))))
                .containsExactly(List.of("C:\\temp\\new", "5\" \"x\""));
    }

    @Test
    void readsBackWhatWasWrittenWithAnEscape() {
        Path file = folder.resolve("out.tsv");
        List<String> texts = List.of("\\N", "a\\tb", "\"", "x\\", "a\rb\r\nc");
        Runs.write(
                Csv.write(file, WriteOptions.defaults().withEscape("\\")),
                texts.stream().map(text -> Map.of("text", text)).toArray());

        assertThat(Read.all(Csv.read(file, DEFAULTS.withEscape("\\"))).items())
                .extracting(row -> row.get("text"))
                .isEqualTo(texts);
    }

    @Test
    void nullsAreWholeUnquotedValuesBelowTheHeader() {
        assertThat(Read.text("NA,b,c,d\n NULL ,\"NULL\",NULLS,\nNA,NA,NA,NA\n", DEFAULTS.withNulls("NULL", "NA"))
                        .items())
                .map(Row::toMap)
                .satisfiesExactly(
                        row -> assertThat(row.values()).containsExactly(null, "NULL", "NULLS", null),
                        row -> assertThat(row)
                                .containsKey("NA")
                                .allSatisfy((name, value) -> assertThat(value).isNull()));
    }

    @ParameterizedTest
    @ValueSource(strings = {"||", "~|~", "#", "#;", "¦¦"})
    void aDelimiterMayHaveSeveralCharactersButIsNotWrittenSo(String delimiter) {
        String text = "a_b_c\n1|2_\"x_y\"_\n".replace("_", delimiter);

        assertThat(values(Read.text(text, DEFAULTS.withDelimiter(delimiter))))
                .containsExactly(Arrays.asList("1|2", "x" + delimiter + "y", null));
        assertThatThrownBy(() -> WriteOptions.defaults().withDelimiter(delimiter + "|"))
                .hasMessageContaining("one character");
    }

    @Test
    void refusesOptionsThatCannotWork() {
        assertThatThrownBy(() -> WriteOptions.defaults().withQuote("none")).hasMessageContaining("quote");
        assertThatThrownBy(() -> DEFAULTS.withQuote("no")).hasMessageContaining("or none");
        assertThatThrownBy(() -> DEFAULTS.withDelimiter("\\|").withEscape("\\")).hasMessageContaining("escape");
        assertThatThrownBy(() -> Formats.of("a.csv", "txt")).hasMessageContainingAll("format", "csv, tsv");
        assertThatThrownBy(() -> Read.text("a\n1\n", DEFAULTS.withFormat("txt")))
                .hasMessageContaining("csv or tsv");
    }

    @ParameterizedTest
    @ValueSource(strings = {"\032", "\r\n\032", "\n\032\032\032", "\r\n\032\r\n"})
    void ctrlZEndsTheFile(String end) {
        byte[] bytes = ("a,b\n1,x\032\n\0322,y" + end).getBytes(UTF_8);
        InputStream trickle = new ByteArrayInputStream(bytes) {
            @Override
            public synchronized int read(byte[] into, int offset, int length) {
                return super.read(into, offset, Math.min(length, 1));
            }
        };
        Read<Row> read = Read.all(Csv.read(FileSource.of("in.csv", trickle)));

        assertThat(values(read)).containsExactly(List.of("1", "x\032"), List.of("\0322", "y"));
        assertThat(read.result().rejected()).isZero();
    }

    @Test
    void ctrlZIsFoundWhereverTheBufferEnds() {
        for (int length = (1 << 16) - 8; length < 1 << 16; length++) {
            String value = "x".repeat(length);
            assertThat(values(Read.text("a\n" + value + "\n\032\032\n"))).containsExactly(List.of(value));
            assertThat(values(Read.text("a\n" + value + "\032\032y\n"))).containsExactly(List.of(value + "\032\032y"));
        }
    }

    @Test
    void nothingIsAppendedAfterCtrlZ() throws IOException {
        Path file = Files.writeString(folder.resolve("old.csv"), "a\n1\n\032");

        assertThatThrownBy(
                        () -> Runs.write(Csv.write(file, WriteOptions.defaults().withAppend(true)), Map.of("a", 2)))
                .hasMessageContaining("Ctrl-Z");
    }

    @Test
    void aLastLineWithoutALineEndIsANotice() {
        assertThat(Read.text("sku,price\na,1.50\nb,2.").result().notices())
                .singleElement()
                .asString()
                .contains("in.csv, line 3", "no line end");
        assertThat(Read.text("sku,price\na,1.50\n\032").result().notices()).isEmpty();
    }

    private static List<List<Object>> values(Read<Row> read) {
        return read.items().stream()
                .map(row -> Arrays.asList(row.toMap().values().toArray()))
                .toList();
    }
}
