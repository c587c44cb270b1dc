package dev.dataflow.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.testing.Generated;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;
import org.springframework.util.ClassUtils;
import org.springframework.util.StringUtils;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The page of properties says what the metadata tells an editor. */
class PropertiesPageTest {
    private static final Pattern MAP = Pattern.compile("java\\.util\\.Map<java\\.lang\\.String,(.+)>");
    private static final String HEAD = """
            # Properties

            These are Spring Boot properties: `dataflow.worker.lease` is also `DATAFLOW_WORKER_LEASE` in the environment, and
            `--dataflow.worker.lease=1m` after any command. Write a duration with its unit: `500ms`, `30s`, `15m`, `24h`, `30d`.

            <!-- PropertiesPageTest writes this page from the Javadoc of the properties' records. -->

            | property | default | meaning |
            |---|---|---|
            """;

    private final List<JsonNode> properties = new ArrayList<>();

    PropertiesPageTest() throws IOException {
        for (Resource metadata : new PathMatchingResourcePatternResolver()
                .getResources("classpath*:META-INF/spring-configuration-metadata.json")) {
            JsonMapper.shared()
                    .readTree(metadata.getContentAsByteArray())
                    .path("properties")
                    .valueStream()
                    .filter(property -> property.path("name").asString().startsWith("dataflow."))
                    .forEach(properties::add);
        }
    }

    @Test
    void everyPropertyHasADescription() {
        assertThat(properties)
                .isNotEmpty()
                .filteredOn(
                        property -> property.path("description").asString("").isBlank())
                .isEmpty();
    }

    @Test
    void thePageListsEveryProperty() throws IOException {
        Generated.assertCurrent(
                Path.of("../docs/properties.md"),
                properties.stream().map(PropertiesPageTest::row).sorted().collect(Collectors.joining("", HEAD, "")));
    }

    private static String row(JsonNode property) {
        String name = property.path("name").asString();
        String meaning = StringUtils.capitalize(property.path("description").asString("")) + ".";
        Matcher map = MAP.matcher(property.path("type").asString());
        if (map.matches()) {
            Class<?> value = ClassUtils.resolveClassName(map.group(1), null);
            name += value.isRecord() ? ".NAME.KEY" : ".NAME";
            meaning += value.isRecord() ? " The keys: " + keysOf(value) + "." : "";
        }
        JsonNode given = property.path("defaultValue");
        String byDefault = given.isArray()
                ? given.valueStream().map(JsonNode::asString).collect(Collectors.joining(","))
                : given.asString("");
        return "| `%s` | %s | %s |\n".formatted(name, byDefault.isEmpty() ? "" : "`" + byDefault + "`", meaning);
    }

    private static String keysOf(Class<?> record) {
        return Stream.of(record.getRecordComponents())
                .map(component -> "`" + DataObjectPropertyName.toDashedForm(component.getName()) + "`")
                .collect(Collectors.joining(", "));
    }
}
