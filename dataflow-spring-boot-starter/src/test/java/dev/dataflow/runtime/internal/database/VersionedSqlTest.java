package dev.dataflow.runtime.internal.database;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.runtime.SchemaPart;
import dev.dataflow.shipper.internal.queue.OutboxQueue;
import dev.dataflow.testing.Generated;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Keeps the plain SQL in the jar equal to the changelogs. */
class VersionedSqlTest {
    /** In the order of their release, which gives each its number. Only append. */
    private static final List<String> RELEASED = List.of("jobs_1", "shipper_1", "jobs_2", "jobs_3", "jobs_4");

    @ParameterizedTest
    @ValueSource(strings = {"postgresql", "mariadb", "mysql", "sqlite", "h2"})
    void eachChangelogHasItsScript(String dialect) throws IOException {
        Path folder = Path.of("src/main/resources/dev/dataflow/schema", dialect);
        List<SchemaChangelog> changelogs = new Migrations(List.of(SchemaPart.JOBS, OutboxQueue.SCHEMA))
                .after(Map.of(), StoreDialect.named(dialect), TableNames.DEFAULT);

        assertThat(changelogs).map(VersionedSqlTest::nameOf).containsExactlyInAnyOrderElementsOf(RELEASED);
        for (SchemaChangelog changelog : changelogs) {
            String name = nameOf(changelog);
            Generated.assertCurrent(
                    folder.resolve("V%d__%s.sql".formatted(RELEASED.indexOf(name) + 1, name)), changelog.script());
        }
    }

    private static String nameOf(SchemaChangelog changelog) {
        return changelog.part().name() + "_" + changelog.version();
    }
}
