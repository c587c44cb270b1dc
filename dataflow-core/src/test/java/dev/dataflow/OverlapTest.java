package dev.dataflow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import dev.dataflow.internal.RowPacker;
import dev.dataflow.internal.commit.BulkLoad;
import dev.dataflow.testing.RecordingJournal;
import dev.dataflow.testing.TestDatabase;
import java.io.IOException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

/** The engine's side of writing two batches at once. Each batch is one item. */
class OverlapTest {
    private final RecordingJournal journal = new RecordingJournal();
    private final List<String> events = new CopyOnWriteArrayList<>();
    private final CountDownLatch secondWritten = new CountDownLatch(1);

    private interface InTurn {
        void write(Batch<? extends Integer> batch) throws Exception;
    }

    private Result run(InTurn first, BulkLoad.Overlap<Integer> second) {
        BulkLoad<Integer, Integer> load = new BulkLoad<>() {
            @Override
            public Integer convert(Integer item) {
                return item;
            }

            @Override
            public void write(Batch<Integer> batch) throws Exception {
                if (batch.items().get(0) == 1) {
                    first.write(batch);
                }
                events.add("in turn " + batch.items());
            }

            @Override
            public Overlap<Integer> overlap() {
                return (batch, earlier) -> {
                    events.add(batch.items() + " beside " + earlier.items());
                    try {
                        return second.write(batch, earlier);
                    } finally {
                        secondWritten.countDown();
                    }
                };
            }
        };
        Writer<Integer> writer = new BulkLoad.Provider<>() {
            @Override
            public WriterTraits<Integer> traits() throws Exception {
                return BulkLoad.Provider.super.traits().withBackgroundWrites();
            }

            @Override
            public void write(Integer item) {
                throw new AssertionError("The bulk load was passed by.");
            }

            @Override
            public BulkLoad<Integer, ?> bulkLoad(RowPacker packer) {
                return load;
            }
        };
        return DataflowBuilder.from(List.of(1, 2))
                .writer(writer)
                .batchSize(1)
                .build()
                .run(RunOptions.defaults().withJournal(journal));
    }

    private void awaitSecond() throws InterruptedException {
        assertThat(secondWritten.await(30, TimeUnit.SECONDS)).isTrue();
    }

    private List<Long> committed() {
        return journal.checkpoints.stream()
                .map(checkpoint -> checkpoint.counts().read())
                .filter(read -> read > 0)
                .toList();
    }

    @Test
    void aBatchThatWasWrittenFirstStillCommitsSecond() {
        Result result = run(batch -> awaitSecond(), (batch, earlier) -> true);

        assertThat(events).startsWith("[2] beside [1]", "in turn [1]");
        assertThat(committed()).containsExactly(1L, 2L);
        assertThat(result.written()).isEqualTo(2);
    }

    @Test
    void aRejectionCountsIfItsBatchCommits() {
        Result result = run(batch -> awaitSecond(), (batch, earlier) -> {
            batch.reject(0, "too even");
            return true;
        });

        assertThat(result.written()).isOne();
        assertThat(result.rejections())
                .extracting(Rejection::position, Rejection::stage, Rejection::reason)
                .containsExactly(tuple(2L, "writer", "too even"));
    }

    @Test
    void aRejectionIsUndoneWithItsBatch() {
        Result result = run(batch -> awaitSecond(), (batch, earlier) -> {
            batch.reject(0, "too even");
            return false;
        });

        assertThat(events).containsExactly("[2] beside [1]", "in turn [1]", "in turn [2]");
        assertThat(result.written()).isEqualTo(2);
        assertThat(result.rejected()).isZero();
    }

    @Test
    void nothingCommitsAfterABatchThatFailed() {
        InTurn failing = batch -> {
            awaitSecond();
            throw new IOException("The disk is full.");
        };

        assertThatThrownBy(() -> run(failing, (batch, earlier) -> true)).hasMessageContaining("The disk is full.");
        assertThat(committed()).isEmpty();
        assertThat(events).containsExactly("[2] beside [1]");
    }

    @Test
    void aBatchWhoseSessionIsEndedWhileItWaitsIsWrittenInItsTurn() throws IOException {
        try (TestDatabase database = TestDatabase.create(TestDatabase.Kind.POSTGRES)) {
            String idle = "pg_stat_activity WHERE datname = current_database() AND state = 'idle in transaction'";

            Result result = run(
                    batch -> {
                        awaitSecond();
                        await().until(() -> database.count(idle) == 0);
                    },
                    (batch, earlier) -> {
                        try (Statement statement = batch.connection(database).createStatement()) {
                            statement.execute("SET idle_in_transaction_session_timeout = '200ms'");
                        }
                        return true;
                    });

            assertThat(events).containsExactly("[2] beside [1]", "in turn [1]", "in turn [2]");
            assertThat(result.written()).isEqualTo(2);
        }
    }

    @Test
    void aBatchThatHoldsWhatTheEarlierOneWaitsForGivesWay() throws IOException {
        try (TestDatabase database = TestDatabase.create(TestDatabase.Kind.POSTGRES)) {
            InTurn locking = batch -> {
                try (Statement statement = batch.connection(database).createStatement()) {
                    statement.execute("SET lock_timeout = '30s'; SELECT pg_advisory_xact_lock(1)");
                }
            };

            Result result = run(
                    batch -> {
                        awaitSecond();
                        locking.write(batch);
                    },
                    (batch, earlier) -> {
                        locking.write(batch);
                        return true;
                    });

            assertThat(events).containsExactly("[2] beside [1]", "in turn [1]", "in turn [2]");
            assertThat(result.written()).isEqualTo(2);
        }
    }
}
