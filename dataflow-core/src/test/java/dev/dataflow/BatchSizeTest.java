package dev.dataflow;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;

class BatchSizeTest {
    @Test
    void itemsThatNoWriterIsGivenDoNotKeepBatchesSmall() {
        AtomicInteger commits = new AtomicInteger();
        Journal memory = Journal.inMemory();
        Journal counting = new Journal() {
            @Override
            public Checkpoint start() {
                return memory.start();
            }

            @Override
            public boolean shares(DataSource dataSource) {
                return false;
            }

            @Override
            public Transaction begin() throws SQLException {
                commits.incrementAndGet();
                return memory.begin();
            }
        };

        Result result = DataflowBuilder.from(
                        IntStream.rangeClosed(1, 5_000).boxed().toList())
                .filter(n -> n == 5_000)
                .writer(n -> {})
                .build()
                .run(RunOptions.defaults().withJournal(counting));

        assertThat(result.written()).isEqualTo(1);
        assertThat(commits.get()).isLessThan(50);
    }
}
