package dev.dataflow.worker;

import dev.dataflow.Counts;
import dev.dataflow.job.Job;
import dev.dataflow.worker.AttemptWatcher.Outcome;
import java.util.function.Supplier;
import org.slf4j.LoggerFactory;

/** Tells the watcher of one attempt. A watcher that throws is logged, and changes nothing about the job. */
final class SafeWatch {
    private AttemptWatcher.Watch watch = new AttemptWatcher.Watch() {};

    SafeWatch(Supplier<AttemptWatcher> watcher, Job job) {
        safely(() -> watch = watcher.get().begin(job));
    }

    void committed(Counts counts) {
        safely(() -> watch.committed(counts));
    }

    void end(Ending ending) {
        safely(() -> watch.end(outcomeOf(ending), ending instanceof Ending.Failed failed ? failed.error() : null));
    }

    private static Outcome outcomeOf(Ending ending) {
        if (ending instanceof Ending.Completed || ending instanceof Ending.Split) {
            return Outcome.COMPLETED;
        }
        if (ending instanceof Ending.Failed) {
            return Outcome.FAILED;
        }
        return ending instanceof Ending.Cancelled ? Outcome.CANCELLED : Outcome.INTERRUPTED;
    }

    private static void safely(Runnable call) {
        try {
            call.run();
        } catch (RuntimeException | Error e) {
            LoggerFactory.getLogger(SafeWatch.class).warn("Measuring a job failed", e);
        }
    }
}
