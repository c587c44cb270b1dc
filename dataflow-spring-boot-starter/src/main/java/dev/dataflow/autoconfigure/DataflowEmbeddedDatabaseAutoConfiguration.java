package dev.dataflow.autoconfigure;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.jdbc.EmbeddedDatabaseConnection;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Conditional;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotatedTypeMetadata;
import org.springframework.util.ClassUtils;

/** Supplies a SQLite file to an application that has no database at all. */
@AutoConfiguration(beforeName = {BootClassNames.DATA_SOURCE_3, BootClassNames.DATA_SOURCE_4})
@Conditional(DataflowEmbeddedDatabaseAutoConfiguration.NoDatabaseIsSet.class)
@ConditionalOnMissingBean(
        value = DataSource.class,
        type = {BootClassNames.CONNECTION_DETAILS_3, BootClassNames.CONNECTION_DETAILS_4})
public final class DataflowEmbeddedDatabaseAutoConfiguration {

    private static final List<String> TEST_FRAMEWORKS =
            List.of("org.springframework.test.", "org.springframework.boot.test.", "org.junit.", "org.testng.");

    @Bean
    EmbeddedDatabase dataflowDataSource(Environment environment, ListableBeanFactory beans) throws IOException {
        String path = environment.getProperty("dataflow.embedded.path");
        if (path == null && isStartedByATest()) {
            return EmbeddedDatabase.temporary();
        }
        // Cron starts in another directory than a shell, so even a relative path is taken from the home directory.
        Path home = Path.of(System.getProperty("user.home"));
        return new EmbeddedDatabase(
                home.resolve(path != null ? path : ".dataflow/" + nameOf(environment, beans) + ".db"),
                switch (environment.getProperty("dataflow.command", "")) {
                    case "run-pending" -> EmbeddedDatabase.IfMissing.FAIL;
                    case "dump-schema" -> EmbeddedDatabase.IfMissing.SEEM_EMPTY;
                    default -> EmbeddedDatabase.IfMissing.CREATE;
                });
    }

    /** By the callers, not the class path: a test library that has strayed into production must cost it no data. */
    private static boolean isStartedByATest() {
        return StackWalker.getInstance()
                .walk(frames -> frames.map(StackWalker.StackFrame::getClassName)
                        .anyMatch(caller -> TEST_FRAMEWORKS.stream().anyMatch(caller::startsWith)));
    }

    private static String nameOf(Environment environment, ListableBeanFactory beans) {
        String name = environment.getProperty("spring.application.name", "");
        if (name.isBlank()) {
            name = Stream.of(beans.getBeanNamesForAnnotation(SpringBootConfiguration.class))
                    .map(beans::getType)
                    .filter(Objects::nonNull)
                    .map(type -> ClassUtils.getUserClass(type).getName())
                    .findFirst()
                    .orElse("application");
        }
        return name.replaceAll("[^\\w.-]", "_");
    }

    /** A user or a driver without a URL is a mistake in the settings, which Spring Boot should go on to report. */
    static final class NoDatabaseIsSet implements Condition {
        @Override
        public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
            return EmbeddedDatabaseConnection.get(context.getClassLoader()) == EmbeddedDatabaseConnection.NONE
                    && Stream.of("url", "username", "driver-class-name", "jndi-name", "hikari.jdbc-url")
                            .noneMatch(key -> context.getEnvironment().containsProperty("spring.datasource." + key));
        }
    }
}
