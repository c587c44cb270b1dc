package dev.dataflow.shipper.internal.push;

import java.util.function.Supplier;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Keeps things with a transaction as its synchronizations, which Spring suspends, resumes and clears along with it. */
final class TransactionState {
    private TransactionState() {}

    /** This thread's transaction's synchronization of the type, registered now if it has none. */
    static <T extends TransactionSynchronization> T current(Class<T> type, Supplier<T> create) {
        for (TransactionSynchronization registered : TransactionSynchronizationManager.getSynchronizations()) {
            if (type.isInstance(registered)) {
                return type.cast(registered);
            }
        }
        T created = create.get();
        TransactionSynchronizationManager.registerSynchronization(created);
        return created;
    }
}
