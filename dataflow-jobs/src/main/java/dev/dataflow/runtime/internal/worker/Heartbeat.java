package dev.dataflow.runtime.internal.worker;

import dev.dataflow.runtime.internal.attempt.Attempt;
import dev.dataflow.runtime.internal.database.HeartbeatConnection;
import dev.dataflow.runtime.internal.store.JobLease;
import dev.dataflow.runtime.internal.store.JobQueue;
import dev.dataflow.runtime.internal.store.LogStore;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Renews the leases of all workers in this application, on one thread and one connection, for as long as there are any.
 * Each beat also stores their jobs' new log lines, and learns which jobs have been cancelled or taken over.
 */
public final class Heartbeat {
    private static final Duration LISTENING_SLICE = Duration.ofMillis(100);
    private static final Duration SHORTEST_PATIENCE = Duration.ofSeconds(10);

    private final WorkerContext context;
    private final List<Worker> workers = new CopyOnWriteArrayList<>();
    private final WakeSignal changed = new WakeSignal();
    private @Nullable Thread thread;
    private long beats;
    private @Nullable Long lastOutage;

    Heartbeat(WorkerContext context) {
        this.context = context;
    }

    synchronized void join(Worker worker) {
        workers.add(worker);
        if (thread == null) {
            thread = WorkerThreads.named("heartbeat").newThread(new Beating()::run);
            thread.start();
        }
        changed.raise();
    }

    void leave(Worker worker) {
        workers.remove(worker);
        changed.raise();
    }

    /** Waits a moment for the connection to be given back, once the last worker has left. */
    void awaitEnd() throws InterruptedException {
        Thread last;
        synchronized (this) {
            last = thread;
        }
        if (last != null) {
            last.join(1_000);
        }
    }

    boolean isOfThisProcess(String worker) {
        return workers.stream().anyMatch(own -> own.name().equals(worker));
    }

    /** Whether the store could not be reached at some time since this one. Waits for a fresh beat to be sure. */
    public synchronized boolean hadOutageSince(long nanos) {
        long enough = beats + 2;
        long deadline =
                System.nanoTime() + context.settings().beat().multipliedBy(3).toNanos();
        try {
            while (!knowsOfOutageSince(nanos) && beats < enough && deadline - System.nanoTime() > 0) {
                TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return knowsOfOutageSince(nanos);
    }

    synchronized boolean knowsOfOutageSince(long nanos) {
        return lastOutage != null && lastOutage - nanos >= 0;
    }

    private synchronized void record(boolean succeeded) {
        beats++;
        if (!succeeded) {
            lastOutage = System.nanoTime();
        }
        notifyAll();
    }

    private synchronized boolean endsHere() {
        if (workers.isEmpty()) {
            thread = null;
        }
        return thread == null;
    }

    private final class Beating {
        private final RepeatedFailureLog failures = new RepeatedFailureLog("The heartbeat");
        private final long interval = context.settings().beat().toNanos();
        private @Nullable HeartbeatConnection connection;

        void run() {
            // A short command ends before the first beat, and need not open a connection for it.
            long due = System.nanoTime() + (HeartbeatConnection.isAlwaysAvailable(context.database()) ? interval : 0);
            do {
                try {
                    if (System.nanoTime() - due >= 0) {
                        due = System.nanoTime() + interval;
                        workers.forEach(this::beat);
                        record(true);
                        failures.over();
                    }
                    pause(Duration.ofNanos(Math.max(0, due - System.nanoTime())));
                } catch (InterruptedException | RuntimeException | Error e) {
                    // Even out of memory, as a job may make it: if this thread ended, live jobs would be taken over.
                    record(false);
                    failures.failed(e);
                    disconnect();
                    LockSupport.parkNanos(Math.min(interval, RepeatedFailureLog.PAUSE.toNanos()));
                }
                if (workers.isEmpty()) {
                    disconnect();
                }
            } while (!endsHere());
            disconnect();
        }

        private void beat(Worker worker) {
            HeartbeatConnection line = connect();
            line.write(worker::renew);
            List<Attempt> before = worker.held();
            Map<JobLease, Boolean> inStore = line.read(sql -> new JobQueue(sql).heldBy(worker.name()));
            for (Attempt attempt : before) {
                Boolean cancelled = inStore.remove(attempt.lease);
                if (cancelled == null) {
                    attempt.stop(Attempt.Stop.LOST);
                    continue;
                }
                if (cancelled) {
                    attempt.stop(Attempt.Stop.CANCEL);
                }
                attempt.log.flush(lines -> line.write(sql -> new LogStore(sql).append(attempt.lease, lines)));
            }
            worker.heardOfUnknown(inStore.keySet());
        }

        private void pause(Duration longest) throws InterruptedException {
            boolean wanted = context.settings().listen() && workers.stream().anyMatch(Worker::awaitsNews);
            if (!wanted || !connect().listen()) {
                changed.await(longest);
            } else if (connect().awaitNews(longest.compareTo(LISTENING_SLICE) < 0 ? longest : LISTENING_SLICE)) {
                workers.forEach(worker -> worker.signal().raise());
            }
        }

        private HeartbeatConnection connect() {
            if (connection == null) {
                Duration lease = context.settings().lease();
                connection = new HeartbeatConnection(
                        context.database(), lease.compareTo(SHORTEST_PATIENCE) > 0 ? lease : SHORTEST_PATIENCE);
            }
            return connection;
        }

        private void disconnect() {
            if (connection != null) {
                connection.close();
                connection = null;
            }
        }
    }
}
