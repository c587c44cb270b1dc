package dev.dataflow.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.DataflowBuilder;
import dev.dataflow.Result;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Between equal columns of PostgreSQL, rows pass undecoded. Nothing of that may show. */
class TableToTableTest extends OnEngines {
    private static final String COLUMNS = "id int, price numeric(8, 3), at timestamp(3), name varchar(5), doc jsonb";
    private static final String SOURCE = """
            CREATE TABLE s (%s, PRIMARY KEY (id));
            INSERT INTO s SELECT i, i / 8.0, timestamp '2024-01-01' + i * interval '0.5 s', nullif(left('Zoë ' || i, i %% 6), ''),
                jsonb_build_object('n', i) FROM generate_series(1, 400) i""".formatted(COLUMNS);

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            insert | id serial PRIMARY KEY, price numeric(8, 3), at timestamp(3), name varchar(5), doc jsonb | 0
            insert | id int UNIQUE, price numeric(8, 3) CHECK (price > 10), at timestamp(3), name varchar(5), doc jsonb | 80
            insert | id int, price numeric(8, 2), at timestamp(3), name varchar(5), doc jsonb | 200
            insert | id int, price numeric(8, 3), at timestamp(0), name varchar(5), doc jsonb | 200
            insert | id int, price numeric(8, 3), at timestamp(3), name varchar(3), doc jsonb | 133
            insert | id bigint, price numeric(8, 3), at timestamp(3), name varchar(5), doc json | 0
            insert | price numeric(8, 3), id int, at timestamp(3), name varchar(5), doc jsonb | 0
            name   | id int, price numeric(8, 3), at timestamp(3), name varchar(5) UNIQUE, doc jsonb | 66
            """)
    void aCopyGivesWhatDecodedRowsDo(String key, String columns, int rejected) {
        open(Engine.POSTGRES_15, SOURCE, "CREATE TABLE t (%s)".formatted(columns));
        JdbcWriter writer = key.equals("insert") ? Jdbc.insert(source, "t") : Jdbc.upsert(source, "t", key);
        Result decoded = DataflowBuilder.from(Jdbc.query(source, "SELECT * FROM s ORDER BY id"))
                .batchSize(150)
                .writer(writer)
                .run();
        List<String> expected = lines("SELECT * FROM t ORDER BY id");
        db.execute("TRUNCATE t RESTART IDENTITY");

        Result copied = DataflowBuilder.from(Jdbc.read(source, "s"))
                .batchSize(150)
                .writer(writer)
                .run();

        assertThat(copied.rejections()).isEqualTo(decoded.rejections()).hasSize(rejected);
        assertThat(copied.rows()).isEqualTo(decoded.rows());
        assertThat(lines("SELECT * FROM t ORDER BY id")).isEqualTo(expected).isNotEmpty();
        if (columns.contains("serial")) {
            assertThat(lines("INSERT INTO t DEFAULT VALUES RETURNING id")).containsExactly("401");
        }
    }

    @Test
    void stepsSeeAndChangeTheValues() {
        open(Engine.POSTGRES_15, SOURCE, "CREATE TABLE t (%s)".formatted(COLUMNS.replace("name", "title")));

        DataflowBuilder.from(Jdbc.read(source, "s"))
                .filter(row -> (Integer) row.get("id") <= 2)
                .step(row -> row.get("id").equals(1) ? row.with("price", 7) : row)
                .step(row -> row.renamed("name", "title"))
                .writer(Jdbc.insert(source, "t"))
                .run();

        assertThat(lines("SELECT id, price, title FROM t ORDER BY id")).containsExactly("1,7.000,Z", "2,0.250,Zo");
    }
}
