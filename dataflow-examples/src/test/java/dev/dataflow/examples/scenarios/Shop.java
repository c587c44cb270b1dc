package dev.dataflow.examples.scenarios;

import dev.dataflow.examples.ExampleApplication;
import dev.dataflow.job.Jobs;
import dev.dataflow.testing.TestDatabase;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;

/** The example application with its scenarios, on a database of its own. */
final class Shop implements AutoCloseable {
    final TestDatabase database;
    final ConfigurableApplicationContext context;
    final Jobs jobs;

    Shop(TestDatabase.Kind kind, String... properties) {
        database = TestDatabase.create(kind);
        List<String> arguments = new ArrayList<>(List.of(
                "--spring.profiles.active=scenarios",
                "--spring.datasource.url=" + database.url(),
                "--spring.main.banner-mode=off",
                "--spring.main.lazy-initialization=true",
                "--spring.main.register-shutdown-hook=false",
                "--logging.threshold.console=off"));
        arguments.addAll(List.of(properties));
        context = SpringApplication.run(ExampleApplication.class, arguments.toArray(String[]::new));
        jobs = context.getBean(Jobs.class);
    }

    @Override
    public void close() throws IOException {
        context.close();
        database.close();
    }
}
