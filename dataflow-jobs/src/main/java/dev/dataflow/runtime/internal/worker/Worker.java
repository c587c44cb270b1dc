package dev.dataflow.runtime.internal.worker;

import dev.dataflow.job.StoreException;
import dev.dataflow.job.internal.RegisteredType;
import dev.dataflow.runtime.JobMessenger;
import dev.dataflow.runtime.internal.attempt.Attempt;
import dev.dataflow.runtime.internal.attempt.LogScope;
import dev.dataflow.runtime.internal.database.StoreSql;
import dev.dataflow.runtime.internal.store.JobLease;
import dev.dataflow.runtime.internal.store.WorkerStore;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** One worker's identity, lease and running attempts, for a {@code worker}, {@code run-pending} or {@code execute}. */
public final class Worker implements AutoCloseable {
    private static final String PROCESS =
            hostName() + ":" + ProcessHandle.current().pid();

    public enum Kind {
        /** Runs one given job, and its partitions. */
        SINGLE,
        /** Runs jobs until none is due. */
        DRAINING,
        ENDLESS
    }

    private final WorkerContext context;
    private final Heartbeat heartbeat;
    private final Kind kind;
    private final int concurrency;
    private final @Nullable JobMessenger messenger;
    private final String name = PROCESS + ":" + UUID.randomUUID().toString().substring(24);
    private final Set<Attempt> held = ConcurrentHashMap.newKeySet();
    private final WakeSignal signal = new WakeSignal();
    private final CountDownLatch closed = new CountDownLatch(1);
    private Set<JobLease> unknown = Set.of();
    private volatile Set<JobLease> orphans = Set.of();
    private volatile @Nullable Long stoppingSince;
    private boolean left;

    Worker(WorkerContext context, Heartbeat heartbeat, Kind kind, int concurrency, @Nullable JobMessenger messenger) {
        this.messenger = messenger;
        this.context = context;
        this.heartbeat = heartbeat;
        this.kind = kind;
        this.concurrency = concurrency;
    }

    void enter() {
        context.database().prepare();
        try {
            context.database().change(this::renew);
        } catch (StoreException e) {
            // A worker outlasts an outage, and its heartbeat enters it afterwards.
            if (kind != Kind.ENDLESS || !e.isPassing()) {
                throw e;
            }
        }
        LogScope.capture();
        heartbeat.join(this);
    }

    String name() {
        return name;
    }

    Kind kind() {
        return kind;
    }

    int concurrency() {
        return concurrency;
    }

    /** Raised whenever there may be something to do. */
    WakeSignal signal() {
        return signal;
    }

    boolean awaitsNews() {
        return kind == Kind.ENDLESS && messenger == null;
    }

    /** With a messenger, {@code run-pending} leaves every job to the workers, and they share out the types. */
    boolean takes(RegisteredType type) {
        return messenger == null || kind == Kind.SINGLE || (kind == Kind.ENDLESS && messenger.takes(type.name()));
    }

    Optional<JobMessenger> messenger() {
        return Optional.ofNullable(messenger);
    }

    /** A transaction that others may end if this worker's lease runs out while it is open. */
    <T> T transaction(Function<StoreSql, T> work) {
        return context.database()
                .as(JobLease.ownerOf(name), () -> context.database().transaction(work));
    }

    void change(Consumer<StoreSql> work) {
        transaction(sql -> {
            work.accept(sql);
            return true;
        });
    }

    void renew(StoreSql sql) {
        if (!hasLeft()) {
            Duration lease = context.settings().lease();
            new WorkerStore(sql).beat(name, context.types().names(), concurrency, lease);
        }
    }

    private synchronized boolean hasLeft() {
        return left;
    }

    void hold(Attempt attempt) {
        held.add(attempt);
    }

    void release(Attempt attempt) {
        held.remove(attempt);
    }

    List<Attempt> held() {
        return List.copyOf(held);
    }

    boolean holdsNothing() {
        return held.isEmpty();
    }

    /** The store says that this worker holds these too. One beat may race with a claim; two in a row do not. */
    void heardOfUnknown(Set<JobLease> leases) {
        Set<JobLease> twice = new HashSet<>(leases);
        twice.retainAll(unknown);
        orphans = twice;
        unknown = leases;
    }

    /** The jobs that nobody is running for it, because the answer to a claim or to an ending was lost. */
    Set<JobLease> orphans() {
        Set<JobLease> lost = new HashSet<>(orphans);
        // A slow claim may have been answered since the last beat.
        held.forEach(attempt -> lost.remove(attempt.lease));
        return lost;
    }

    synchronized void stop() {
        if (stoppingSince == null) {
            stoppingSince = System.nanoTime();
        }
        signal.raise();
    }

    boolean isStopping() {
        return stoppingSince != null;
    }

    boolean hasBeenStoppingFor(Duration time) {
        Long since = stoppingSince;
        return since != null && System.nanoTime() - since >= time.toNanos();
    }

    /** Whether a shutdown has waited long enough for its jobs to be stored, and leaves them to their leases. */
    boolean isOutOfTime() {
        return hasBeenStoppingFor(longestShutdown());
    }

    private Duration longestShutdown() {
        return context.settings().shutdownWait().plus(Attempt.PATIENCE.multipliedBy(2));
    }

    void awaitClosed() throws InterruptedException {
        if (!closed.await(longestShutdown().plusSeconds(2).toMillis(), TimeUnit.MILLISECONDS)) {
            LoggerFactory.getLogger(Worker.class).warn("Worker {} did not stop; others will recover its jobs", name);
        }
    }

    @Override
    public void close() {
        boolean entered = heartbeat.isOfThisProcess(name);
        synchronized (this) {
            left = true;
        }
        heartbeat.leave(this);
        try {
            if (entered) {
                context.database().change(sql -> new WorkerStore(sql).remove(name));
            }
        } catch (StoreException e) {
            LoggerFactory.getLogger(Worker.class).debug("Worker {} is left to its lease", name, e);
        } finally {
            closed.countDown();
        }
    }

    private static String hostName() {
        try {
            String host = InetAddress.getLocalHost().getHostName();
            return host.substring(0, Math.min(host.length(), 100));
        } catch (UnknownHostException e) {
            return "unknown";
        }
    }
}
