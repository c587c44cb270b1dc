package dev.dataflow.shipper.internal.push;

import jakarta.transaction.Synchronization;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.hibernate.engine.spi.SessionImplementor;
import org.springframework.orm.jpa.EntityManagerHolder;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Holds a JPA transaction's pushes until Hibernate's last flush. Only then does it hold the locks on the rows that it
 * changes, which give two transactions' changes of one row the order of their commits.
 */
final class AfterFlushPushes implements TransactionSynchronization {
    private final List<Runnable> appends = new ArrayList<>();
    private boolean flushed;

    /** Returns false if the transaction is not Hibernate's, or is past its flush. */
    static boolean tryToDefer(Runnable append) {
        Optional<SessionImplementor> session = sessions().findFirst();
        if (session.isEmpty()) {
            return false;
        }
        AfterFlushPushes waiting =
                TransactionState.current(AfterFlushPushes.class, () -> new AfterFlushPushes().on(session.get()));
        return !waiting.flushed && waiting.appends.add(append);
    }

    /** The sessions of this thread that are in a transaction. */
    static Stream<SessionImplementor> sessions() {
        return TransactionSynchronizationManager.getResourceMap().values().stream()
                .filter(EntityManagerHolder.class::isInstance)
                .map(holder -> ((EntityManagerHolder) holder).getEntityManager())
                .filter(manager -> manager.getDelegate() instanceof SessionImplementor)
                .map(manager -> (SessionImplementor) manager.getDelegate())
                .filter(SessionImplementor::isTransactionInProgress);
    }

    /** Hibernate calls a synchronization after its flush. Its own kinds of callback differ between versions 6 and 7. */
    private AfterFlushPushes on(SessionImplementor session) {
        session.getTransactionCoordinator().getLocalSynchronizations().registerSynchronization(new Synchronization() {
            @Override
            public void beforeCompletion() {
                flushed = true;
                appends.forEach(Runnable::run);
            }

            @Override
            public void afterCompletion(int status) {}
        });
        return this;
    }

    /** A session that outlives a rollback may keep the callback, and call it in its next transaction. */
    @Override
    public void afterCompletion(int status) {
        appends.clear();
    }
}
