package dev.dataflow.contracts;

import com.zaxxer.hikari.HikariDataSource;
import dev.dataflow.Guarantee;
import dev.dataflow.Reader;
import dev.dataflow.Writer;
import dev.dataflow.jdbc.Jdbc;
import dev.dataflow.spring.batch.SpringBatch;
import dev.dataflow.testing.TestDatabase;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.function.Executable;
import org.springframework.batch.infrastructure.item.database.builder.JdbcBatchItemWriterBuilder;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.support.JdbcTransactionManager;

/** The readers and writers of tables, on one kind of database. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class DatabaseContracts {
    private final TestDatabase.Kind kind;
    private final HikariDataSource pool = new HikariDataSource();
    private final JdbcTemplate jdbc = new JdbcTemplate(pool);
    private TestDatabase database;

    DatabaseContracts(TestDatabase.Kind kind) {
        this.kind = kind;
    }

    @BeforeAll
    void createDatabase() {
        database = kind.create();
        pool.setJdbcUrl(database.url());
        pool.setMinimumIdle(1);
        jdbc.execute("CREATE TABLE articles (id INTEGER PRIMARY KEY, name VARCHAR(20) NOT NULL)");
    }

    @AfterAll
    void dropDatabase() throws IOException {
        pool.close();
        if (database != null) {
            database.close();
        }
    }

    @Nested
    class TableReading extends ArticleReaderContract {
        @Override
        protected void resetSource() {
            jdbc.execute(
                    "CREATE TABLE IF NOT EXISTS offers (place INTEGER PRIMARY KEY, id VARCHAR(9), name VARCHAR(20))");
            jdbc.execute("DELETE FROM offers");
            jdbc.execute(
                    "INSERT INTO offers VALUES (4, '3', 'Pot'), (1, '1', 'Tea'), (2, 'many', 'Bad'), (3, '2', 'Thé, \"vert\"')");
        }

        @Override
        protected Reader<Article> newReader() {
            return Jdbc.read(pool, "offers", Article.class);
        }

        @Override
        protected Optional<Executable> sourceLoss() {
            return Optional.of(() -> jdbc.execute("DROP TABLE offers"));
        }
    }

    @Nested
    class QueryReading extends TableReading {
        @Override
        protected Reader<Article> newReader() {
            return Jdbc.query(pool, "SELECT * FROM offers WHERE place > ?", 0)
                    .orderedBy("place")
                    .as(Article.class);
        }
    }

    @Nested
    class Insert extends TableWriterContract {
        Insert() {
            super(Guarantee.EXACTLY_ONCE);
        }

        @Override
        protected Writer<? super Article> newWriter() {
            return Jdbc.insert(pool, "articles");
        }
    }

    @Nested
    class InsertElsewhere extends TableWriterContract {
        InsertElsewhere() {
            super(Guarantee.NEVER_RERUN);
        }

        @Override
        protected Writer<? super Article> newWriter() {
            return Jdbc.insert(pool, "articles");
        }
    }

    @Nested
    class Upsert extends TableWriterContract {
        Upsert() {
            super(Guarantee.EXACTLY_ONCE);
        }

        @Override
        protected Writer<? super Article> newWriter() {
            return Jdbc.upsert(pool, "articles", "id");
        }
    }

    @Nested
    class UpsertElsewhere extends TableWriterContract {
        UpsertElsewhere() {
            super(Guarantee.AT_LEAST_ONCE);
        }

        @Override
        protected Writer<? super Article> newWriter() {
            return Jdbc.upsert(pool, "articles", "id");
        }
    }

    @Nested
    class Replace extends TableWriterContract {
        Replace() {
            super(Guarantee.ALL_OR_NOTHING);
        }

        @Override
        protected Writer<? super Article> newWriter() {
            return Jdbc.replace(pool, "articles").allowingRejections();
        }

        @Override
        protected void resetTarget() {
            super.resetTarget();
            jdbc.execute("INSERT INTO articles VALUES (7, 'Old')");
        }

        @Override
        protected Optional<DataSource> jobDataSource() {
            return Optional.of(pool);
        }
    }

    @Nested
    class Transactional extends TableWriterContract {
        Transactional() {
            super(Guarantee.EXACTLY_ONCE);
        }

        @Override
        protected Writer<? super Article> newWriter() {
            return Jdbc.transactional(pool, DatabaseContracts::insert);
        }
    }

    @Nested
    class SpringBatchTransactional extends TableWriterContract {
        SpringBatchTransactional() {
            super(Guarantee.EXACTLY_ONCE);
        }

        @Override
        protected Writer<? super Article> newWriter() {
            return SpringBatch.transactionalWriter(
                    new JdbcTransactionManager(pool),
                    new JdbcBatchItemWriterBuilder<Article>()
                            .dataSource(pool)
                            .sql("INSERT INTO articles VALUES (:id, :name)")
                            .beanMapped()
                            .build());
        }
    }

    private static void insert(Connection connection, List<Article> articles) throws SQLException {
        try (PreparedStatement insert = connection.prepareStatement("INSERT INTO articles VALUES (?, ?)")) {
            for (Article article : articles) {
                insert.setInt(1, article.id());
                insert.setString(2, article.name());
                insert.executeUpdate();
            }
        }
    }

    abstract class TableWriterContract extends ArticleWriterContract {
        private final Guarantee guarantee;

        TableWriterContract(Guarantee guarantee) {
            this.guarantee = guarantee;
        }

        @Override
        protected void resetTarget() {
            jdbc.execute("DELETE FROM articles");
        }

        @Override
        protected List<Article> readTarget() {
            return jdbc.query(
                    "SELECT id, name FROM articles ORDER BY id",
                    (row, number) -> new Article(row.getInt(1), row.getString(2)));
        }

        @Override
        protected Guarantee guarantee() {
            return guarantee;
        }

        @Override
        protected Optional<Article> refusedItem() {
            return NAMELESS;
        }

        @Override
        protected Optional<DataSource> jobDataSource() {
            return guarantee == Guarantee.EXACTLY_ONCE ? Optional.of(pool) : Optional.empty();
        }
    }
}
