package dev.dataflow.jdbc.internal.postgres;

import dev.dataflow.jdbc.internal.Statements;
import dev.dataflow.jdbc.internal.catalog.ColumnType;
import dev.dataflow.jdbc.internal.catalog.IdSequence;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.AbstractList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The sequence of an identity column, or of one whose default is its next value. */
record PostgresSequence(
        String column, String name, Numbers numbers, boolean maySelect, boolean mayUse, boolean mayUpdate)
        implements IdSequence {
    /** Within this many steps, other sessions could pass the id between a look at the sequence and setval. */
    private static final int NEAR = 1_000;

    /** Only a view's stored query tells from which column of which table each of its own comes. */
    private static final String SEQUENCES = """
            WITH RECURSIVE origins(given, id, own) AS (
                SELECT attname, attrelid, attname FROM pg_attribute WHERE attrelid = ?::regclass AND attnum > 0
                UNION SELECT given, below.attrelid, below.attname FROM origins
                JOIN pg_rewrite ON ev_class = id AND ev_type = '1'
                JOIN pg_attribute shown ON shown.attrelid = id AND shown.attname = own
                JOIN regexp_matches(replace(ev_action::text, chr(92), ''),
                    ':resno ([0-9]+) :resname ([^:]+) :ressortgroupref [0-9]+ :resorigtbl ([0-9]+) :resorigcol ([0-9]+)', 'g')
                    AS entry ON entry[1]::int = shown.attnum AND entry[2] = own::text
                JOIN pg_attribute below ON below.attrelid = entry[3]::oid AND below.attnum = entry[4]::int)
            SELECT given, format('%s.%I', relnamespace::regnamespace, relname), seqincrement, seqmin, seqmax,
                has_sequence_privilege(seqrelid, 'SELECT'), has_sequence_privilege(seqrelid, 'USAGE'),
                has_sequence_privilege(seqrelid, 'UPDATE'), has_schema_privilege(relnamespace, 'USAGE')
            FROM origins, LATERAL (
                SELECT attname, objid FROM pg_depend JOIN pg_attribute ON attrelid = refobjid AND attnum = refobjsubid
                WHERE classid = 'pg_class'::regclass AND refclassid = classid AND deptype = 'i'
                    AND refobjid IN (id, pg_partition_root(id))
                UNION SELECT attname, refobjid FROM pg_attrdef d JOIN pg_attribute ON attrelid = adrelid AND attnum = adnum
                JOIN pg_depend ON classid = d.tableoid AND objid = d.oid AND refclassid = 'pg_class'::regclass
                WHERE adrelid = id AND pg_get_expr(adbin, adrelid) ~ '^[(]*nextval[(].*::regclass[)]+(::[a-z]+)?$'
            ) AS counted(attname, sequence)
            JOIN pg_sequence ON seqrelid = sequence JOIN pg_class c ON c.oid = sequence
            WHERE attname = own AND NOT seqcycle""";

    static List<IdSequence> of(Connection connection, TableDefinition table) throws SQLException {
        return Statements.query(
                connection,
                SEQUENCES,
                row -> new PostgresSequence(
                        row.getString(1),
                        row.getString(2),
                        new Numbers(row.getLong(3), row.getLong(4), row.getLong(5)),
                        row.getBoolean(6) && row.getBoolean(9),
                        row.getBoolean(7) && row.getBoolean(9),
                        row.getBoolean(8) && row.getBoolean(9)),
                table.sql());
    }

    @Override
    public Optional<String> movePast(Connection connection, long id) throws SQLException {
        boolean mayLook = maySelect || mayUse;
        while (true) {
            Long position = mayLook ? position(connection) : null;
            if (position != null && !numbers.isBefore(position, id)) {
                return Optional.empty();
            }
            if (!mayLook || !mayUpdate) {
                return Optional.of("SELECT setval(%s, %s(%s, last_value)) FROM %s"
                        .formatted(literal(), numbers.increment() > 0 ? "greatest" : "least", id, name));
            }
            BigInteger steps = position == null ? BigInteger.ONE : numbers.steps(position, id);
            if (position == null || steps.compareTo(BigInteger.valueOf(NEAR)) <= 0) {
                step(connection, steps.intValue());
            } else {
                jump(connection, numbers.reaching(position, id));
            }
        }
    }

    @Override
    public List<?> take(Connection connection, int count, ColumnType type) throws SQLException {
        boolean fits = type == ColumnType.BIGINT
                || (type == ColumnType.INTEGER
                        && numbers.least() >= Integer.MIN_VALUE
                        && numbers.greatest() <= Integer.MAX_VALUE);
        if (!fits || !(mayUse || mayUpdate)) {
            return List.of();
        }
        // As a rule they follow each other, and then only the first is sent.
        String sql = """
        WITH taken AS MATERIALIZED (SELECT ARRAY(SELECT nextval(%1$s) FROM generate_series(1, %2$s)) AS ids)
        SELECT CASE WHEN ids[%2$s]::numeric - ids[1] = %2$s - 1 AND %3$s = 1 THEN ids[1:1] ELSE ids END FROM taken""".formatted(literal(), count, numbers.increment());
        Long[] ids = Statements.query(
                        connection, sql, row -> (Long[]) row.getArray(1).getArray())
                .get(0);
        return new AbstractList<Number>() {
            @Override
            public Number get(int index) {
                long id = ids.length == count ? ids[index] : ids[0] + index;
                return type == ColumnType.BIGINT ? (Number) id : (Number) (int) id;
            }

            @Override
            public int size() {
                return count;
            }
        };
    }

    /** The last number given out, or the one before the first; null if none was and this user cannot see the first. */
    private @Nullable Long position(Connection connection) throws SQLException {
        String sql = maySelect
                ? "SELECT greatest(last_value::numeric - CASE WHEN is_called THEN 0 ELSE %s END, %s) FROM %s"
                        .formatted(numbers.increment(), Long.MIN_VALUE, name)
                : "SELECT pg_sequence_last_value(%s)".formatted(literal());
        String position = Statements.texts(connection, sql).get(0);
        return position == null ? null : Long.valueOf(position);
    }

    /** Unlike setval, this cannot go back, whatever others do. */
    private void step(Connection connection, int steps) throws SQLException {
        Statements.execute(
                connection, "SELECT count(nextval(%s)) FROM generate_series(1, %s)".formatted(literal(), steps));
    }

    /** Other loads jump too, so it is done under a lock. The rollback frees that, and does not undo setval. */
    private void jump(Connection connection, long to) throws SQLException {
        Statements.execute(connection, """
                SAVEPOINT dataflow_sequence;
                SELECT pg_advisory_xact_lock('pg_sequence'::regclass::int, %1$s::regclass::int);
                SELECT setval(%1$s, %2$s) WHERE coalesce((%2$s::numeric - pg_sequence_last_value(%1$s)) / %3$s >= %4$s, true);
                ROLLBACK TO dataflow_sequence; RELEASE dataflow_sequence""".formatted(literal(), to, numbers.increment(), NEAR));
    }

    private String literal() {
        return (name.contains("\\") ? "E'" : "'") + name.replace("\\", "\\\\").replace("'", "''") + "'";
    }
}
