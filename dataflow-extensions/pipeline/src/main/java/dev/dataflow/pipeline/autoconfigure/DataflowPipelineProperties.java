package dev.dataflow.pipeline.autoconfigure;

import java.util.List;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.core.env.Environment;

/**
 * Pipelines written in YAML.
 *
 * @param locations files, or folders of .yaml and .yml files; classpath:NAME is one on the class path
 */
@ConfigurationProperties(DataflowPipelineProperties.PREFIX)
record DataflowPipelineProperties(@DefaultValue List<String> locations) {
    static final String PREFIX = "dataflow.pipelines";

    /** For use before there are beans. */
    static DataflowPipelineProperties of(Environment environment) {
        return Binder.get(environment).bindOrCreate(PREFIX, DataflowPipelineProperties.class);
    }
}
