package dev.dataflow.contracts;

import dev.dataflow.DataflowBuilder;
import dev.dataflow.Reader;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.json.JsonMapper;

/** The item of every connector's contract. */
public record Article(int id, String name) {
    static final List<Article> ALL =
            List.of(new Article(1, "Tea"), new Article(2, "Thé, \"vert\""), new Article(3, "Pot"));

    /** All of them, and a bad one in second place. */
    static final String CSV = """
      id,name
      1,Tea
      many,Bad
      2,"Thé, ""vert\"""
      3,Pot
      """;

    /** As {@link #CSV}, as JSON objects. */
    static final List<String> JSON = List.of(
            "{\"id\": 1, \"name\": \"Tea\"}",
            "{\"id\": \"many\", \"name\": \"Bad\"}",
            "{\"id\": 2, \"name\": \"Thé, \\\"vert\\\"\"}",
            "{\"id\": 3, \"name\": \"Pot\"}");

    static Article ofJson(String json) {
        return JsonMapper.shared().readValue(json, Article.class);
    }

    static List<Article> readFrom(Reader<Article> reader) {
        List<Article> articles = new ArrayList<>();
        DataflowBuilder.from(reader).writer(articles::add).maxRejections(0).run();
        return articles;
    }
}
