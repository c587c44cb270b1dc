package dev.dataflow.pipeline.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.InputFormat;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.dataflow.Row;
import dev.dataflow.Step;
import dev.dataflow.file.ReadOptions;
import dev.dataflow.file.WriteOptions;
import dev.dataflow.handler.HandlerType;
import dev.dataflow.rabbit.autoconfigure.DataflowRabbitAutoConfiguration;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.amqp.rabbit.connection.CachingConnectionFactory;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.core.io.ClassPathResource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Keeps the JSON Schema and the manual true to the parser. */
class SchemaTest {
    /** Between them these take every branch that asks for a key. */
    private static final List<String> PIPELINES = List.of(
            """
            watermark: {start: 0, next: "{{ b.id }}"}
            handlers:
              a: {type: http, http: {url: "http://localhost", pagination: {type: cursor, param: c, path: c}, auth: {type: bearer, token: t}}}
              b: {type: sql, sql: {query: SELECT 1, tables: {t: {path: t.csv}}}}
              c: {type: http, http: {url: "http://localhost", method: post, parallel_run: 4, auth: {type: basic, username: u, password: p}}}
              d: {type: http, http: {url: "http://localhost", auth: {type: oauth2, token_url: "http://localhost", client_id: i, client_secret: s}}}
              e: {type: filter, filter: {expression: true}}
              f: {type: map, map: {fields: {x: 1}}}
              renamed: {type: rename, rename: {columns: {b: a}}}
              k: {type: group, group: {by: x}}
              l: {type: lookup, lookup: {table: t, from: a, by: a, columns: {b: b}, unknown: null}}
              g: {type: bean, bean: {name: step}}
              h: {type: file, file: {path: out.csv}}
              i: {type: jdbc, jdbc: {table: t, lookups: {a: {from: a, by: a}}, children: {c: {table: c, lookups: {a: {from: a, by: a}}}}}}
              j: {type: rabbit, rabbit: {exchange: e, routing_key: k}}
            """,
            """
            handlers:
              a: {type: file, file: {path: in.csv}}
              b:
                type: jdbc
                jdbc:
                  {table: t, key: k, missing: delete, hold_if: {moves: {a: {factor: 2}}, sql: {a: {query: q}}, matches: {a: {expression: true}}}}
            """,
            "handlers: {a: {type: file, file: {path: in.csv}}}",
            "handlers: {a: {type: jdbc, jdbc: {table: t}}}",
            "handlers: {a: {type: rabbit, rabbit: {queue: q}}}");

    private static final JsonNode SCHEMA = read();

    private final Bench bench = new Bench();

    private final AnnotationConfigApplicationContext rabbit = new AnnotationConfigApplicationContext(
            DataflowRabbitAutoConfiguration.class, CachingConnectionFactory.class);

    @BeforeEach
    void addRabbit() {
        bench.types.add(rabbit.getBean(HandlerType.class));
    }

    @AfterEach
    void close() {
        rabbit.close();
    }

