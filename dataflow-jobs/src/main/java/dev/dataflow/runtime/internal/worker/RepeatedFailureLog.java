package dev.dataflow.runtime.internal.worker;

import dev.dataflow.DataflowException;
import dev.dataflow.job.StoreException;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs the failure of something that is tried again and again once when it begins, and not at each try. */
final class RepeatedFailureLog {
    /** How long a command waits for the store's database to come back, once it has work in hand. */
    private static final Duration LONGEST_OUTAGE = Duration.ofMinutes(2);

    static final Duration PAUSE = Duration.ofMillis(250);

    private static final Logger LOG = LoggerFactory.getLogger(RepeatedFailureLog.class);

    private final String what;
    private boolean ongoing;
    private long since;

    RepeatedFailureLog(String what) {
        this.what = what;
    }

    void failed(Throwable failure) {
        if (ongoing) {
            return;
        }
        ongoing = true;
        since = System.nanoTime();
        if (failure instanceof DataflowException) {
            LOG.warn("{} failed, and will be tried again: {}", what, failure.getMessage());
        } else {
            LOG.warn("{} failed, and will be tried again", what, failure);
        }
    }

    /** Notes a failure that may pass, and throws one that will not or that has gone on for too long. */
    void bear(StoreException failure) {
        if (!failure.isPassing() || (ongoing && System.nanoTime() - since > LONGEST_OUTAGE.toNanos())) {
            throw failure;
        }
        failed(failure);
    }

    void over() {
        if (ongoing) {
            ongoing = false;
            LOG.info("{} works again", what);
        }
    }
}
