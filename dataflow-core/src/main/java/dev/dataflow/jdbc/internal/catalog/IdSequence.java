package dev.dataflow.jdbc.internal.catalog;

import java.math.BigInteger;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** The source of a column's numbers, which must be moved past ids that are given, or it would give them again. */
public interface IdSequence {
    String column();

    Numbers numbers();

    /**
     * Makes sure that the next number lies beyond this id. It never goes back.
     *
     * @return the SQL that would, if it is needed and this user may not run it
     */
    Optional<String> movePast(Connection connection, long id) throws SQLException;

    /** Its next numbers, as a column of this type is written; none if that might not hold them, or this user may not take them. */
    default List<?> take(Connection connection, int count, ColumnType type) throws SQLException {
        return List.of();
    }

    /** The numbers that a sequence can give. */
    record Numbers(long increment, long least, long greatest) {
        public boolean isBefore(long one, long other) {
            return increment > 0 ? one < other : one > other;
        }

        /** Whether numbers are left after it. The very last one often stands for "unknown", and must not use up the rest. */
        public boolean goesOnAfter(long id) {
            return id >= least && id <= greatest && id != end();
        }

        public long end() {
            return increment > 0 ? greatest : least;
        }

        /** How many steps from a position reach an id that lies ahead. */
        public BigInteger steps(long position, long id) {
            BigInteger step = BigInteger.valueOf(increment).abs();
            return BigInteger.valueOf(id)
                    .subtract(BigInteger.valueOf(position))
                    .abs()
                    .add(step)
                    .subtract(BigInteger.ONE)
                    .divide(step);
        }

        /** Where those steps end, within the range. Sequences that share the numbers, as odd and even, stay apart. */
        public long reaching(long position, long id) {
            return steps(position, id)
                    .multiply(BigInteger.valueOf(increment))
                    .add(BigInteger.valueOf(position))
                    .min(BigInteger.valueOf(greatest))
                    .max(BigInteger.valueOf(least))
                    .longValue();
        }
    }
}
