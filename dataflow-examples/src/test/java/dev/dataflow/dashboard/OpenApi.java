package dev.dataflow.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** The document that a site serves, and checks of the site's answers against it. */
final class OpenApi {

    private final Site site;
    private final JsonNode document;

    OpenApi(Site site) {
        this.site = site;
        this.document = site.get("/openapi.json").json(200);
    }

    /** Each as "GET /jobs [its, query, parameters]". */
    List<String> operations() {
        List<String> operations = new ArrayList<>();
        document.get("paths")
                .forEachEntry((path, methods) -> methods.forEachEntry((method, operation) -> {
                    List<String> parameters = operation.path("parameters").values().stream()
                            .filter(parameter ->
                                    resolved(parameter).get("in").asString().equals("query"))
                            .map(parameter -> parameter.get("name").asString())
                            .toList();
                    operations.add(method.toUpperCase(Locale.ROOT) + " " + path + " " + parameters);
                }));
        return operations;
    }

    List<String> jsonQueries() {
        return document.get("paths")
                .propertyStream()
                .filter(path -> path.getValue().at("/get/responses/200/content").has("application/json"))
                .map(Map.Entry::getKey)
                .toList();
    }

    /** Calls the operation, and returns its answer if that has the first status and the shape described. */
    JsonNode check(String method, String path, long id, String body) {
        String address = path.replace("{id}", String.valueOf(id));
        Map.Entry<String, JsonNode> success = document.get("paths")
                .get(path)
                .get(method)
                .get("responses")
                .propertyStream()
                .findFirst()
                .orElseThrow();
        JsonNode answer = (method.equals("get") ? site.get(address) : site.post(address, body))
                .json(Integer.parseInt(success.getKey()));
        check(answer, success.getValue().at("/content/application~1json/schema"), path);
        return answer;
    }

    private void check(JsonNode value, JsonNode reference, String place) {
        JsonNode schema = resolved(reference);
        if (schema.has("type")) {
            String type = value.getNodeType().name().toLowerCase(Locale.ROOT);
            assertThat(schema.get("type").toString())
                    .as(place)
                    .containsAnyOf(type, value.isIntegralNumber() ? "integer" : type);
        }
        if (schema.has("enum")) {
            assertThat(schema.get("enum").values()).as(place).contains(value);
        }
        if (schema.has("items")) {
            value.forEach(element -> check(element, schema.get("items"), place + "[]"));
        }
        if (schema.has("properties") && !value.isNull()) {
            assertThat(value.propertyNames())
                    .as("the members of %s, against openapi.json", place)
                    .containsExactlyInAnyOrderElementsOf(
                            schema.get("properties").propertyNames());
            value.forEachEntry(
                    (name, member) -> check(member, schema.get("properties").get(name), place + "." + name));
        }
    }

    private JsonNode resolved(JsonNode node) {
        return node.has("$ref")
                ? document.requiredAt(node.get("$ref").asString().substring(1))
                : node;
    }
}
