package dev.dataflow.pipeline.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.DataflowType;
import dev.dataflow.handler.Handler;
import dev.dataflow.handler.HandlerType;
import dev.dataflow.handler.Setting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.context.annotation.ImportCandidates;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

class DataflowPipelineAutoConfigurationTest {
    private final ApplicationContextRunner application = new ApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(DataflowPipelineAutoConfiguration.class));

    @Test
    void springBootFindsIt() {
        assertThat(ImportCandidates.load(AutoConfiguration.class, null))
                .contains(DataflowPipelineAutoConfiguration.class.getName());
    }

    @Test
    void eachFileBecomesAType(@TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("copy.yaml"), "handlers: {a: {type: file, file: {path: in.csv}}}");

        application.run(context -> assertThat(context).doesNotHaveBean(DataflowType.class));
        application
                .withPropertyValues("dataflow.pipelines.locations=" + folder)
                .run(context ->
                        assertThat(context.getBean(DataflowType.class).name()).isEqualTo("copy"));
    }

    @Test
    void anApplicationsHandlerTypeReplacesTheBuiltInOne(@TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("copy.yaml"), "handlers: {a: {type: file}}");

        application
                .withBean(OwnFile.class)
                .withPropertyValues("dataflow.pipelines.locations=" + folder)
                .run(context -> assertThat(context).hasSingleBean(DataflowType.class));
    }

    static final class OwnFile implements HandlerType {
        @Override
        public String name() {
            return "file";
        }

        @Override
        public Handler configure(Setting settings, boolean first) {
            return new Handler.Source(job -> () -> null);
        }
    }
}
