package dev.dataflow.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.DataflowBuilder;
import dev.dataflow.DataflowException;
import dev.dataflow.Guarantee;
import dev.dataflow.Position;
import dev.dataflow.Reader;
import dev.dataflow.Rejection;
import dev.dataflow.Result;
import dev.dataflow.RunContext;
import dev.dataflow.RunOptions;
import dev.dataflow.Writer;
import dev.dataflow.spring.batch.SpringBatch;
import dev.dataflow.testing.RecordingJournal;
import dev.dataflow.testing.TestDatabase;
import jakarta.persistence.CascadeType;
import jakarta.persistence.Column;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.OneToMany;
import jakarta.persistence.Version;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.batch.infrastructure.item.database.JpaCursorItemReader;
import org.springframework.batch.infrastructure.item.database.JpaItemWriter;
import org.springframework.batch.infrastructure.item.support.SynchronizedItemStreamReader;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.config.EnableJpaRepositories;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.orm.jpa.JpaTransactionManager;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;
import org.springframework.orm.jpa.vendor.HibernateJpaVendorAdapter;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

class TransactionsTest {
    private static TestDatabase database;
    private static AnnotationConfigApplicationContext application;
    private static PlatformTransactionManager transactionManager;
    private static Products repository;

    @Entity(name = "product")
    static class Product {
        @Id
        @GeneratedValue
        Long id;

        @Version
        Long version;

        @Column(unique = true, length = 5)
        String sku;

        @ElementCollection
        List<String> tags = new ArrayList<>();

        @OneToMany(cascade = CascadeType.ALL)
        List<Part> parts = new ArrayList<>();

        static Product of(String sku) {
            Product product = new Product();
            product.sku = sku;
            product.tags.add("new");
            product.parts.add(new Part());
            return product;
        }
    }

    @Entity(name = "part")
    static class Part {
        @Id
        @GeneratedValue(strategy = GenerationType.IDENTITY)
        long id;
    }

    interface Products extends JpaRepository<Product, Long> {}

    @EnableJpaRepositories(considerNestedRepositories = true)
    static class Repositories {}

    @BeforeAll
    static void start() {
        database = TestDatabase.create(TestDatabase.Kind.POSTGRES);
        LocalContainerEntityManagerFactoryBean factory = new LocalContainerEntityManagerFactoryBean();
        factory.setDataSource(database);
        factory.setJpaVendorAdapter(new HibernateJpaVendorAdapter());
        factory.setManagedTypes(PersistenceManagedTypes.of(Product.class.getName(), Part.class.getName()));
        factory.setJpaPropertyMap(Map.of("hibernate.hbm2ddl.auto", "create-only"));
        application = new AnnotationConfigApplicationContext();
        application.registerBean("entityManagerFactory", LocalContainerEntityManagerFactoryBean.class, () -> factory);
        application.registerBean("transactionManager", JpaTransactionManager.class, () -> new JpaTransactionManager());
        application.register(Repositories.class);
        application.refresh();
        transactionManager = application.getBean(PlatformTransactionManager.class);
        repository = application.getBean(Products.class);
    }

    @AfterAll
    static void stop() throws Exception {
        if (application != null) {
            application.close();
            database.close();
        }
    }

    @BeforeEach
    void empty() {
        database.execute("TRUNCATE product, part CASCADE");
    }

    static Writer<Product> saveAll() {
        Writer<Product> products = Transactions.writer(transactionManager, repository::saveAll);
        return products;
    }

    static Stream<Named<Supplier<Writer<? super Product>>>> writers() {
        return Stream.of(
                Named.of("persist", () -> Jpa.persist(transactionManager)),
                Named.of("merge", () -> Jpa.merge(transactionManager)),
                Named.of("saveAll", TransactionsTest::saveAll),
                Named.of(
                        "item writer",
                        () -> SpringBatch.transactionalWriter(
                                transactionManager,
                                new JpaItemWriter<Product>(application.getBean(EntityManagerFactory.class)))));
    }

    @ParameterizedTest
    @MethodSource("writers")
    void onlyTheOffendingEntitiesAreRejected(Supplier<Writer<? super Product>> writer) {
        Result result = DataflowBuilder.from(List.of("a", "b", "too long", "c", "d", "a", "e"))
                .step(Product::of)
                .writer(writer.get())
                .batchSize(100)
                .run();

        assertThat(result.rejections()).extracting(Rejection::position).containsExactly(3L, 6L);
        assertThat(result.rejections().get(1).reason()).contains("duplicate key");
        assertThat(skus()).isEqualTo("a,b,c,d,e");
        assertThat(Stream.of("product_tags", "product_part", "part").map(database::count))
                .containsOnly(5L);
        assertThat(database.value("SELECT count(DISTINCT version) FROM product"))
                .isEqualTo("1");
    }

