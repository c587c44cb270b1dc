package dev.dataflow.runtime.internal.worker;

import static dev.dataflow.testing.TestTypes.task;

import dev.dataflow.DataflowType;
import dev.dataflow.testing.AllDatabases;
import dev.dataflow.testing.TestDatabase;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;

/** The contract tests run on every database, each with a new store and a table {@code target} that has no key. */
@ParameterizedClass
@AllDatabases
@Timeout(60)
abstract class OnEachDatabase {
    @Parameter
    TestDatabase.Choice choice;

    TestDatabase database;
    private final List<Node> nodes = new ArrayList<>();

    @BeforeEach
    void createDatabase() {
        database = choice.create();
        database.execute("CREATE TABLE target (n INTEGER)");
    }

    @AfterEach
    void dropDatabase() throws IOException {
        nodes.forEach(Node::close);
        if (database != null) {
            database.close();
        }
    }

    Node node(DataflowType<?>... types) {
        return node(database.url(), types);
    }

    Node node(String url, DataflowType<?>... types) {
        Node node = new Node(url, types);
        nodes.add(node);
        return node;
    }

    /** Its lease outlasts any pause of a busy machine. */
    Node patientNode(DataflowType<?>... types) {
        Node node = new Node(database.url(), Duration.ofMinutes(1), Duration.ofMillis(50), types);
        nodes.add(node);
        return node;
    }

    List<Integer> target() {
        return database.query("SELECT n FROM target ORDER BY n").stream()
                .map(row -> Integer.valueOf(row.get(0)))
                .toList();
    }

    static List<Integer> upTo(int last) {
        return IntStream.rangeClosed(1, last).boxed().toList();
    }

    static <T> CompletableFuture<T> inBackground(Supplier<T> work) {
        return CompletableFuture.supplyAsync(work, task -> new Thread(task).start());
    }
}
