package dev.dataflow.autoconfigure;

import dev.dataflow.DataflowException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.jdbc.DatabaseDriver;
import org.springframework.boot.jdbc.EmbeddedDatabaseConnection;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Conditional;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotatedTypeMetadata;
import org.springframework.util.ClassUtils;

/**
 * Steps in where Spring Boot cannot make a data source: for want of a database, or of its driver. Spring Boot's classes
 * are named twice, as in version 3.5 and as in 4.
 */
@AutoConfiguration(
        beforeName = {
            "org.springframework.boot.autoconfigure.jdbc.DataSourceAutoConfiguration",
            "org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration"
        })
@ConditionalOnMissingBean(
        value = DataSource.class,
        type = {
            "org.springframework.boot.autoconfigure.jdbc.JdbcConnectionDetails",
            "org.springframework.boot.jdbc.autoconfigure.JdbcConnectionDetails"
        })
public final class DataflowDataSourceAutoConfiguration {

    private static final List<String> TEST_FRAMEWORKS =
            List.of("org.springframework.test.", "org.springframework.boot.test.", "org.junit.", "org.testng.");

    private static final Map<DatabaseDriver, String> ARTIFACTS = Map.of(
            DatabaseDriver.POSTGRESQL, "org.postgresql:postgresql",
            DatabaseDriver.MARIADB, "org.mariadb.jdbc:mariadb-java-client",
            DatabaseDriver.MYSQL, "com.mysql:mysql-connector-j",
            DatabaseDriver.H2, "com.h2database:h2");

    /** A SQLite file for an application that has no database at all. */
    @Bean
    @Conditional(NoDatabaseIsSet.class)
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

    /** Where Spring Boot's data source would fail for want of a driver class, fails in its place and names the artifact. */
    @Bean
    @Conditional(DriverIsMissing.class)
    @SuppressWarnings("DoNotCallSuggester")
    DataSource dataSource(Environment environment) {
        throw new DataflowException("The driver for spring.datasource.url is missing. Add the dependency %s."
                .formatted(ARTIFACTS.get(driver(environment))));
    }

    private static DatabaseDriver driver(Environment environment) {
        // Unlike getProperty, the binder lets a placeholder without a value pass, as Spring Boot does.
        String url = Binder.get(environment)
                .bind("spring.datasource.url", String.class)
                .orElseGet(() -> "");
        return url.startsWith("jdbc:") ? DatabaseDriver.fromJdbcUrl(url) : DatabaseDriver.UNKNOWN;
    }

    static final class DriverIsMissing implements Condition {
        @Override
        public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
            Environment environment = context.getEnvironment();
            DatabaseDriver driver = driver(environment);
            return ARTIFACTS.containsKey(driver)
                    && !environment.containsProperty("spring.datasource.driver-class-name")
                    && !environment.containsProperty("spring.datasource.jndi-name")
                    && !ClassUtils.isPresent(
                            Objects.requireNonNull(driver.getDriverClassName()), context.getClassLoader());
        }
    }
}
