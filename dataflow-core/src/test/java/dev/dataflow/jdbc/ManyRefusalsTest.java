package dev.dataflow.jdbc;

import static dev.dataflow.jdbc.Flows.rows;
import static dev.dataflow.jdbc.Flows.write;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.DataflowBuilder;
import dev.dataflow.Rejection;
import dev.dataflow.Result;
import dev.dataflow.Row;
import java.lang.reflect.InvocationTargetException;
import java.sql.Connection;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** On PostgreSQL, rows that break a constraint are found by a query. They must be those that the server would refuse, for its reasons. */
class ManyRefusalsTest extends OnEngines {
    private static final String PARENTS =
            "CREATE TABLE p (a int, b text, PRIMARY KEY (a, b)); INSERT INTO p VALUES (1, 'x'), (2, 'y')";
    private static final String COLUMNS =
            "(id serial PRIMARY KEY, sku text UNIQUE, ean int, a int, b varchar(5), v int CHECK (v > 0), w int CHECK (100 / w > 0), UNIQUE (ean, b), FOREIGN KEY (a, b) REFERENCES p)";
    private static final String ALL = "SELECT sku, ean, a, b, v, w FROM t ORDER BY id";

    @ParameterizedTest
    @CsvSource({
        "1, POSTGRES_15, insert",
        "2, POSTGRES_18, insert",
        "3, POSTGRES_15, upsert",
        "4, POSTGRES_15, update v",
        "5, POSTGRES_15, ignore"
    })
    void theyAreThoseThatTheServerRefuses(int seed, Engine engine, String mode) {
        open(engine, PARENTS, "CREATE TABLE t " + COLUMNS);
        Random random = new Random(seed);
        List<Row> rows = rows(
                "sku,ean,a,b,v,w",
                900,
                n -> "%s,%s,%s,%s,%d,%d"
                        .formatted(
                                "s" + random.nextInt(1_500),
                                random.nextInt(9) == 0 ? "" : random.nextInt(1_500),
                                List.of("1", "1", "1", "", "2").get(random.nextInt(5)),
                                random.nextInt(9) == 0 ? "y" : "x",
                                random.nextInt(9),
                                random.nextInt(300) == 0 ? 0 : 1));
        JdbcWriter writer = switch (mode) {
            case "insert" -> Jdbc.insert(source, "t");
            case "upsert" -> Jdbc.upsert(source, "t", "sku");
            case "ignore" -> Jdbc.insertIgnore(source, "t", "sku");
            default -> Jdbc.upsert(source, "t", "sku").updating("v");
        };
        // Such batches are too small to be screened.
        Result single = DataflowBuilder.from(rows).batchSize(30).writer(writer).run();
        List<String> expected = lines(ALL);
        db.execute("TRUNCATE t");

        Result result = DataflowBuilder.from(rows).batchSize(150).writer(writer).run();

        assertThat(Flows.rejected(result)).isEqualTo(Flows.rejected(single)).hasSizeGreaterThan(200);
        assertThat(result.rows()).isEqualTo(single.rows());
        assertThat(lines(ALL)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"insert, 's1,%d,1,x,1'", "insert, 't%d,,7%<d,x,1'", "upsert, 't%d,,7%<d,x,1'", "upsert, 't%d,,1,x,0'"})
    void theyCostAFewWritesAndKeepTheServersWords(String mode, String bad) {
        open(Engine.POSTGRES_15, PARENTS, "CREATE TABLE t " + COLUMNS);
        List<Row> rows = rows("sku,ean,a,b,v", 400, n -> (n % 2 == 0 ? bad : "s%d,%<d,1,x,1").formatted(n));
        JdbcWriter writer = mode.equals("insert") ? Jdbc.insert(source, "t") : Jdbc.upsert(source, "t", "sku");
        // Such batches are too small to be screened.
        List<Rejection> expected =
                DataflowBuilder.from(rows).batchSize(10).writer(writer).run().rejections();
        db.execute("TRUNCATE t");

        AtomicInteger rollbacks = new AtomicInteger();
        DataSource counting = Flows.dataSource(() -> {
            Connection connection = source.getConnection();
            return Flows.proxy(Connection.class, (self, method, arguments) -> {
                rollbacks.addAndGet(method.getName().equals("rollback") ? 1 : 0);
                try {
                    return method.invoke(connection, arguments);
                } catch (InvocationTargetException e) {
                    throw e.getCause();
                }
            });
        });

        Result result =
                write(rows, mode.equals("insert") ? Jdbc.insert(counting, "t") : Jdbc.upsert(counting, "t", "sku"));

        assertThat(result.rejections()).hasSize(200).isEqualTo(expected);
        assertThat(rollbacks.get()).isLessThan(20);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"GRANT INSERT ON t TO %s", "GRANT ALL ON t, p TO %s; ALTER TABLE p ENABLE ROW LEVEL SECURITY"})
    void aParentThatTheUserCannotSeeStillCounts(String grant) {
        open(Engine.POSTGRES_15, PARENTS, "CREATE TABLE t (a int, b text, FOREIGN KEY (a, b) REFERENCES p)");

        Result result = write(rows("a,b", 100, n -> n % 10 + ",x"), Jdbc.insert(userWith(grant), "t"));

        assertThat(result.rejected()).isEqualTo(90);
        assertThat(db.count("t")).isEqualTo(10);
    }
}
