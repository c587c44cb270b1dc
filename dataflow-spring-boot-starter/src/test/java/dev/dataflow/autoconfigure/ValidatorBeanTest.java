package dev.dataflow.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.Dataflow;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.DataflowType;
import dev.dataflow.JobContext;
import dev.dataflow.Title;
import dev.dataflow.csv.Csv;
import dev.dataflow.job.JobRequest;
import dev.dataflow.job.Jobs;
import dev.dataflow.testing.TestDatabase;
import jakarta.validation.Constraint;
import jakarta.validation.ConstraintValidator;
import jakarta.validation.ConstraintValidatorContext;
import jakarta.validation.Payload;
import java.io.IOException;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.validation.beanvalidation.LocalValidatorFactoryBean;

class ValidatorBeanTest {

    @TempDir
    Path folder;

    record Catalog(Set<String> groups) {}

    @Retention(RetentionPolicy.RUNTIME)
    @Constraint(validatedBy = KnownValidator.class)
    @interface Known {
        String message() default "is not in the catalog";

        Class<?>[] groups() default {};

        Class<? extends Payload>[] payload() default {};
    }

    record KnownValidator(Catalog catalog) implements ConstraintValidator<Known, String> {
        @Override
        public boolean isValid(String group, ConstraintValidatorContext context) {
            return catalog.groups().contains(group);
        }
    }

    record Line(
            @Title("Art.-Nr.") String sku,
            @Title("Warengruppe") @Known String group) {}

    record Load(@Override String name, Path file, List<Line> lines) implements DataflowType<DataflowType.NoOptions> {
        @Override
        public Dataflow build(NoOptions options, JobContext job) {
            return DataflowBuilder.from(Csv.read(file, Line.class))
                    .writer(lines::add)
                    .build();
        }
    }

    @Test
    void theApplicationsValidatorRejectsAndTheCorrectedFileIsReplayed() throws IOException {
        Load load = new Load(
                "load",
                Files.writeString(folder.resolve("in.csv"), "Art.-Nr.;Warengruppe\nA;Tee\nB;Tea\n"),
                new ArrayList<>());
        Path rejections = folder.resolve("rejections.csv");

        new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(DataflowAutoConfiguration.class))
                .withBean(TestDatabase.class, () -> TestDatabase.create(TestDatabase.Kind.H2))
                .withBean(Catalog.class, () -> new Catalog(Set.of("Tee")))
                .withBean(LocalValidatorFactoryBean.class)
                .withBean(Load.class, () -> load)
                .run(context -> {
                    Jobs jobs = context.getBean(Jobs.class);
                    long id = jobs.execute(JobRequest.of("load", "{}")).id();
                    jobs.exportRejections(id, rejections);
                    String exported = Files.readString(rejections);
                    assertThat(exported)
                            .contains(
                                    "Art.-Nr.,Warengruppe,_reason",
                                    "Column 'Warengruppe': 'Tea' is not in the catalog.");

                    Files.writeString(rejections, exported.replace("B,Tea", "B,Tee"));
                    jobs.replay(id, rejections);
                });

        assertThat(load.lines()).containsExactly(new Line("A", "Tee"), new Line("B", "Tee"));
    }
}
