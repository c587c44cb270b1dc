package dev.dataflow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.testing.RecordingJournal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

/** The examples of docs/dataflows.md. */
class DataflowsManualTest {

    @Test
    void plainRun() {
        List<Integer> numbers = new ArrayList<>();
        Result result = DataflowBuilder.from(List.of("1", "two", "3"))
                .step(Integer::parseInt)
                .writer(numbers::add)
                .run();

        assertThat(numbers).containsExactly(1, 3);
        assertThat(result.rejections().get(0).position()).isEqualTo(2);
    }

    @Test
    void steps() {
        List<String> lines = List.of("# fruit", "apple,pear");
        Map<String, Integer> stock = Map.of("APPLE", 3, "PEAR", 5);
        List<Integer> quantities = new ArrayList<>();

        DataflowBuilder.from(lines)
                .filter(line -> !line.startsWith("#"))
                .expand(line -> List.of(line.split(",")))
                .step(name -> name.toUpperCase(Locale.ROOT))
                .batchStep(names -> names.stream().map(stock::get).toList())
                .named("look up stock")
                .writer(quantities::add)
                .run();

        assertThat(quantities).containsExactly(3, 5);
    }

    @Test
    void slowSteps() {
        List<String> addresses = List.of("a", "bb");
        List<Integer> places = new ArrayList<>();

        DataflowBuilder.from(addresses)
                .step(this::geocode)
                .scale(16)
                .rateLimit(50, Duration.ofSeconds(1))
                .retry(5, Duration.ofSeconds(1))
                .asyncStep(64, this::findRegion)
                .writer(places::add)
                .run();

        assertThat(places).containsExactly(-1, -2);
    }

    private int geocode(String address) {
        return address.length();
    }

    private CompletableFuture<Integer> findRegion(int place) {
        return CompletableFuture.supplyAsync(() -> -place);
    }

    @Test
    void writers() {
        List<Integer> credits = new ArrayList<>();
        List<Integer> debits = new ArrayList<>();
        List<List<Integer>> statements = List.of(List.of(5, -2), List.of(7));

        Writer<Integer> bySign = Writers.<Integer>delegating()
                .when(amount -> amount > 0, credits::add)
                .when(amount -> amount < 0, debits::add)
                .build();
        DataflowBuilder.from(statements).writer(Writers.eachElement(bySign)).run();

        assertThat(credits).containsExactly(5, 7);
        assertThat(debits).containsExactly(-2);
    }

    static class Pages implements Reader<Integer> {
        private int page;

        @Override
        public void open(RunContext context) {
            page = context.resumeFrom().map(Integer::parseInt).orElse(0);
        }

        @Override
        public Integer read() {
            return page < 100 ? ++page : null;
        }

        @Override
        public Position position() {
            int done = page;
            return () -> String.valueOf(done);
        }
    }

    @Test
    void aReaderThatResumes() {
        RunOptions options = RunOptions.defaults().withJournal(new RecordingJournal());
        List<Integer> pages = new ArrayList<>();

        DataflowBuilder.from(new Pages()).writer(pages::add).build().run(options.withLimit(40));
        DataflowBuilder.from(new Pages()).writer(pages::add).build().run(options);

        assertThat(pages).hasSize(100).doesNotHaveDuplicates();
    }

    static class Counting<T> extends ForwardingWriter<T> {
        final AtomicLong offered = new AtomicLong();

        Counting(Writer<T> inner) {
            super(inner);
        }

        @Override
        public void writeAll(Batch<? extends T> batch) throws Exception {
            offered.addAndGet(batch.size());
            super.writeAll(batch);
        }
    }

    @Test
    void aWrapperHasItsInnerWritersTraits() {
        Set<String> cache = new HashSet<>();
        Counting<String> counting = new Counting<>(new Writer<>() {
            @Override
            public WriterTraits<String> traits() throws Exception {
                return Writer.super.traits().withName("cache").withGuarantee(Guarantee.AT_LEAST_ONCE);
            }

            @Override
            public void write(String key) {
                cache.add(key);
            }
        });
        RecordingJournal journal = new RecordingJournal();
        Dataflow dataflow = DataflowBuilder.from(new Pages())
                .step(String::valueOf)
                .writer(counting)
                .build();

        dataflow.run(RunOptions.defaults().withJournal(journal));

        assertThat(cache).hasSize(100);
        assertThat(counting.offered).hasValue(100);
        assertThat(journal.last().guarantee()).isEqualTo(Guarantee.AT_LEAST_ONCE);
        assertThat(dataflow.progress().parts()).extracting(Progress.Part::name).contains("cache");
    }
}
