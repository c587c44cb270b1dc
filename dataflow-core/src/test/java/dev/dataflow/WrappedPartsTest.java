package dev.dataflow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.testing.RecordingJournal;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A part inside a wrapper behaves as it does bare. */
class WrappedPartsTest {
    enum Wrapper {
        BARE(writer -> writer),
        CONVERTING(writer -> Writers.converting("same", item -> item, writer)),
        DELEGATING(writer -> Writers.<Integer>delegating()
                .when(item -> item < 0, Writers.discard())
                .when(item -> true, writer)
                .build()),
        EACH_ELEMENT(writer -> Writers.converting("list", List::of, Writers.<Integer>eachElement(writer))),
        FORWARDING(writer -> new ForwardingWriter<>(writer) {});

        @SuppressWarnings("ImmutableEnumChecker")
        final UnaryOperator<Writer<Integer>> around;

        Wrapper(UnaryOperator<Writer<Integer>> around) {
            this.around = around;
        }
    }

    private final List<Integer> sent = new ArrayList<>();
    private boolean down = true;

    private void send(int item) throws IOException {
        if (down && item == 500) {
            throw new IOException("The line is down.");
        }
        sent.add(item);
    }

    private void failAndRetry(Writer<Integer> writer) {
        RunOptions options = RunOptions.defaults().withJournal(new RecordingJournal());
        assertThatThrownBy(() -> DataflowBuilder.from(new Numbers(1_000))
                        .writer(writer)
                        .build()
                        .run(options))
                .hasMessageContaining("at or after line 501");
        down = false;
        DataflowBuilder.from(new Numbers(1_000)).writer(writer).build().run(options);

        assertThat(sent).isEqualTo(IntStream.rangeClosed(1, 1_000).boxed().toList());
    }

    @ParameterizedTest
    @EnumSource
    void aRetryAfterAFailureSendsNothingTwice(Wrapper wrapper) {
        failAndRetry(wrapper.around.apply(this::send));
    }

    @Test
    void norDoesItWithTwoDelegates() {
        failAndRetry(Writers.<Integer>delegating()
                .when(item -> item % 2 == 1, this::send)
                .when(item -> true, this::send)
                .build());
    }

    @ParameterizedTest
    @EnumSource
    void aFileIsStillWrittenInTheBackgroundAndWholeOrNotAtAll(Wrapper wrapper) {
        Set<Thread> threads = ConcurrentHashMap.newKeySet();
        Writer<Integer> file = new Writer<>() {
            @Override
            public WriterTraits<Integer> traits() throws Exception {
                return Writer.super
                        .traits()
                        .withGuarantee(Guarantee.ALL_OR_NOTHING)
                        .withBatchSize(10)
                        .withBackgroundWrites();
            }

            @Override
            public void write(Integer item) {
                threads.add(Thread.currentThread());
            }
        };
        RecordingJournal journal = new RecordingJournal();

        DataflowBuilder.from(new Numbers(100))
                .writer(wrapper.around.apply(file))
                .build()
                .run(RunOptions.defaults().withJournal(journal));

        assertThat(threads).anyMatch(thread -> !thread.equals(Thread.currentThread()));
        assertThat(journal.last().guarantee()).isEqualTo(Guarantee.ALL_OR_NOTHING);
    }

    /** Runs the second dataflow, on another thread, while the first is in the middle of its items. */
    private static CompletableFuture<Result> during(
            DataflowBuilder<Integer> first, Writer<Integer> writer, DataflowBuilder<Integer> second) {
        AtomicReference<CompletableFuture<Result>> other = new AtomicReference<>();
        first.filter(item -> {
                    if (other.get() == null) {
                        other.set(CompletableFuture.supplyAsync(second::run));
                        other.get().exceptionally(failure -> null).join();
                    }
                    return true;
                })
                .writer(writer)
                .run();
        return other.get();
    }

    private static void assertRefused(CompletableFuture<Result> run) {
        assertThatThrownBy(run::join).hasMessageContaining("is already open in another run");
    }

