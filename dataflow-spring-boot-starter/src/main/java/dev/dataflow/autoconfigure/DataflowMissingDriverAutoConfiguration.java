package dev.dataflow.autoconfigure;

import dev.dataflow.DataflowException;
import java.util.Map;
import java.util.Objects;
import javax.sql.DataSource;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.jdbc.DatabaseDriver;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Conditional;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotatedTypeMetadata;
import org.springframework.util.ClassUtils;

/** Where Spring Boot's data source would fail for want of a driver class, fails in its place and names the artifact. */
@AutoConfiguration(beforeName = {BootClassNames.DATA_SOURCE_3, BootClassNames.DATA_SOURCE_4})
@Conditional(DataflowMissingDriverAutoConfiguration.DriverIsMissing.class)
@ConditionalOnMissingBean(
        value = DataSource.class,
        type = {BootClassNames.CONNECTION_DETAILS_3, BootClassNames.CONNECTION_DETAILS_4})
public final class DataflowMissingDriverAutoConfiguration {
    private static final Map<DatabaseDriver, String> ARTIFACTS = Map.of(
            DatabaseDriver.POSTGRESQL, "org.postgresql:postgresql",
            DatabaseDriver.MARIADB, "org.mariadb.jdbc:mariadb-java-client",
            DatabaseDriver.MYSQL, "com.mysql:mysql-connector-j",
            DatabaseDriver.H2, "com.h2database:h2");

    @Bean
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
