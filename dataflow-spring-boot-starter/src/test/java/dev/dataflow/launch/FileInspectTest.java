package dev.dataflow.launch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.DataflowBuilder;
import dev.dataflow.autoconfigure.DataflowAutoConfiguration;
import dev.dataflow.cli.internal.Commands;
import dev.dataflow.cli.internal.Invocation;
import dev.dataflow.cli.internal.render.CommandTerminal;
import dev.dataflow.cli.internal.render.TerminalCapabilities;
import dev.dataflow.file.ReadOptions;
import dev.dataflow.format.Formats;
import dev.dataflow.format.Runs;
import dev.dataflow.jdbc.Jdbc;
import dev.dataflow.job.internal.PlainJson;
import dev.dataflow.pipeline.autoconfigure.DataflowPipelineAutoConfiguration;
import dev.dataflow.testing.AllDatabases;
import dev.dataflow.testing.SharedData;
import dev.dataflow.testing.TestDatabase;
import dev.dataflow.value.ToRow;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringReader;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.OffsetDateTime;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.sql.DataSource;
import javax.tools.ToolProvider;
import org.assertj.core.api.ThrowingConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

class FileInspectTest {
    private static final String AWKWARD =
            """
Art.-Nr.;class;order;"say ""hi"" \\u0022";;Preis;Preis;2024;xmin;toString;Größe;groesse 😀;a b;a_b;when;at;id;big;%s
007;1;true;+4930123;x;1.234,50;1,5;31.01.2024;9:05;2024-01-31T10:00:00.123456;東京😀;;1;2;2024-01-31T10:00:00+02:00;2024-01-31T10:00:00Z;0f8fad5b-d9cb-469f-a165-70867728950e;1234567890123456,25;3000000000
12;-2;FALSE;"it's";y;0,05;;01.02.2024;23:59:59;2024-02-01;" a ";;3;4;2024-01-31T10:00:00Z;2040-01-31T10:00:00Z;0f8fad5b-d9cb-469f-a165-70867728950f;1;1
""".formatted("sehr lange Überschrift ".repeat(4).strip());

    @TempDir
    Path folder;

    private Path file(String name, String content) throws IOException {
        return Files.writeString(folder.resolve(name), content);
    }

    private static String run(Invocation.Beans beans, String... line) {
        StringWriter out = new StringWriter();
        CommandTerminal terminal = new CommandTerminal(
                new PrintWriter(out),
                new PrintWriter(new StringWriter()),
                new BufferedReader(new StringReader("")),
                TerminalCapabilities.NONE);
        ((Invocation.Ready) new Commands(List.of()).parse(List.of(line), terminal)).run(beans);
        return out.toString();
    }

    private static <T> T noBean(Class<T> type) {
        throw new AssertionError("With a dialect, nothing needs the application's " + type);
    }

    private static String[] line(Path file, String[] more, String... flags) {
        return Stream.of(new String[] {"file:inspect", file.toString()}, flags, more)
                .flatMap(Stream::of)
                .toArray(String[]::new);
    }

    private static Map<String, Object> inspect(Path file, String... more) {
        return PlainJson.readOptions(
                run(FileInspectTest::noBean, line(file, more, "--json", "--dialect", "postgresql")));
    }

    private record Shop(TestDatabase database, Invocation.Beans beans) {}

    private static void inShop(TestDatabase.Choice choice, ThrowingConsumer<Shop> work) throws IOException {
        try (TestDatabase database = choice.create()) {
            new ApplicationContextRunner()
                    .withConfiguration(AutoConfigurations.of(
                            DataflowAutoConfiguration.class, DataflowPipelineAutoConfiguration.class))
                    .withBean(DataSource.class, () -> database, bean -> bean.setDestroyMethodName(""))
                    .withPropertyValues("dataflow.types.built-in=import")
                    .run(context -> work.accept(new Shop(database, context::getBean)));
        }
    }