    @ParameterizedTest
    @MethodSource("writers")
    void entitiesAreWrittenAgainWholeWhenALaterWriterRefusesAnItem(Supplier<Writer<? super Product>> writer) {
        database.execute("DROP TABLE IF EXISTS audit", "CREATE TABLE audit (sku TEXT CHECK (sku NOT IN ('b', 'e')))");
        JdbcTemplate jdbc = new JdbcTemplate(database);
        Writer<Product> audit = Transactions.writer(
                transactionManager,
                items -> items.forEach(product -> jdbc.update("INSERT INTO audit VALUES (?)", product.sku)));

        Result result = DataflowBuilder.from(List.of("a", "b", "c", "too long", "d", "e", "f"))
                .step(Product::of)
                .writer(writer.get())
                .writer(audit)
                .batchSize(100)
                .run();

        assertThat(result.rejections()).extracting(Rejection::position).containsExactly(2L, 4L, 6L);
        assertThat(skus()).isEqualTo("a,c,d,f");
        assertThat(Stream.of("audit", "product_tags", "product_part", "part").map(database::count))
                .containsOnly(4L);
        assertThat(database.value("SELECT count(DISTINCT version) FROM product"))
                .isEqualTo("1");
    }

    @ParameterizedTest
    @MethodSource("writers")
    void aBatchThatFailsLaterLeavesNothingAndResumesOnce(Supplier<Writer<? super Product>> writer) {
        RecordingJournal journal = new RecordingJournal(database);
        assertThatThrownBy(() -> count(writer.get(), journal, "5")).hasMessage("down");
        assertThat(skus()).isEqualTo("1,2,3");

        assertThat(count(writer.get(), journal, "none").rejections()).isEmpty();
        assertThat(skus()).isEqualTo("1,2,3,4,5,6,7");
        assertThat(journal.last().guarantee()).isEqualTo(Guarantee.EXACTLY_ONCE);
    }

    @Test
    void aJdbcTemplateJoinsUnderEitherManager() {
        JdbcTemplate jdbc = new JdbcTemplate(database);
        for (PlatformTransactionManager manager : List.of(transactionManager, new JdbcTransactionManager(database))) {
            empty();
            Writer<String> inserts = Transactions.writer(manager, skus -> {
                for (String sku : skus) {
                    jdbc.update("INSERT INTO product (id, version, sku) VALUES (nextval('product_seq'), 0, ?)", sku);
                }
            });
            Result result = DataflowBuilder.from(List.of("a", "too long", "b"))
                    .writer(inserts)
                    .batchSize(100)
                    .run();
            assertThat(result.rejected()).isEqualTo(1);
            assertThat(skus()).isEqualTo("a,b");
        }
    }

    @Test
    void aFaultOfTheTargetRejectsNothing() {
        Writer<String> broken = Transactions.writer(
                transactionManager, skus -> new JdbcTemplate(database).update("DELETE FROM missing"));
        assertThatThrownBy(
                        () -> DataflowBuilder.from(List.of("a")).writer(broken).run())
                .hasMessageContaining("missing")
                .hasMessageNotContaining("rejected");
    }

    @Test
    void theCallersOwnTransactionIsLeftAlone() {
        new TransactionTemplate(transactionManager).executeWithoutResult(status -> {
            repository.saveAndFlush(Product.of("outer"));
            DataflowBuilder.from(List.of(Product.of("a"))).writer(saveAll()).run();
            assertThat(repository.count()).isEqualTo(2);
            status.setRollbackOnly();
        });
        assertThat(skus()).isEqualTo("a");
    }

    @Test
    void aJpaCursorsEntitiesLoadTheirCollectionsInAStepAndItResumes() {
        repository.saveAll(Stream.of("a", "b", "c").map(Product::of).toList());
        RunOptions options = RunOptions.defaults().withJournal(new RecordingJournal());
        List<String> seen = new ArrayList<>();

        for (RunOptions attempt : List.of(options.withLimit(2), options)) {
            var cursor = new JpaCursorItemReader<Product>(application.getBean(EntityManagerFactory.class));
            cursor.setQueryString("SELECT p FROM product p ORDER BY p.sku");
            DataflowBuilder.from(SpringBatch.reader(new SynchronizedItemStreamReader<>(cursor)))
                    .step(product -> product.sku + product.tags.size())
                    .writer(seen::add)
                    .build()
                    .run(attempt);
        }

        assertThat(seen).containsExactly("a1", "b1", "c1");
    }

    private static String skus() {
        return database.value("SELECT string_agg(sku, ',' ORDER BY sku) FROM product");
    }

    /** Writes the products 1 to 7 in threes; a second writer fails at one, after the first has flushed it. */
    private static Result count(Writer<? super Product> writer, RecordingJournal journal, String failing) {
        Reader<Product> products = new Reader<>() {
            private int number;

            @Override
            public void open(RunContext context) {
                number = context.resumeFrom().map(Integer::valueOf).orElse(0);
            }

            @Override
            public Product read() {
                return number == 7 ? null : Product.of(Integer.toString(++number));
            }

            @Override
            public Position position() {
                String place = Integer.toString(number);
                return () -> place;
            }
        };
        Writer<Product> second = Transactions.writer(transactionManager, items -> {
            if (items.stream().anyMatch(product -> product.sku.equals(failing))) {
                throw new DataflowException("down");
            }
        });
        return DataflowBuilder.from(products)
                .writer(writer)
                .writer(second)
                .batchSize(3)
                .build()
                .run(RunOptions.defaults().withJournal(journal));
    }
}