    @ParameterizedTest
    @EnumSource
    void aWriterThatIsOpenRefusesASecondRunAndThenServesAThird(Wrapper wrapper) {
        Target<Integer> shared = new Target<>();

        assertRefused(during(
                DataflowBuilder.from(List.of(1, 2)),
                wrapper.around.apply(shared),
                DataflowBuilder.from(List.of(3)).writer(wrapper.around.apply(shared))));
        CompletableFuture.supplyAsync(DataflowBuilder.from(List.of(4)).writer(shared)::run)
                .join();

        assertThat(shared.items).containsExactly(1, 2, 4);
        assertThat(shared.calls).containsExactly("prepare", "finish", "prepare", "finish");
    }

    @Test
    void aReaderThatIsOpenRefusesASecondRunWhichLeavesItOpen() {
        Numbers shared = new Numbers(3);
        Reader<Integer> wrapped = new ForwardingReader<Integer, Integer>(shared) {
            @Override
            protected Integer convert(Integer item) {
                return item;
            }
        };
        Writer<Integer> whileOpen = item -> sent.add(shared.closed ? -item : item);

        assertRefused(during(
                DataflowBuilder.from(shared),
                whileOpen,
                DataflowBuilder.from(wrapped).writer(Writers.discard())));

        assertThat(sent).containsExactly(1, 2, 3);
    }

    @Test
    void aLambdaMayServeTwoRunsAtOnce() {
        Writer<Integer> shared = sent::add;

        during(
                        DataflowBuilder.from(List.of(1)),
                        shared,
                        DataflowBuilder.from(List.of(2)).writer(shared))
                .join();

        assertThat(sent).containsExactly(2, 1);
    }

    /** A service with a method that only happens to have such a name. */
    static class Kitchen implements Writer<Integer> {
        public String prepare(String dish) {
            return dish;
        }

        @Override
        public void write(Integer item) {}
    }

    /** A subclass as Spring makes one for a transactional bean, which overrides every method. */
    static class Kitchen$$Proxy extends Kitchen {
        @Override
        public void finish() {}
    }

    @Test
    @SuppressWarnings("unchecked")
    void soMayAServiceWithNothingToOpenEvenBehindAProxy() {
        Kitchen bare = new Kitchen();
        Writer<Integer> byInterface = (Writer<Integer>) java.lang.reflect.Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Writer.class},
                (proxy, method, arguments) -> method.invoke(bare, arguments));

        assertThat(List.of(bare, new Kitchen$$Proxy(), byInterface))
                .allSatisfy(shared -> assertThat(during(
                                        DataflowBuilder.from(List.of(1)),
                                        shared,
                                        DataflowBuilder.from(List.of(2)).writer(shared))
                                .join()
                                .written())
                        .isOne());
    }

    private static List<Long> givenToWriters(Dataflow flow) {
        return flow.progress().parts().stream()
                .filter(part -> part.kind() == Progress.Kind.WRITER)
                .map(Progress.Part::items)
                .toList();
    }

    @Test
    void theProgressOfAFailedRunShowsWhatItsWriterKept() {
        Dataflow flow = DataflowBuilder.from(new Numbers(1_000))
                .writer(this::send)
                .batchSize(1_000)
                .build();

        assertThatThrownBy(flow::run).hasMessageContaining("The line is down");
        assertThat(givenToWriters(flow)).containsExactly(499L);
    }

    @Test
    void theProgressOfAReplayLeavesOutAWriterThatHadTheItem() {
        DataflowBuilder<Integer> flow = DataflowBuilder.from(List.of(1, 2))
                .writer(sent::add)
                .writer(item -> {
                    if (item == 2) {
                        throw new RejectedItemException("even");
                    }
                });
        Dataflow replay = flow.build().replaying(flow.run().rejections().iterator());

        assertThatThrownBy(replay::run).hasMessageContaining("Every item was rejected");
        assertThat(givenToWriters(replay)).containsExactly(0L, 1L);
    }

    @Test
    void aLostConnectionRejectsNoItemWhateverItsCause() {
        SQLException lost = new SQLException("The connection broke.", "08006", new SQLException("Bad bytes.", "22021"));

        assertThatThrownBy(DataflowBuilder.from(List.of(1, 2)).writer(item -> {
                    if (item == 2) {
                        throw lost;
                    }
                })::run)
                .isInstanceOfSatisfying(
                        RunFailedException.class,
                        failure -> assertThat(failure.isTransient()).isTrue());
    }
}
