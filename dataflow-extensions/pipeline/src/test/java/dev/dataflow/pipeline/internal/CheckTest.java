package dev.dataflow.pipeline.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.Row;
import dev.dataflow.runtime.ScheduleDeclaration;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CheckTest {
    private static final String SOURCE = "handlers:\n  a: {type: given}\n";

    private final Bench bench = new Bench();

    @Test
    void reportsEveryProblemAtOnceWithItsPlace() {
        List<String> problems = bench.problems("""
                engine:
                  interval: often
                  zone: Mars/Olympus
                handlers:
                  tickets:
                    type: http
                    http:
                      url: http://localhost/{{ save.id }}
                      timeout: 15 parsecs
                      retrys: 3
                  only-new:
                    type: filter
                    filter:
                      expression: '{{ tickets.a }} == 1 && {{ tikets.b }} > 2'
                  broken:
                    type: filter
                    filter: {expression: '{{ tickets.a }} =='}
                  save:
                    type: htp
                """);

        List<String> expected = List.of(
                "p.yaml:2:13: interval: The frequency 'often'",
                "p.yaml:3:9: zone: 'Mars/Olympus' is no time zone",
                "p.yaml:8:29: 'save' has not run yet",
                "p.yaml:9:16: timeout: '15 parsecs' is not a duration",
                "p.yaml:10:7: Unknown key 'retrys'. Did you mean 'retries'?",
                "p.yaml:14:44: There is no handler 'tikets'. Did you mean 'tickets'?",
                "p.yaml:17:26: expression: An operator",
                "p.yaml:19:11: There is no handler type 'htp'. Did you mean 'http'?");
        assertThat(problems)
                .zipSatisfy(expected, (problem, start) -> assertThat(problem).startsWith(start));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            a: {type: keep}                                                        | 'a' is already given on line 2
            slot: {type: keep}                                                     | belongs to the job
            b: {type: http}                                                        | 'url' is missing
            b: {type: http, http: [1]}                                             | needs keys under it
            b: {type: http, http: {url: {{ a.x }}}}                                | Put it in quotes
            b: {type: http, http: {url: 'http://{{ a.x }}/'}}                      | host
            b: {type: http, http: {url: 'http://localhost{{ a.x }}'}}              | host
            b: {type: http, http: {url: 'http://localhost/{{ a.x'}}                | never closed
            b: {type: http, http: {url: 'http://localhost/${UNSET}'}}              | ${UNSET} is not set
            b: {type: http, http: {url: 'http://localhost/{{ watermark }}'}}       | keeps no watermark
            b: {type: http, http: {url: 'http://localhost', body: '{"a": }'}}      | must be JSON
            b: {type: http, http: {url: 'http://localhost', body: '[1{{ a.x }}]'}} | must be JSON
            b: {type: http, http: {url: 'http://localhost', body: 'x={{ a.x }}'}}  | Content-Type
            b: {type: http, http: {url: 'http://localhost', parallel_run: 0}}      | 1 or more
            b: {type: http, http: {url: 'http://localhost', auth: {type: bearer}}} | 'token' is missing
            b: {type: filter, filter: {expression: !x 1}}                            | Put it in quotes
            b: {type: file, file: {path: out.txt}}                                 | names no known format
            b: {type: file, file: {path: '{{ a.x }}.csv'}}                         | the same for every item
            b: {type: file, file: {path: out.csv, delimiter: ab}}                  | delimiter
            b: {type: jdbc, jdbc: {query: "SELECT '{{ a.x }}'"}}                   | Remove the quotes
            b: {type: jdbc, jdbc: {table: t, update: x}}                           | means nothing in the mode insert
            b: {type: jdbc, jdbc: {table: t, connection: other}}                   | no DataSource bean
            b: {type: jdbc, jdbc: {query: DELETE FROM t RETURNING id}}             | only reads
            b: {type: jdbc, jdbc: {tabel: t}}                                      | either 'table' or 'query'
            b: {type: bean, bean: {name: nothing}}                                 | no Step or Writer bean
            """)
    void oneMistakeIsOneProblem(String handler, String message) {
        assertThat(bench.problems(SOURCE + "  " + handler))
                .singleElement()
                .asString()
                .startsWith("p.yaml:3:")
                .contains(message);
    }

    @Test
    void handlersMustStandInAnOrderThatCanRun() {
        String filter = "  f: {type: filter, filter: {expression: 'true'}}\n";
        assertThat(bench.problems("handlers:\n" + filter))
                .singleElement()
                .asString()
                .contains("cannot come first");
        assertThat(bench.problems(SOURCE + "  k: {type: keep}\n" + filter))
                .singleElement()
                .asString()
                .contains("Move it above 'k'");
        assertThat(bench.problems(SOURCE + filter + "  s: {type: sql, sql: {query: SELECT 1}}"))
                .singleElement()
                .asString()
                .contains("Move it above 'f'");
        assertThat(bench.problems(SOURCE + filter + "  m: {type: map, map: {fields: {x: '{{ f.x }}'}}}"))
                .singleElement()
                .asString()
                .contains("'f' has no results");
    }

    @Test
    void explainsFilesThatAreNoUsableYaml() {
        StringBuilder bomb = new StringBuilder("a0: &a0 [x, x, x]\n");
        IntStream.range(1, 16)
                .forEach(i -> bomb.append("a%1$d: &a%1$d [*a%2$d, *a%2$d, *a%2$d]\n".formatted(i, i - 1)));
        Map.of(
                        "",
                        "is empty",
                        "handlers:\n\ta: 1",
                        "p.yaml:2:1: YAML is indented with spaces",
                        "handlers: &h {a: *h}",
                        "aliases repeat without end",
                        bomb.toString(),
                        "aliases repeat without end",
                        "[".repeat(10_000),
                        "Nesting Depth",
                        SOURCE + "---\n" + SOURCE,
                        "p.yaml:4:1: A second document",
                        SOURCE + "label: \0",
                        "p.yaml:3:8: YAML cannot hold the character U+0000",
                        "#".repeat(2 << 20),
                        "larger than 1 MB")
                .forEach((yaml, message) -> assertThat(bench.problems(yaml))
                        .singleElement()
                        .asString()
                        .contains(message));
        assertThat(bench.problems("label: café".getBytes(StandardCharsets.ISO_8859_1)))
                .singleElement()
                .asString()
                .contains("not UTF-8");
    }

    @Test
    void namesANoBreakSpaceAsTheCause() {
        assertThat(bench.problems(SOURCE.replace("  a", "\u00a0 a")))
                .anyMatch(problem -> problem.startsWith("p.yaml:2:1: This is a no-break space"));
    }

    @Test
    void takesByteOrderMarksAndWindowsLineEnds() {
        String yaml = "\uFEFF" + SOURCE.replace("\n", "\r\n");
        assertThat(bench.problems(yaml)).isEmpty();
        assertThat(bench.problems(yaml.getBytes(StandardCharsets.UTF_16LE))).isEmpty();
    }

    @Test
    void takesScalarsAsWrittenAndMergesAnchors() {
        bench.given(Map.of()).run(SOURCE + """
                  b: {type: map, map: {fields: &common {time: 03:00, country: no, agent: 007}}}
                  c: {type: map, map: {fields: {<<: *common, price: 1.10, text: "1", flag: true, cost: "$${x}"}}}
                  d: {type: keep}
                """);

        assertThat(((Row) bench.kept.get(0)).toMap())
                .isEqualTo(Map.of(
                        "time",
                        "03:00",
                        "country",
                        "no",
                        "agent",
                        "007",
                        "price",
                        new BigDecimal("1.10"),
                        "text",
                        "1",
                        "flag",
                        true,
                        "cost",
                        "${x}"));
    }

    @Test
    void noProblemShowsAProperty() {
        List<String> problems = bench.with("KEY", "hunter2-secret").problems("""
                engine: {interval: "${KEY}"}
                handlers:
                  a: {type: http, http: {url: "${KEY}", timeout: "${KEY}", method: "${KEY}", body: "[${KEY}]"}}
                """);

        assertThat(problems).hasSize(5).noneMatch(problem -> problem.contains("hunter2"));
    }

    @Test
    void theEngineIsTheSchedule() {
        ScheduleDeclaration daily = schedule("{run_at: 03:00, zone: Europe/Zurich, disable_run_on_start: true}")
                .orElseThrow();
        assertThat(daily.start()).isEqualTo(ScheduleDeclaration.Start.LATER);
        assertThat(daily.request().frequency()).isEqualTo("1d");
        assertThat(daily.request().firstRun()).endsWith("T03:00");
        assertThat(daily.request().zone()).isEqualTo(ZoneId.of("Europe/Zurich"));
        assertThat(schedule("{cron: 0 6 * * MON}").orElseThrow().start())
                .isEqualTo(ScheduleDeclaration.Start.WITH_EACH_WORKER);
        assertThat(schedule("{log: {level: warn}}")).isEmpty();
        assertThat(bench.problems("engine: {interval: 1h}\noptions: {from: }\n" + SOURCE))
                .singleElement()
                .asString()
                .contains("'from' needs a default");
    }

    private Optional<ScheduleDeclaration> schedule(String engine) {
        return bench.compiler().compile(new PipelineFile("p.yaml", "engine: " + engine + "\n" + SOURCE)).schedule;
    }
}
