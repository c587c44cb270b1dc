package dev.dataflow.shipper.jpa;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.autoconfigure.DataflowAutoConfiguration;
import dev.dataflow.shipper.Change;
import dev.dataflow.shipper.Shipper;
import dev.dataflow.shipper.Shipping;
import dev.dataflow.shipper.Subscriber;
import dev.dataflow.shipper.autoconfigure.DataflowShipperAutoConfiguration;
import dev.dataflow.testing.TestDatabase;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.FetchType;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.orm.jpa.JpaTransactionManager;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;
import org.springframework.orm.jpa.SharedEntityManagerCreator;
import org.springframework.orm.jpa.vendor.HibernateJpaVendorAdapter;
import org.springframework.transaction.support.TransactionTemplate;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class EntityPushTest {
    private final List<Change> received = new CopyOnWriteArrayList<>();
    private final AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext();
    private TestDatabase database;
    private EntityManager entities;
    private TransactionTemplate transaction;
    private Shipper shipper;
    private long id;

    @Entity(name = "shipped_book")
    static class Book {
        @Id
        @GeneratedValue
        Long id;

        String title;
        int stock;

        @ManyToOne(fetch = FetchType.LAZY)
        Book sequel;

        @ElementCollection
        List<String> tags = new ArrayList<>();
    }

    @BeforeAll
    void start() {
        database = TestDatabase.create(TestDatabase.Kind.POSTGRES);
        LocalContainerEntityManagerFactoryBean factory = new LocalContainerEntityManagerFactoryBean();
        factory.setDataSource(database);
        factory.setJpaVendorAdapter(new HibernateJpaVendorAdapter());
        factory.setPackagesToScan(getClass().getPackageName());
        factory.setJpaPropertyMap(Map.of("hibernate.hbm2ddl.auto", "create"));
        context.registerBean("dataSource", DataSource.class, () -> database, bean -> bean.setDestroyMethodName(""));
        context.registerBean("entityManagerFactory", LocalContainerEntityManagerFactoryBean.class, () -> factory);
        context.registerBean(Subscriber.class, () -> Subscriber.of("list", () -> received::add));
        TestPropertyValues.of("dataflow.shipper.subscribers=list").applyTo(context);
        context.register(DataflowAutoConfiguration.class, DataflowShipperAutoConfiguration.class);
        context.refresh();
        entities = SharedEntityManagerCreator.createSharedEntityManager(factory.getObject());
        transaction = new TransactionTemplate(new JpaTransactionManager(factory.getObject()));
        shipper = context.getBean(Shipper.class);
    }

    @BeforeEach
    void addBook() {
        Book book = new Book();
        book.title = "Old";
        book.tags.add("tag");
        transaction.executeWithoutResult(status -> entities.persist(book));
        id = book.id;
    }

    @AfterAll
    void stop() throws IOException {
        context.close();
        if (database != null) {
            database.close();
        }
    }

    /** What is shipped after a transaction on the book. */
    private List<Change> shipped(Consumer<Book> work) {
        received.clear();
        transaction.executeWithoutResult(status -> work.accept(entities.find(Book.class, id)));
        context.getBean(Shipping.class).shipAll();
        return received;
    }

    private Map<String, Object> fields(Consumer<Book> work) {
        assertThat(shipped(work)).hasSize(1);
        return received.get(0).fields();
    }

    @Test
    void pushesOnlyWhatChanged() {
        assertThat(shipped(shipper::pushEntity)).isEmpty();
        assertThat(shipped(book -> {
                    book.stock = 3;
                    shipper.pushEntity(book);
                }))
                .containsExactly(new Change("book", "" + id, Change.Kind.UPDATE, Map.of("stock", 3)));
    }

    @Test
    void looksOnlyAtNamedFieldsAndGivesReferencesAsIds() {
        assertThat(fields(book -> {
                    book.stock = 3;
                    book.sequel = book;
                    shipper.pushEntity(book, "title", "sequel", "tags");
                }))
                .isEqualTo(Map.of("sequel", (int) id, "tags", List.of("tag")));
    }

    @Test
    void missesNoChangeThatWasFlushedOrChangedBack() {
        assertThat(fields(book -> {
                    book.title = "Flushed";
                    entities.flush();
                    shipper.pushEntity(book);
                }))
                .containsEntry("title", "Flushed");
        assertThat(fields(book -> {
                    book.stock = 1;
                    shipper.pushEntity(book);
                    book.stock = 0;
                    shipper.pushEntity(book);
                }))
                .containsEntry("stock", 0);
    }

    @Test
    void pushesAllOfANewOrDetachedEntityAndDeletesARemovedOne() {
        Book added = new Book();
        assertThat(fields(book -> {
                    entities.persist(added);
                    shipper.pushEntity(added);
                }))
                .containsOnlyKeys("id", "title", "stock", "sequel");
        shipper.pushEntity(added);
        assertThat(fields(book -> {})).containsOnlyKeys("id", "title", "stock", "sequel");
        assertThat(shipped(book -> {
                    entities.remove(book);
                    shipper.pushEntity(book);
                }))
                .extracting(Change::kind)
                .containsExactly(Change.Kind.DELETE);
        assertThatThrownBy(() -> shipper.pushEntity(new Book())).hasMessageContaining("after it has been saved");
        assertThatThrownBy(() -> shipper.pushEntity("text")).hasMessageContaining("no JPA entity");
    }

    @Test
    void anEntityThatIsNoLongerInTheDatabaseIsNotPutBackInTheIndex() {
        assertThatThrownBy(() -> shipped(book -> {
                    entities.remove(book);
                    entities.flush();
                    shipper.pushEntity(book);
                }))
                .hasMessageContaining("call delete");
    }

    @Test
    void shipsNothingWhenTheLastFlushFails() {
        assertThatThrownBy(() -> shipped(book -> {
                    book.title = "too long".repeat(100);
                    shipper.pushEntity(book);
                }))
                .hasMessageContaining("too long");
        assertThat(shipped(book -> {})).isEmpty();
    }

    @Test
    void theLastToCommitWinsThoughItPushedFirst() {
        Map<String, Object> fields = fields(book -> {
            book.title = "Pushed first";
            shipper.pushEntity(book);
            CompletableFuture.runAsync(() -> transaction.executeWithoutResult(status -> {
                        Book same = entities.find(Book.class, id);
                        same.title = "Committed first";
                        shipper.pushEntity(same);
                    }))
                    .join();
        });
        assertThat(database.value("SELECT title FROM shipped_book WHERE id = " + id))
                .isEqualTo("Pushed first");
        assertThat(fields).isEqualTo(Map.of("title", "Pushed first"));
    }
}