    private static JsonNode read() {
        try (InputStream stream =
                new ClassPathResource("dev/dataflow/pipeline/pipeline.schema.json").getInputStream()) {
            return new JsonMapper().readTree(stream);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static List<?> violations(String yaml) {
        return SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
                .getSchema(SCHEMA)
                .validate(yaml, InputFormat.YAML);
    }

    @Test
    void bothKnowTheSameKeys() {
        bench.beans.registerSingleton("step", (Step<Row, Row>) row -> row);
        Set<String> parsed = new TreeSet<>();
        for (String yaml : PIPELINES) {
            assertThat(violations(yaml)).isEmpty();
            bench.compiler().compile(new PipelineFile("p.yaml", yaml), root -> addAsked(root, "", parsed));
        }
        Set<String> described = new TreeSet<>();
        addDescribed(SCHEMA, "", described);

        assertThat(parsed).containsExactlyInAnyOrderElementsOf(described);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /properties/engine/properties/missed | engine: {missed: x}
            /properties/engine/properties/log/properties/level | engine: {log: {level: x}}
            /$defs/http/properties/method | handlers: {a: {type: http, http: {method: x}}}
            /$defs/http/properties/auth/properties/type | handlers: {a: {type: http, http: {auth: {type: x}}}}
            /$defs/http/properties/pagination/properties/type | handlers: {a: {type: http, http: {pagination: {type: x}}}}
            /$defs/jdbc/properties/mode | handlers: {a: {type: given}, b: {type: jdbc, jdbc: {table: t, mode: x}}}
            """)
    void bothKnowTheSameChoices(String place, String yaml) {
        List<String> offered = found("is not one of \\[(.*)]", String.join("\n", bench.problems(yaml)));

        assertThat(SCHEMA.at(place + "/anyOf/0/enum").values())
                .map(choice -> choice.asString().toLowerCase(Locale.ROOT))
                .containsExactlyInAnyOrder(offered.get(0).split(", ", -1));
    }

    @ParameterizedTest
    @ValueSource(classes = {ReadOptions.class, WriteOptions.class})
    void theFileHandlerTakesEveryOptionOfTheBuiltInTypes(Class<?> options) {
        Set<String> paths = new TreeSet<>();
        addDescribed(SCHEMA, "", paths);

        assertThat(List.of(options.getRecordComponents()))
                .map(option -> "/handlers/*/file/"
                        + option.getName().replaceAll("(?=[A-Z])", "_").toLowerCase(Locale.ROOT))
                .isSubsetOf(paths);
    }

    @Test
    void theManualNamesEveryKeyAndNoOther() throws IOException {
        String pipelines = Files.readString(Path.of("../docs/pipelines.md"));
        String queues = Files.readString(Path.of("../docs/rabbitmq.md"));
        String reference = pipelines.substring(pipelines.indexOf("## engine"))
                + queues.substring(queues.indexOf("# In a pipeline"));
        Set<String> paths = new TreeSet<>();
        addDescribed(SCHEMA, "", paths);
        Set<String> keys = new TreeSet<>();
        paths.forEach(path -> keys.add(path.substring(path.lastIndexOf('/') + 1)));

        assertThat(found("[`. {\n]([a-z_]+)(?=[`:])", pipelines + reference)).containsAll(keys);

        SCHEMA.findValues("enum").forEach(choices -> choices.forEach(choice -> keys.add(choice.asString())));
        assertThat(found("`(?:log\\.)?([a-z_]+)`", reference))
                .filteredOn(word -> !keys.contains(word))
                .containsOnly("result", "results", "input", "execute");
    }

    private static List<String> found(String pattern, String text) {
        return Pattern.compile(pattern)
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .toList();
    }

    private static void addAsked(YamlSetting setting, String path, Set<String> keys) {
        boolean usersOwn = path.matches(
                ".*/(handlers|tables|fields|rename/columns|lookup/columns|lookups|children|moves|hold_if/sql|matches)");
        setting.asked().forEach((key, member) -> {
            if (!usersOwn) {
                keys.add(path + "/" + key);
            }
            addAsked(member, path + "/" + (usersOwn ? "*" : key), keys);
        });
    }

    private static void addDescribed(JsonNode node, String path, Set<String> keys) {
        JsonNode schema =
                node.has("$ref") ? SCHEMA.at(node.get("$ref").asString().substring(1)) : node;
        schema.path("properties").properties().forEach(member -> {
            keys.add(path + "/" + member.getKey());
            addDescribed(member.getValue(), path + "/" + member.getKey(), keys);
        });
        // The children of children are described by the same definition again.
        if (schema.path("additionalProperties").isObject() && !path.endsWith("children/*/children")) {
            addDescribed(schema.get("additionalProperties"), path + "/*", keys);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "engine: {interval: 1h}",
                "handlers: {}",
                "handlers: {a: {type: http}}",
                "handlers: {slot: {type: file, file: {path: a.csv}}}",
                "handlers: {a: {type: file, file: {path: a.csv}, more: 1}}",
                "handlers: {a: {type: file, file: {path: a.csv, trim: maybe}}}",
                "handlers: {a: {type: given}, b: {type: rabbit, rabbit: {exchange: e}}}",
                "handlers: {a: {type: jdbc, jdbc: {table: t, query: q}}}",
                "handlers: {a: {type: http, http: {url: 'http://localhost', retrys: 1}}}",
                "handlers: {a: {type: http, http: {url: 'http://localhost', retries: -1}}}",
                "handlers: {a: {type: http, http: {url: 'http://localhost', timeout: 15}}}",
                "handlers: {a: {type: http, http: {url: 'http://localhost', method: FETCH}}}"
            })
    void bothRefuseTheSameMistakes(String yaml) {
        assertThat(violations(yaml)).isNotEmpty();
        assertThat(bench.problems(yaml)).isNotEmpty();
    }
}
