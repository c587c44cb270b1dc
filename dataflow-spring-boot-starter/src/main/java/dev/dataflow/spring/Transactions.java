package dev.dataflow.spring;

import dev.dataflow.jdbc.Jdbc;
import dev.dataflow.jdbc.SqlWrite;
import dev.dataflow.jdbc.TransactionalWriter;
import dev.dataflow.spring.internal.JdbcParticipation;
import dev.dataflow.spring.internal.JpaParticipation;
import dev.dataflow.spring.internal.LentConnection;
import dev.dataflow.spring.internal.Participation;
import java.sql.Connection;
import java.util.List;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.util.ClassUtils;

/** Declares an application's own code, such as {@code repository::saveAll}, to be a transactional writer. */
public final class Transactions {
    private static final boolean HAS_JPA = ClassUtils.isPresent(
                    "org.springframework.orm.jpa.JpaTransactionManager", Transactions.class.getClassLoader())
            && ClassUtils.isPresent("org.hibernate.Session", Transactions.class.getClassLoader());

    private Transactions() {}

    /**
     * Writes items to the database and does nothing else. If it throws because of an item, its work is rolled back and it
     * is called again with fewer.
     *
     * @param <T> the type of the items
     */
    @FunctionalInterface
    public interface Work<T> {
        void write(List<T> items) throws Exception;
    }

    /**
     * A writer whose work runs in the batch's transaction, which everything that uses this transaction manager joins. On
     * the job store's data source, each item is written exactly once.
     *
     * @param manager a {@code DataSourceTransactionManager}, a {@code JdbcTransactionManager}, or a {@code
     *     JpaTransactionManager} on Hibernate
     */
    public static <T> TransactionalWriter<T> writer(PlatformTransactionManager manager, Work<T> work) {
        Participation participation = participation(manager);
        return Jdbc.transactional(participation.dataSource(), new SqlWrite<T>() {
            @Override
            public void write(Connection connection, List<T> items) throws Exception {
                writeUndoably(connection, items);
            }

            @Override
            public Runnable writeUndoably(Connection connection, List<T> items) throws Exception {
                return participation.run(LentConnection.of(connection), () -> work.write(items));
            }
        });
    }

    private static Participation participation(PlatformTransactionManager manager) {
        if (manager instanceof DataSourceTransactionManager jdbc) {
            return new JdbcParticipation(jdbc);
        }
        return jpa(manager);
    }

    static JpaParticipation jpa(PlatformTransactionManager manager) {
        if (!HAS_JPA) {
            throw Participation.unsupported(manager);
        }
        return JpaParticipation.of(manager);
    }
}
