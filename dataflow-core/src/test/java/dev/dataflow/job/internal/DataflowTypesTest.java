package dev.dataflow.job.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.Dataflow;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.DataflowException;
import dev.dataflow.DataflowType;
import dev.dataflow.Default;
import dev.dataflow.JobContext;
import dev.dataflow.Secret;
import dev.dataflow.UsageException;
import dev.dataflow.file.FileSource;
import dev.dataflow.job.DescribedOptions;
import dev.dataflow.job.Inline;
import dev.dataflow.job.OptionInfo;
import java.io.File;
import java.math.BigDecimal;
import java.net.URI;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.DayOfWeek;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DataflowTypesTest {
    private record Read(
            @Default(",") char delimiter, @Nullable Charset encoding, Optional<Locale> locale) {}

    private record Options(
            Path from,
            @Default("10") int limit,
            @Default("") List<String> key,
            @Default("{}") Read read,
            Optional<Duration> pause,
            Optional<DayOfWeek> day,
            Optional<Secret> token,
            Optional<URI> url,
            Optional<BigDecimal> rate) {
        Options {
            if (limit < 0) {
                throw new IllegalArgumentException("limit must not be negative.");
            }
        }
    }

    private abstract static class Recording<O> implements DataflowType<O> {
        O received;

        @Override
        public Dataflow build(O options, JobContext job) {
            received = options;
            return DataflowBuilder.from(List.of()).writer(item -> {}).build();
        }
    }

    private static final class PriceList extends Recording<Options> {
        @Override
        public List<String> aliases() {
            return List.of("prices");
        }

        @Override
        public String label() {
            return "Nightly prices";
        }
    }

    private static final class Prices extends Recording<DataflowType.NoOptions> {}

    private static final class Anything extends Recording<Map<String, Object>> {}

    private final PriceList priceList = new PriceList();
    private final DataflowTypes types = DataflowTypes.of(List.of(priceList, new Anything()));
    private final RegisteredType type = types.get("price-list");

    @Test
    void findsATypeByEachOfItsNames() {
        assertThat(List.of("prices", "PriceList", PriceList.class.getName(), "nightly prices"))
                .allSatisfy(name -> assertThat(types.get(name)).isSameAs(type));
        assertThat(types.find("List")).isEmpty();
    }

    @Test
    void suggestsTheNearestType() {
        assertThatThrownBy(() -> types.get("pirce-list"))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining("Did you mean 'price-list'?");
    }

    @Test
    void refusesTwoTypesOfOneName() {
        assertThatThrownBy(() -> DataflowTypes.of(List.of(priceList, new Prices())))
                .hasMessageContainingAll("named 'prices'", "$PriceList", "$Prices");
    }

    @Test
    void refusesOptionsThatCannotBeBound() {
        record Odd(File file) {}
        class OddType extends Recording<Odd> {}
        DataflowType<Options> lambda = (options, job) -> priceList.build(options, job);

        assertThatThrownBy(() -> DataflowTypes.of(List.of(new OddType()))).hasMessageContaining("java.io.File");
        assertThatThrownBy(() -> DataflowTypes.of(List.of(lambda)))
                .isInstanceOf(DataflowException.class)
                .hasMessageContaining("optionsType()");
    }

    @Test
    void textAndJsonBindAndAreStoredAlike() throws Exception {
        String text = """
                {"key": "a, b", "limit": "5", "from": "./in.csv", "pause": "2 minutes", "day": "monday", "rate": "0.10",
                 "token": "shop", "read": {"delimiter": "tab", "encoding": "latin1", "locale": "de_DE"}}""";
        String stored = type.canonical(text);
        type.with(stored).build(JobContext.standalone());

        Path from = Path.of("in.csv").toAbsolutePath();
        assertThat(priceList.received)
                .isEqualTo(new Options(
                        from,
                        5,
                        List.of("a", "b"),
                        new Read('\t', StandardCharsets.ISO_8859_1, Optional.of(Locale.GERMANY)),
                        Optional.of(Duration.ofMinutes(2)),
                        Optional.of(DayOfWeek.MONDAY),
                        Optional.of(new Secret("shop")),
                        Optional.empty(),
                        Optional.of(new BigDecimal("0.10"))));
        assertThat(stored)
                .startsWith("{\"from\":\"" + from + "\",\"limit\":5,\"key\":[\"a\",\"b\"]")
                .contains("\"token\":\"shop\"")
                .isEqualTo(type.canonical(stored));
    }

    @Test
    void defaultsApplyAndAreNotStored() throws Exception {
        type.with("{\"from\": \"/in.csv\", \"limit\": null}").build(JobContext.standalone());

        assertThat(priceList.received.limit()).isEqualTo(10);
        assertThat(priceList.received.key()).isEmpty();
        assertThat(priceList.received.read()).isEqualTo(new Read(',', null, Optional.empty()));
        assertThat(type.canonical("{\"from\": \"/in.csv\"}")).isEqualTo("{\"from\":\"/in.csv\"}");
    }

    @Test
    void aRelativeDefaultPathIsStoredAbsolute() {
        record Out(@Default("out.csv") Path to) {}
        class Export extends Recording<Out> {}

        assertThat(DataflowTypes.of(List.of(new Export())).get("export").canonical(""))
                .isEqualTo("{\"to\":\"" + Path.of("out.csv").toAbsolutePath() + "\"}");
    }

    @Test
    void theMembersOfAnInlineRecordAreOptionsOfTheType() {
        record Out(@Default("out.csv") Path to, int copies) {}
        record Shared(String title, @Inline Out out) {}
        record Clash(int copies, @Inline Out out) {}
        record Flat(@Inline String title) {}
        class Report extends Recording<Shared> {}
        class Clashing extends Recording<Clash> {}
        class Flattened extends Recording<Flat> {}
        RegisteredType report = DataflowTypes.of(List.of(new Report())).get("report");

        assertThat(report.canonical("{\"copies\": \"2\", \"title\": \"t\"}"))
                .isEqualTo("{\"title\":\"t\",\"to\":\"" + Path.of("out.csv").toAbsolutePath() + "\",\"copies\":2}");
        assertThatThrownBy(() -> report.canonical("")).hasMessageContaining("'title' (text) and 'copies' (integer)");
        assertThatThrownBy(() -> DataflowTypes.of(List.of(new Clashing()))).hasMessageContaining("'copies' twice");
        assertThatThrownBy(() -> DataflowTypes.of(List.of(new Flattened()))).hasMessageContaining("is no record");
    }

    @Test
    void aFileIsAPathOrAResource() throws Exception {
        record In(@Default("classpath:logback-test.xml") FileSource from) {}
        class Load extends Recording<In> {}
        Load load = new Load();
        RegisteredType known = DataflowTypes.of(List.of(load)).get("load");

        known.with("").build(JobContext.standalone());

        assertThat(load.received.from().name()).isEqualTo("classpath:logback-test.xml");
        assertThat(known.canonical("{\"from\": \"*.csv\"}"))
                .contains(Path.of("*.csv").toAbsolutePath().toString());
        assertThatThrownBy(() -> known.canonical("{\"from\": \"classpath:gone.csv\"}"))
                .hasMessageContaining("gone.csv");
    }

    @Test
    void aMapTakesAnything() {
        String json = "{\"b\":[1,2.50,null],\"a\":{\"c\":true}}";

        assertThat(types.get("anything").canonical(json)).isEqualTo(json);
    }

    @Test
    void aDescribedMapTakesOnlyItsNames() {
        class Sync extends Recording<Map<String, String>> implements DescribedOptions {
            @Override
            public List<OptionInfo> options() {
                return List.of(new OptionInfo("shop", "text", true, null, List.of(), List.of()));
            }
        }
        RegisteredType sync = DataflowTypes.of(List.of(new Sync())).get("sync");

        assertThat(sync.options()).extracting(OptionInfo::name).containsExactly("shop");
        assertThat(sync.canonical("{\"shop\": \"a\"}")).isEqualTo("{\"shop\":\"a\"}");
        assertThatThrownBy(() -> sync.canonical("")).hasMessageContaining("'shop' (text) is required");
        assertThatThrownBy(() -> sync.canonical("{\"shp\": \"a\"}")).hasMessageContaining("Did you mean 'shop'?");
    }

    @Test
    void describesOptions() {
        assertThat(type.options())
                .startsWith(
                        new OptionInfo("from", "path", true, null, List.of(), List.of()),
                        new OptionInfo("limit", "integer", false, "10", List.of(), List.of()));
        assertThat(type.options().get(3).options())
                .extracting(OptionInfo::kind)
                .containsExactly("character", "encoding", "locale");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {}                                         | The option 'from' (path) is required
            {"form": "a"}                              | no option 'form'. Did you mean 'from'?
            {"from": "a", "delimiter": ";"}            | Did you mean 'read.delimiter'?
            {"from": 5}                                | 'from' must be a path
            {"from": "a", "limit": 1.5}                | 'limit' must be a whole number, not 1.5
            {"from": "a", "limit": 99999999999}        | 'limit' must be a whole number
            {"from": "a", "limit": -1}                 | limit must not be negative
            {"from": "a", "pause": 30}                 | 'pause' must be a duration
            {"from": "a", "pause": "-PT1S"}            | 'pause' must be a duration
            {"from": "a", "day": "mon"}                | one of MONDAY,
            {"from": "a", "key": [null]}               | 'key' holds a null
            {"from": "a", "key": "[a"}                 | 'key' begins with [
            {"from": "a", "read": ";"}                 | 'read' is a group
            {"from": "a", "read": {"delimiter": ";;"}} | 'read.delimiter' must be one character
            {"from": "a", "read": {"encoding": "x"}}   | 'read.encoding' must be an encoding
            {"from": "a", "read": {"locale": "german"}}| 'read.locale' must be a locale
            {"from": "a", "from": "b"}                 | Duplicate
            {from: a}                                  | not valid JSON
            {"from": "a"                               | not valid JSON
            {"from": "a"} {}                           | after their closing brace
            ["a"]                                      | not a JSON object
            """)
    void refusesWrongOptionsByName(String json, String message) {
        assertThatThrownBy(() -> type.canonical(json))
                .isInstanceOf(UsageException.class)
                .hasMessageStartingWith("price-list: ")
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource({"token, s3cr3t!", "url, https://me:s3cr3t@localhost/", "url, https://me:s3cr3t@local host/"})
    void aSecretGivenByValueIsRefusedAndNotRepeated(String option, String value) {
        assertThatThrownBy(() -> type.canonical("{\"from\": \"a\", \"%s\": \"%s\"}".formatted(option, value)))
                .hasMessageContaining(option)
                .hasMessageNotContaining("s3cr3t");
    }
}
