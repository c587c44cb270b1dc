package dev.dataflow.pipeline.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.Result;
import dev.dataflow.Row;
import dev.dataflow.Writer;
import dev.dataflow.csv.Csv;
import dev.dataflow.handler.Handler;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BeanHandlerTest {
    private static final String YAML = "handlers: {a: {type: %s}, b: {type: bean, bean: {name: out}}}";

    private final CountDownLatch reading = new CountDownLatch(1);
    private final CountDownLatch release = new CountDownLatch(1);
    private final Bench bench = new Bench().given(Map.of("job", "second")).type("slow", new Handler.Source(job -> {
        Iterator<Row> rows = List.of(Row.of(Map.of("job", "first"))).iterator();
        return () -> {
            reading.countDown();
            release.await();
            return rows.hasNext() ? rows.next() : null;
        };
    }));

    @Test
    void aSecondJobIsRefusedAWriterBeanThatTheFirstHasOpen(@TempDir Path folder) throws Exception {
        Path file = folder.resolve("out.csv");
        bench.beans.registerSingleton("out", Csv.write(file));

        besideAnotherJob(() -> assertThatThrownBy(() -> bench.run(YAML.formatted("given")))
                .hasMessageContainingAll("already open in another run", "prototype"));
        assertThat(Files.readAllLines(file)).containsExactly("job", "first");

        bench.run(YAML.formatted("given"));
        assertThat(Files.readAllLines(file)).containsExactly("job", "second");
    }

    @Test
    void twoJobsMayShareALambda() throws Exception {
        List<String> written = new CopyOnWriteArrayList<>();
        bench.beans.registerSingleton("out", (Writer<Object>) item -> written.add(item.toString()));

        besideAnotherJob(() -> bench.run(YAML.formatted("given")));
        assertThat(written).containsExactly("{job=second}", "{job=first}");
    }

    private void besideAnotherJob(Runnable second) throws Exception {
        CompletableFuture<Result> first = CompletableFuture.supplyAsync(bench.build(YAML.formatted("slow"))::run);
        try {
            assertThat(reading.await(30, TimeUnit.SECONDS)).isTrue();
            second.run();
        } finally {
            release.countDown();
        }
        assertThat(first.get(30, TimeUnit.SECONDS).written()).isEqualTo(1);
    }
}