    @SuppressWarnings("unchecked")
    private static List<Map<String, Object>> columns(Map<String, Object> report) {
        return (List<Map<String, Object>>) report.get("columns");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
1 -2147483648                     | INTEGER                     |
1 2147483648                      | BIGINT                      |
1 007                             | VARCHAR(3)                  |
+4930123 1                        | VARCHAR(8)                  |
12345678901234567890              | VARCHAR(20)                 |
1E5 2E3                           | VARCHAR(3)                  |
            5E-02 1.2345E+03                  | DECIMAL(6, 2)               |
            1’234.50 5                        | DECIMAL(6, 2)               |
5€ 6€                             | VARCHAR(2)                  |
1.50 120 0.125                    | DECIMAL(6, 3)               |
1.234,50 1.000                    | DECIMAL(6, 2)               |
1.234 2.500                       | VARCHAR(5)                  |
1,234 2,500                       | VARCHAR(5)                  |
1.234 2.500                       | INTEGER                     | locale=de-DE
1.5 2,5                           | VARCHAR(3)                  |
192.168.100.200                   | VARCHAR(15)                 |
01/02/2024 03/04/2024             | VARCHAR(10)                 |
01/02/2024 13/04/2024             | DATE                        |
01/02/2024 03/04/2024             | DATE                        | read.locale=en-GB
13/02/24                          | VARCHAR(8)                  |
20240131                          | INTEGER                     |
20240131                          | DATE                        | dateFormat=yyyyMMdd
2024-01-31 2024-02-30             | VARCHAR(10)                 |
2024-01-31 2024-01-31T10:00       | TIMESTAMP(6)                |
2024-01-31T10:00Z                 | TIMESTAMP(6) WITH TIME ZONE |
2024-01-31T10:00Z 2024-01-31T10:00| VARCHAR(17)                 |
10:00:00.123456789                | VARCHAR(18)                 |
true FALSE                        | BOOLEAN                     |
Y N                               | VARCHAR(1)                  |
""")
    void aColumnGetsTheNarrowestTypeThatLosesNothing(String values, String type, String option) throws IOException {
        Path file = file(
                "in.tsv",
                Stream.of(values.split(" ", -1))
                        .map("a\t%s\n"::formatted)
                        .collect(Collectors.joining("", "k\tv\n", "")));

        assertThat(columns(inspect(file, "-o", "headerLine=1", "-o", option == null ? "trim=true" : option))
                        .get(1))
                .containsEntry("sqlType", type);
    }

    @Test
    void theLastRowCountsAndBadLinesAreNamed() throws IOException {
        Path file = file(
                "in.csv",
                "id,zip,day\n" + "1,10115,01/02/2024\n".repeat(3_000) + "1,2,3,4\n".repeat(200)
                        + ",01067,01/02/2024\n");

        Map<String, Object> report = inspect(file);

        assertThat(report.toString())
                .contains(
                        "format=csv, charset=UTF-8, delimiter=,, rows=3001, rejected=200",
                        "line=3002",
                        "Kept as text: Column 'day'",
                        "'01067' after values of the type Integer");
        assertThat(columns(report))
                .map(column -> column.get("type") + " " + column.get("nullable"))
                .containsExactly("Integer true", "String false", "String false");
    }

    @Test
    void whatCannotBeInspectedSaysWhy() throws IOException {
        assertThat(inspect(file("empty.csv", "")).toString()).contains("has no columns");
        assertThat(inspect(file("a.csv", "a\n1\n"), "-o", "delimter=;").toString())
                .contains("Did you mean 'delimiter'?");
        Map<String, Object> wide = inspect(
                file(
                        "wide.csv",
                        IntStream.range(0, 255).mapToObj(i -> "c" + i).collect(Collectors.joining(",", "", "\n"))),
                "-o",
                "headerLine=1");
        assertThat(wide).containsEntry("record", null);
        assertThat(wide.get("notices").toString()).contains("Read the file as rows");
    }

    @Test
    void theManualShowsWhatIsPrinted() throws IOException {
        String page = Files.readString(Path.of("../docs/inspect.md"));
        List<String> blocks = Pattern.compile("(?s)```text\n(.*?)```")
                .matcher(page)
                .results()
                .map(found -> found.group(1))
                .toList();
        Path file = file("preise.csv", blocks.get(0));

        assertThat(run(FileInspectTest::noBean, "file:inspect", file.toString(), "--dialect", "postgresql")
                        .replace(folder + "/", ""))
                .isEqualToNormalizingNewlines(blocks.get(1));
    }

    @ParameterizedTest
    @AllDatabases
    void whatIsPrintedLoadsTheFileUnchanged(TestDatabase.Choice choice) throws Exception {
        inShop(choice, shop -> {
            load(shop, file("select.csv", AWKWARD), "-o", "headerLine=1");
            load(shop, file("2024 string.jsonl", """
{"id":1,"tags":["a|b",2],"at":{"x":1},"price":1.50,"new\\nline":"007","ok":true}
{"id":2,"price":12,"mixed":5,"new\\nline":"","ok":false}
{"id":3,"price":null,"mixed":"x","ok":true}
"""));
            load(
                    shop,
                    file(
                            "wide.csv",
                            IntStream.range(0, 100).mapToObj(i -> "c" + i).collect(Collectors.joining(",", "", "\n"))
                                    + String.join(",", Collections.nCopies(100, "x".repeat(200))) + "\n"),
                    "-o",
                    "headerLine=1");
        });
    }

    @Test
    void realFilesLoadUnchanged() throws Exception {
        Path real = SharedData.path("real");
        inShop(TestDatabase.Kind.POSTGRES, shop -> {
            for (Object each : (List<?>) PlainJson.read(Files.readString(real.resolve("expected.json")))) {
                Map<?, ?> sample = (Map<?, ?>) each;
                Object encoding = sample.get("encoding");
                load(
                        shop,
                        real.resolve(sample.get("file").toString()),
                        "-o",
                        "encoding=" + (encoding == null ? "UTF-8" : encoding),
                        "-o",
                        "headerLine=" + sample.get("header_line"));
            }
        });
    }

    /** Loads the file into the printed table twice, by the printed command and through the printed record, and reads it back each time. */
    private void load(Shop shop, Path file, String... options) throws Exception {
        Map<String, Object> report = PlainJson.readOptions(run(shop.beans, line(file, options, "--json")));
        assertThat(report).doesNotContainKey("error");
        Map<?, ?> importing = (Map<?, ?>) report.get("importOptions");
        String table = importing.get("table").toString();
        String create = report.get("createTable").toString();
        ReadOptions read = ReadOptions.defaults();
        if (importing.get("read") instanceof Map<?, ?> given) {
            read = read.withHeaderLine(Integer.parseInt(given.get("headerLine").toString()));
            read = given.containsKey("encoding")
                    ? read.withEncoding(given.get("encoding").toString())
                    : read;
        }
        Class<?> type = compiled(report.get("record").toString());
        List<?> records = Runs.read(Formats.read(file, type, read)).items();
        assertThat(records).as("%s as records", file).isNotEmpty().hasSize(((Number) report.get("rows")).intValue());

        shop.database.execute(create);
        assertThat(PlainJson.readOptions(run(shop.beans, "execute", "import", PlainJson.write(importing), "--json")))
                .as(create)
                .containsEntry("written", report.get("rows"));
        assertThat(stored(shop, table, type)).as(create).isEqualTo(comparable(records));

        shop.database.execute("DELETE FROM " + create.substring("CREATE TABLE ".length(), create.indexOf(" (")));
        DataflowBuilder.from(records).writer(Jdbc.insert(shop.database, table)).run();
        assertThat(stored(shop, table, type)).as(create).isEqualTo(comparable(records));
    }

    private static List<String> stored(Shop shop, String table, Class<?> type) {
        return comparable(Runs.read(Jdbc.read(shop.database, table, type)).items());
    }

    /** A table has no order, one scale for a column, and no offsets. */
    private static List<String> comparable(List<?> records) {
        ToRow toRow = new ToRow();
        return records.stream()
                .map(record -> toRow.apply(record).toMap().values().stream()
                        .map(value -> value instanceof BigDecimal number
                                ? number.stripTrailingZeros()
                                : value instanceof OffsetDateTime time ? time.toInstant() : value)
                        .toList()
                        .toString())
                .sorted()
                .toList();
    }

    private Class<?> compiled(String record) throws Exception {
        Path classes = Files.createTempDirectory(folder, "record");
        Path source = Files.writeString(classes.resolve("Printed.java"), record);
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(null, null, null, "-proc:none", "-encoding", "UTF-8", source.toString()))
                .as(record)
                .isZero();
        String name = record.substring(record.indexOf("record ") + "record ".length(), record.indexOf('('));
        return new URLClassLoader(
                        new URL[] {classes.toUri().toURL()}, getClass().getClassLoader())
                .loadClass(name);
    }
}
