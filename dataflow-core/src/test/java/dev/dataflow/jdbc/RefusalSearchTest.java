package dev.dataflow.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.jdbc.internal.RefusalSearch;
import dev.dataflow.jdbc.internal.Statements;
import dev.dataflow.jdbc.internal.sqlite.SqliteDialect;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RefusalSearchTest {

    /** Writes numbers into a table that refuses the bad ones, and counts the work. */
    private static final class Numbers implements RefusalSearch.Attempt {
        private final Connection connection;
        private final Set<Integer> bad;
        private final boolean naming;
        private int failedAt;
        private int attempts;
        private int rowsSent;

        Numbers(Connection connection, Set<Integer> bad, boolean naming) {
            this.connection = connection;
            this.bad = bad;
            this.naming = naming;
        }

        @Override
        public void write(int from, int to) throws SQLException {
            attempts++;
            try (PreparedStatement insert = connection.prepareStatement("INSERT INTO numbers VALUES (?)")) {
                for (failedAt = from; failedAt < to; failedAt++) {
                    rowsSent++;
                    insert.setObject(1, bad.contains(failedAt) ? null : failedAt);
                    insert.execute();
                }
            }
        }

        @Override
        public int culprit(Exception failure, int from) {
            return naming ? failedAt : -1;
        }
    }

    private static Numbers search(int size, Set<Integer> bad, boolean naming) throws Exception {
        try (Connection connection = DriverManager.getConnection("jdbc:sqlite::memory:")) {
            Statements.execute(connection, "CREATE TABLE numbers (n INT NOT NULL)");
            connection.setAutoCommit(false);
            Numbers numbers = new Numbers(connection, bad, naming);
            List<Integer> refused = new ArrayList<>();
            new RefusalSearch(new SqliteDialect())
                    .write(connection, size, numbers, (index, failure) -> refused.add(index));

            assertThat(refused).isEqualTo(bad.stream().sorted().toList());
            assertThat(Statements.query(connection, "SELECT n FROM numbers", row -> row.getInt(1)))
                    .isEqualTo(IntStream.range(0, size)
                            .filter(n -> !bad.contains(n))
                            .boxed()
                            .toList());
            return numbers;
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void writesEachGoodItemOnceAndInOrder(boolean naming) throws Exception {
        Random random = new Random(11);
        for (int round = 0; round < 100; round++) {
            int size = 1 + random.nextInt(60);
            search(size, random.ints(random.nextInt(size + 1), 0, size).boxed().collect(Collectors.toSet()), naming);
        }
    }

    @Test
    void aSingleBadItemIsNotTriedAgain() throws Exception {
        assertThat(search(1, Set.of(0), false).attempts).isOne();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void oneBadItemInAThousandRepeatsLittle(boolean naming) throws Exception {
        Numbers numbers =
                search(20_000, new Random(5).ints(20, 0, 20_000).boxed().collect(Collectors.toSet()), naming);
        assertThat(numbers.rowsSent).isLessThan(naming ? 28_000 : 36_000);
        assertThat(numbers.attempts).isLessThan(naming ? 100 : 300);
    }
}
