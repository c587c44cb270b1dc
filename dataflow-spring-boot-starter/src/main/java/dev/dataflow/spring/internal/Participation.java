package dev.dataflow.spring.internal;

import dev.dataflow.DataflowException;
import java.lang.reflect.UndeclaredThrowableException;
import java.sql.Connection;
import javax.sql.DataSource;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.DefaultTransactionDefinition;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/** Makes a transaction manager run its next transaction on a given connection. */
public interface Participation {

    /** The application's code. */
    interface Body {
        void run() throws Exception;
    }

    DataSource dataSource();

    /** Gives what puts the written objects back as they were, for when the transaction is rolled back later. */
    Runnable run(Connection connection, Body body) throws Exception;

    /**
     * A manager that finds a resource bound to the thread begins its transaction on that. Whatever the caller of the
     * dataflow has open is set aside meanwhile.
     */
    static void withResource(PlatformTransactionManager manager, Object key, Object holder, Body body)
            throws Exception {
        var outside = new DefaultTransactionDefinition(TransactionDefinition.PROPAGATION_NOT_SUPPORTED);
        try {
            new TransactionTemplate(manager, outside).executeWithoutResult(suspended -> {
                Object callers = TransactionSynchronizationManager.unbindResourceIfPossible(key);
                TransactionSynchronizationManager.bindResource(key, holder);
                try {
                    new TransactionTemplate(manager).executeWithoutResult(status -> unchecked(body));
                } finally {
                    TransactionSynchronizationManager.unbindResourceIfPossible(key);
                    if (callers != null) {
                        TransactionSynchronizationManager.bindResource(key, callers);
                    }
                }
            });
        } catch (UndeclaredThrowableException e) {
            throw e.getCause() instanceof Exception checked ? checked : e;
        }
    }

    private static void unchecked(Body body) {
        try {
            body.run();
        } catch (RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw new UndeclaredThrowableException(e);
        }
    }

    static DataflowException unsupported(PlatformTransactionManager manager) {
        return new DataflowException(
                ("A %s cannot join a batch's transaction here. Give the JdbcTransactionManager, or for"
                                + " entities the JpaTransactionManager, of one data source. JPA needs the dependency"
                                + " org.springframework.boot:spring-boot-starter-data-jpa.")
                        .formatted(manager.getClass().getSimpleName()));
    }
}
