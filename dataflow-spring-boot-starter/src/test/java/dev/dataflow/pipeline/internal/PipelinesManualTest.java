package dev.dataflow.pipeline.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.dataflow.DataflowType;
import dev.dataflow.JobContext;
import dev.dataflow.Step;
import dev.dataflow.Writer;
import dev.dataflow.Writers;
import dev.dataflow.handler.Handler;
import dev.dataflow.handler.HandlerType;
import dev.dataflow.handler.Setting;
import dev.dataflow.handler.Template;
import dev.dataflow.job.OptionInfo;
import dev.dataflow.job.internal.DataflowTypes;
import dev.dataflow.job.internal.PlainJson;
import dev.dataflow.job.internal.RegisteredType;
import dev.dataflow.pipeline.autoconfigure.DataflowPipelineAutoConfiguration;
import dev.dataflow.runtime.ScheduleDeclaration;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Bean;

/** The examples of the manual's page, in an application. */
class PipelinesManualTest {
    @TempDir
    Path folder;

    record Shout(List<String> heard) implements HandlerType {
        @Override
        public String name() {
            return "shout";
        }

        @Override
        public Handler configure(Setting settings, boolean first) {
            Template text = settings.get("text").template();
            Writer<String> writer = heard::add;
            return new Handler.Sink((name, job) -> Writers.converting(name, text::text, writer));
        }
    }

    record Product(String sku, BigDecimal net) {}

    record Price(BigDecimal gross) {}

    static class OwnCode {
        @Bean
        Shout shout() {
            return new Shout(new ArrayList<>());
        }

        @Bean
        Step<Product, Price> pricing() {
            return product -> new Price(product.net().multiply(BigDecimal.TEN));
        }
    }

    private ApplicationContextRunner application(Object locations) {
        return new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(DataflowPipelineAutoConfiguration.class))
                .withUserConfiguration(OwnCode.class)
                .withPropertyValues("dataflow.pipelines.locations=" + locations, "TOKEN=secret");
    }

    private static List<String> examples() throws IOException {
        return Pattern.compile("(?s)```yaml\\R(.*?)```")
                .matcher(Files.readString(Path.of("../docs/pipelines.md")))
                .results()
                .map(block -> block.group(1))
                .toList();
    }

    @Test
    void everyExamplePassesTheParserAndTheSchema() throws IOException {
        List<String> examples = examples();
        for (int i = 0; i < examples.size(); i++) {
            assertThat(SchemaTest.violations(examples.get(i))).isEmpty();
            Files.writeString(folder.resolve(i + ".yml"), examples.get(i));
        }

        application(folder).run(context -> {
            assertThat(context.getBeansOfType(DataflowType.class)).hasSize(examples.size());
            assertThat(context.getBeanProvider(ScheduleDeclaration.Source.class).stream()
                            .flatMap(source -> source.declarations().stream()))
                    .hasSize(3);
        });
    }

    @Test
    void anApplicationAddsStepsAndHandlerTypes() throws IOException {
        Path products = Files.writeString(folder.resolve("products.csv"), "sku,net\nA-1,1.5\n");
        String example = examples().get(examples().size() - 1);
        Files.writeString(folder.resolve("prices.yaml"), example.replace("products.csv", "'" + products + "'"));

        application(folder).run(context -> {
            DataflowTypes.of(List.of(context.getBean(PipelineType.class)))
                    .get("prices")
                    .with("")
                    .build(JobContext.standalone())
                    .run();
            assertThat(context.getBean(Shout.class).heard()).containsExactly("A-1 costs 15.0");
        });
    }

    @Test
    void optionsAreDescribedCheckedAndFilledIn() throws IOException {
        Path from = Files.writeString(folder.resolve("products.csv"), "sku,quantity\nA,1\nB,0\n");
        Path to = folder.resolve("out.csv");

        application("../dataflow-examples/pipelines/in-stock.yaml").run(context -> {
            RegisteredType type = DataflowTypes.of(List.of(context.getBean(PipelineType.class)))
                    .get("in-stock");
            assertThat(type.options())
                    .extracting(OptionInfo::name, OptionInfo::defaultValue)
                    .containsExactly(tuple("to", "in-stock.csv"), tuple("from", null));
            assertThatThrownBy(() -> type.canonical("{}")).hasMessageContaining("'from'");
            type.with(PlainJson.write(Map.of("from", from, "to", to)))
                    .build(JobContext.standalone())
                    .run();
        });

        assertThat(Files.readAllLines(to)).containsExactly("sku,quantity", "A,1");
    }

    @Test
    void brokenOrMissingPipelinesStopTheStart() throws IOException {
        Files.writeString(folder.resolve("one.yaml"), "handlers: {a: {type: file}}");
        Files.writeString(folder.resolve("two.yaml"), "handler: {}");

        application(folder + "," + folder.resolve("nowhere") + ",classpath:elsewhere")
                .run(context -> assertThat(context)
                        .getFailure()
                        .rootCause()
                        .hasMessageContainingAll(
                                "one.yaml:1:",
                                "two.yaml:1:1",
                                "nowhere: There is no such",
                                "elsewhere: There is no such"));
    }
}
