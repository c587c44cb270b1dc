package dev.dataflow.runtime;

import java.util.List;

/**
 * Tables that are versioned together. An optional feature brings its own by declaring one as a bean.
 *
 * @param changelogs class path resources in Liquibase's formatted SQL, one for each version, oldest first. They may use
 *     {@code ${tables}} (schema and prefix), {@code ${prefix}}, {@code ${generatedKey}}, {@code ${text}}, {@code
 *     ${tableOptions}} and {@code ${ifNew}}. A new version only adds, so that older code keeps working on it.
 */
public record SchemaPart(String name, List<String> changelogs) {
    public static final SchemaPart JOBS = new SchemaPart(
            "jobs",
            List.of(
                    "dev/dataflow/store/jobs-1.sql",
                    "dev/dataflow/store/jobs-2.sql",
                    "dev/dataflow/store/jobs-3.sql",
                    "dev/dataflow/store/jobs-4.sql"));

    public SchemaPart {
        changelogs = List.copyOf(changelogs);
    }
}
