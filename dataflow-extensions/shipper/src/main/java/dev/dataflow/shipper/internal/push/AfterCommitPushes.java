package dev.dataflow.shipper.internal.push;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.transaction.support.TransactionSynchronization;

/** Holds a transaction's pushes to a queue that cannot be part of it, until it has committed. */
final class AfterCommitPushes implements TransactionSynchronization {
    private static final Logger LOG = LoggerFactory.getLogger(AfterCommitPushes.class);

    private final List<Push> pushes = new ArrayList<>();
    private final IdentityHashMap<Object, Integer> pushesBefore = new IdentityHashMap<>();

    private record Push(String model, Runnable append) {}

    static void defer(String model, Runnable append) {
        TransactionState.current(AfterCommitPushes.class, AfterCommitPushes::new)
                .pushes
                .add(new Push(model, append));
    }

    /** Ahead of the application's listeners, whose own pushes are later ones. */
    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    @Override
    public void savepoint(Object savepoint) {
        pushesBefore.put(savepoint, pushes.size());
    }

    @Override
    public void savepointRollback(Object savepoint) {
        // A savepoint that is not known was set before the first push.
        int kept = Math.min(pushes.size(), pushesBefore.getOrDefault(savepoint, 0));
        pushes.subList(kept, pushes.size()).clear();
    }

    /** Not {@code afterCommit}: an exception from there would tell the caller that a committed transaction had failed. */
    @Override
    public void afterCompletion(int status) {
        if (status == STATUS_UNKNOWN && !pushes.isEmpty()) {
            LOG.error(
                    "A transaction may or may not have committed, so its {} pushes were not queued. Reindex {}.",
                    pushes.size(),
                    modelsOf(pushes));
        }
        if (status != STATUS_COMMITTED) {
            return;
        }
        for (int done = 0; done < pushes.size(); done++) {
            try {
                pushes.get(done).append.run();
            } catch (RuntimeException e) {
                List<Push> lost = pushes.subList(done, pushes.size());
                LOG.error(
                        "A transaction has committed, but {} of its pushes could not be queued. Reindex {}. {}",
                        lost.size(),
                        modelsOf(lost),
                        e.getMessage());
                return;
            }
        }
    }

    private static List<String> modelsOf(List<Push> some) {
        return some.stream().map(Push::model).distinct().toList();
    }
}
