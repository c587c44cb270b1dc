package dev.dataflow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class WritersTest {
    private final Numbers numbers = new Numbers(5);
    private final Target<Integer> first = new Target<>();
    private final Target<Integer> second = new Target<>();

    @Test
    void anItemGoesToEachWriterUntilOneRejectsIt() {
        Result result = DataflowBuilder.from(numbers)
                .writer(first.refusing(n -> n == 2))
                .writer(second.refusing(n -> n == 4))
                .run();

        assertThat(first.items).containsExactly(1, 3, 4, 5);
        assertThat(second.items).containsExactly(1, 3, 5);
        assertThat(result.counts()).isEqualTo(new Counts(5, 0, 3, 0, 2));
        assertThat(result.rejections())
                .extracting(Rejection::line, Rejection::stage, Rejection::reason)
                .containsExactly(tuple(3L, "writer 1", "not 2"), tuple(5L, "writer 2", "not 4"));
        assertThat(first.calls).containsExactly("prepare", "finish");
        assertThat(numbers.finished && numbers.closed).isTrue();
    }

    @Test
    void aFaultOfTheTargetFailsTheRunAndAbortsEveryWriter() {
        var flow = DataflowBuilder.from(numbers).writer(first).writer(number -> {
            throw new IOException("No space left on device");
        });

        assertThatThrownBy(flow::run).hasMessageContaining("'writer 2' failed").hasMessageContaining("No space left");
        assertThat(first.calls).containsExactly("prepare", "abort");
        assertThat(numbers.closed).isTrue();
        assertThat(numbers.finished).isFalse();
    }

    @Test
    void aWriterThatCannotPrepareGetsNoOtherCall() {
        Target<Integer> broken = new Target<>() {
            @Override
            public void prepare(RunContext context) {
                throw new DataflowException("No table.");
            }
        };

        assertThatThrownBy(DataflowBuilder.from(numbers)
                        .writer(first)
                        .writer(broken)
                        .writer(second)::run)
                .hasMessage("No table.");
        assertThat(first.calls).containsExactly("prepare", "abort");
        assertThat(broken.calls).isEmpty();
        assertThat(second.calls).isEmpty();
    }

    @Test
    void writersAfterOneThatCannotFinishAreAborted() {
        Target<Integer> broken = new Target<>() {
            @Override
            public void finish() throws IOException {
                throw new IOException("disk");
            }
        };

        assertThatThrownBy(DataflowBuilder.from(numbers)
                        .writer(first)
                        .writer(broken)
                        .writer(second)::run)
                .isInstanceOf(RunFailedException.class);
        assertThat(first.calls).containsExactly("prepare", "finish");
        assertThat(broken.calls).containsExactly("prepare");
        assertThat(second.calls).containsExactly("prepare", "abort");
    }

    @Test
    void anErrorStillAbortsAndCloses() {
        var flow = DataflowBuilder.from(numbers)
                .<Integer>step(number -> {
                    throw new LinkageError("a class is missing");
                })
                .writer(first);

        assertThatThrownBy(flow::run).isInstanceOf(LinkageError.class);
        assertThat(first.calls).containsExactly("prepare", "abort");
        assertThat(numbers.closed).isTrue();
    }

    @Test
    void aBatchWriterRejectsSingleItems() {
        Result result = DataflowBuilder.from(numbers)
                .batchWriter(batch -> {
                    int index = batch.items().indexOf(3);
                    if (index >= 0) {
                        batch.reject(index, "three");
                    }
                })
                .run();

        assertThat(result.written()).isEqualTo(4);
        assertThat(result.rejections()).extracting(Rejection::item).containsExactly("3");
    }

    @Test
    void theFirstDelegateThatSupportsAnItemGetsIt() {
        List<Integer> small = new ArrayList<>();

        Result result = DataflowBuilder.from(numbers)
                .writer(Writers.<Integer>delegating()
                        .when(n -> n % 2 == 0, first)
                        .when(n -> n < 3, Writers.from(small::add))
                        .when(n -> n == 5, first)
                        .build())
                .run();

        assertThat(first.items).containsExactly(2, 4, 5);
        assertThat(first.calls).containsExactly("prepare", "finish");
        assertThat(small).containsExactly(1);
        assertThat(result.rejections())
                .extracting(Rejection::item, Rejection::reason)
                .containsExactly(tuple("3", "No delegate supports this item."));
    }

    @Test
    void aCollectionWriterHandsOnEachElement() {
        Result result = DataflowBuilder.from(List.of(List.of(1, 2), List.<Integer>of(), List.of(3, 4)))
                .writer(Writers.eachElement(first.refusing(n -> n == 3)))
                .run();

        assertThat(first.items).containsExactly(1, 2, 4);
        assertThat(first.calls).containsExactly("prepare", "finish");
        assertThat(result.counts()).isEqualTo(new Counts(3, 0, 2, 0, 1));
    }

    @Test
    void aConvertingWriterRejectsWhatEitherItOrItsInnerWriterCannotTake() {
        Result result = DataflowBuilder.from(numbers)
                .writer(Writers.converting("shares", n -> 12 / (n - 2), first.refusing(n -> n == 6)))
                .run();

        assertThat(first.items).containsExactly(-12, 12, 4);
        assertThat(result.rejections())
                .extracting(Rejection::item, Rejection::stage)
                .containsExactly(tuple("2", "shares"), tuple("4", "shares"));
    }

    @Test
    void aBackgroundWriterWorksWhileTheNextBatchIsRead() {
        CountDownLatch nextWasRead = new CountDownLatch(1);
        List<Boolean> overlapped = new ArrayList<>();

        DataflowBuilder.from(new Numbers(4))
                .filter(number -> {
                    if (number == 3) {
                        nextWasRead.countDown();
                    }
                    return true;
                })
                .writer(new BatchWriter<Integer>() {
                    @Override
                    public void writeAll(Batch<? extends Integer> batch) throws InterruptedException {
                        overlapped.add(nextWasRead.await(20, TimeUnit.SECONDS));
                    }

                    @Override
                    public WriterTraits<Integer> traits() throws Exception {
                        return BatchWriter.super.traits().withBackgroundWrites();
                    }
                })
                .batchSize(2)
                .run();

        assertThat(overlapped).containsExactly(true, true);
    }

    @Test
    void aHundredRejectionsInARowFailTheRun() {
        var flow = DataflowBuilder.from(new Numbers(500))
                .step(n -> n > 10 && n <= 110 ? null : n)
                .writer(first);

        assertThatThrownBy(flow::run).hasMessageStartingWith("100 items in a row were rejected");
        assertThat(first.items).hasSize(10);
    }

    @Test
    void filteredItemsDoNotHideAWriterThatTakesNothing() {
        var flow =
                DataflowBuilder.from(new Numbers(500)).filter(n -> n % 2 == 0).writer(first.refusing(n -> true));

        assertThatThrownBy(flow::run).hasMessageStartingWith("100 items in a row were rejected");
    }

    @Test
    void aRunWhoseEveryItemIsRejectedFails() {
        assertThatThrownBy(DataflowBuilder.from(numbers).writer(first.refusing(n -> true))::run)
                .hasMessage("Every item was rejected (5). The first, line 2, by writer: not 1");
        assertThat(first.calls).containsExactly("prepare", "abort");
    }

    @Test
    void rejectionsMayBeLimitedByCount() {
        var flow = DataflowBuilder.from(numbers).step(n -> n == 3 ? null : n).writer(first);

        assertThatThrownBy(flow.maxRejections(0)::run).isInstanceOfSatisfying(RunFailedException.class, failure -> {
            assertThat(failure).hasMessageContaining("More than 0 items were rejected");
            assertThat(failure.result().counts()).isEqualTo(new Counts(3, 0, 2, 0, 1));
        });
    }

    @Test
    void rejectionsMayBeLimitedByShare() {
        var flow = DataflowBuilder.from(numbers).writer(first.refusing(n -> n == 1));

        assertThat(flow.maxRejectedShare(0.2).run().rejected()).isEqualTo(1);
        assertThatThrownBy(flow.maxRejectedShare(0.19)::run).hasMessageContaining("1 of 5 items were rejected");
    }
}
