package dev.dataflow.autoconfigure;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.autoconfigure.AutoConfigurationImportFilter;
import org.springframework.boot.autoconfigure.AutoConfigurationMetadata;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.EnvironmentAware;
import org.springframework.core.env.Environment;
import org.springframework.core.io.ClassPathResource;

/**
 * Turns off Spring Boot 3.5's own run of Liquibase in an application that has no changelog and no {@code
 * spring.liquibase} property. That version takes the library, which Dataflow brings, for a wish to use it, and fails.
 */
final class UnusedLiquibaseFilter implements AutoConfigurationImportFilter, EnvironmentAware {

    private static final String LIQUIBASE_3 =
            "org.springframework.boot.autoconfigure.liquibase.LiquibaseAutoConfiguration";

    private @Nullable Environment environment;

    @Override
    public void setEnvironment(Environment environment) {
        this.environment = environment;
    }

    @Override
    public boolean[] match(@Nullable String[] candidates, AutoConfigurationMetadata metadata) {
        boolean[] kept = new boolean[candidates.length];
        for (int i = 0; i < kept.length; i++) {
            kept[i] = !LIQUIBASE_3.equals(candidates[i]) || isUsed();
        }
        return kept;
    }

    private boolean isUsed() {
        return new ClassPathResource("db/changelog/db.changelog-master.yaml").exists()
                || Binder.get(Objects.requireNonNull(environment))
                        .bind("spring.liquibase", Bindable.mapOf(String.class, Object.class))
                        .isBound();
    }
}
