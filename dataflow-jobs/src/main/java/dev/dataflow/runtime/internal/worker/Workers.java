package dev.dataflow.runtime.internal.worker;

import dev.dataflow.DataflowException;
import dev.dataflow.UsageException;
import dev.dataflow.job.Job;
import dev.dataflow.job.RunSummary;
import dev.dataflow.job.internal.RegisteredType;
import dev.dataflow.runtime.Duty;
import dev.dataflow.runtime.JobMessenger;
import dev.dataflow.runtime.internal.database.StoreSql;
import dev.dataflow.runtime.internal.schedule.ScheduledJobs;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Starts the workers of one application, and stops them all before its data source closes. */
public final class Workers implements AutoCloseable {
    private final WorkerContext context;
    private final Supplier<ScheduledJobs> scheduled;
    private final Supplier<List<Duty>> duties;
    private final Heartbeat heartbeat;
    private final Set<Worker> active = new HashSet<>();
    private final @Nullable JobMessenger messenger;
    private boolean closed;

    /** The schedules and duties are asked for when a worker starts, so that they may depend on this. */
    public Workers(
            WorkerContext context,
            Supplier<ScheduledJobs> scheduled,
            Supplier<List<Duty>> duties,
            @Nullable JobMessenger messenger) {
        this.context = context;
        this.scheduled = scheduled;
        this.messenger = messenger;
        this.duties = duties;
        this.heartbeat = new Heartbeat(context);
        context.database().announceTo(jobIds -> wake());
    }

    /** Jobs that this process queues start at once, even where the database cannot announce them. */
    private synchronized void wake() {
        active.stream()
                .filter(Worker::awaitsNews)
                .forEach(worker -> worker.signal().raise());
    }

    public Job execute(RegisteredType type, Function<StoreSql, Long> store) {
        return with(
                admit(Worker.Kind.SINGLE, context.settings().concurrency()),
                worker -> new ForegroundExecution(context, worker, heartbeat).run(type, store));
    }

    public RunSummary dispatch(Worker.Kind kind, int concurrency) {
        return with(admit(kind, concurrency), this::dispatch);
    }

    private RunSummary dispatch(Worker worker) {
        if (worker.kind() == Worker.Kind.ENDLESS) {
            LoggerFactory.getLogger(context.settings().logger())
                    .info("Worker {} is waiting for jobs, {} at a time", worker.name(), worker.concurrency());
        }
        return new JobDispatcher(context, worker, heartbeat, scheduled.get()).run(duties.get());
    }

    /** Starts a worker on a thread of its own, which keeps the application running until it is stopped. */
    public void startInBackground() {
        Worker worker = admit(Worker.Kind.ENDLESS, context.settings().concurrency());
        Thread thread = new Thread(() -> with(worker, this::dispatch), "dataflow-worker");
        thread.setDaemon(false);
        thread.start();
    }

    /** One pass over the jobs of dead workers. */
    public void rescue() {
        new JobRescuer(context, heartbeat, Set::of, context::announceIfEnded).runOnce();
    }

    private synchronized Worker admit(Worker.Kind kind, int concurrency) {
        if (concurrency < 1) {
            throw new UsageException("A concurrency of %d would run nothing. Give 1 or more.".formatted(concurrency));
        }
        if (closed) {
            throw new DataflowException("The application is shutting down, and starts no more jobs.");
        }
        Worker worker = new Worker(context, heartbeat, kind, concurrency, messenger);
        active.add(worker);
        return worker;
    }

    private <T> T with(Worker worker, Function<Worker, T> work) {
        try (worker) {
            worker.enter();
            return work.apply(worker);
        } finally {
            synchronized (this) {
                active.remove(worker);
            }
        }
    }

    /** Lets workers start again after {@link #close}, for an application that was paused. */
    public synchronized void reopen() {
        closed = false;
    }

    /** Asks every running job to stop, and waits until each has been handed back or has ended. */
    @Override
    public void close() {
        List<Worker> stopping;
        synchronized (this) {
            closed = true;
            stopping = List.copyOf(active);
        }
        stopping.forEach(Worker::stop);
        try {
            for (Worker worker : stopping) {
                worker.awaitClosed();
            }
            heartbeat.awaitEnd();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
