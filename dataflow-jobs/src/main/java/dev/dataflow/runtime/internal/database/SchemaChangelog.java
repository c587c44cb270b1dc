package dev.dataflow.runtime.internal.database;

import dev.dataflow.DataflowException;
import dev.dataflow.runtime.SchemaPart;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.core.io.ClassPathResource;
import org.springframework.util.PropertyPlaceholderHelper;

/** The Liquibase changelog for one version of one part of the job store's schema, on one database. */
record SchemaChangelog(SchemaPart part, int version, StoreDialect dialect, TableNames names) {
    private static final Pattern DBMS = Pattern.compile("dbms:(\\S+)");

    SchemaChangelog {
        if (names.schema() != null && !dialect.hasSchemas()) {
            throw new DataflowException(
                    "SQLite has no schemas. Give a table prefix and no schema (in Spring Boot, remove dataflow.schema.name).");
        }
    }

    String resource() {
        return part.changelogs().get(version - 1);
    }

    Map<String, String> parameters() {
        Map<String, String> parameters = new HashMap<>(dialect.changelogWords());
        parameters.put("tables", names.of(""));
        parameters.put("prefix", names.prefix());
        return parameters;
    }

    /** The statements that record this version as applied. */
    List<String> stamp() {
        return List.of(
                fill("CREATE TABLE IF NOT EXISTS ${tables}version (\n    part VARCHAR(50) NOT NULL,\n"
                        + "    version INTEGER NOT NULL,\n    PRIMARY KEY (part, version)\n)${tableOptions}"),
                fill("INSERT INTO ${tables}version (part, version) VALUES ('" + part.name() + "', " + version + ")"));
    }

    /** What Liquibase would run, without its own tables and locks, and then the stamp. */
    String script() {
        StringBuilder script = new StringBuilder("-- Dataflow: " + part.name() + ", version " + version + "\n\n");
        boolean applies = false;
        for (String line : source().lines().toList()) {
            if (line.startsWith("--changeset")) {
                Matcher only = DBMS.matcher(line);
                applies = !only.find() || List.of(only.group(1).split(",")).contains(dialect.name());
            } else if (applies) {
                script.append(fill(line)).append('\n');
            }
        }
        stamp().forEach(statement -> script.append('\n').append(statement).append(";\n"));
        return script.toString();
    }

    private String fill(String template) {
        return new PropertyPlaceholderHelper("${", "}").replacePlaceholders(template, parameters()::get);
    }

    private String source() {
        try {
            return new ClassPathResource(resource(), SchemaChangelog.class.getClassLoader())
                    .getContentAsString(StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
