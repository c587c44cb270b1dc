package dev.dataflow.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.mock.env.MockEnvironment;
import org.springframework.util.ClassUtils;

class UnusedLiquibaseFilterTest {
    private static final String[] CANDIDATES = {
        "org.springframework.boot.autoconfigure.liquibase.LiquibaseAutoConfiguration",
        "org.springframework.boot.liquibase.autoconfigure.LiquibaseAutoConfiguration",
        null
    };

    @Test
    void onlyTheLiquibaseOfSpringBoot3IsLeftOut() {
        assertThat(match(new MockEnvironment())).containsExactly(false, true, true);
    }

    @Test
    void aPropertyKeepsIt() {
        assertThat(match(new MockEnvironment().withProperty("spring.liquibase.change-log", "classpath:shop.sql")))
                .containsOnly(true);
    }

    @Test
    void aChangelogInTheUsualPlaceKeepsIt(@TempDir Path folder) throws IOException {
        Files.createFile(Files.createDirectories(folder.resolve("db/changelog")).resolve("db.changelog-master.yaml"));
        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {folder.toUri().toURL()})) {
            ClassLoader before = ClassUtils.overrideThreadContextClassLoader(loader);
            try {
                assertThat(match(new MockEnvironment())).containsOnly(true);
            } finally {
                Thread.currentThread().setContextClassLoader(before);
            }
        }
    }

    private static boolean[] match(MockEnvironment environment) {
        UnusedLiquibaseFilter filter = new UnusedLiquibaseFilter();
        filter.setEnvironment(environment);
        return filter.match(CANDIDATES, null);
    }
}
