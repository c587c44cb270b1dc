package dev.dataflow.runtime.internal.worker;

import dev.dataflow.DataflowException;
import dev.dataflow.UsageException;
import dev.dataflow.job.Job;
import dev.dataflow.job.Jobs;
import dev.dataflow.job.RunSummary;
import dev.dataflow.job.Watermarks;
import dev.dataflow.job.internal.RegisteredType;
import dev.dataflow.runtime.Duty;
import dev.dataflow.runtime.JobMessenger;
import dev.dataflow.runtime.internal.database.StoreSql;
import dev.dataflow.runtime.internal.service.StoredJobs;
import dev.dataflow.runtime.internal.service.StoredWatermarks;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Starts the workers of one application, and stops them all before its data source closes. */
public final class Workers implements AutoCloseable {
    private final WorkerContext workplace;
    private final Supplier<List<JobSource>> sources;
    private final Supplier<List<Duty>> duties;
    private final Heartbeat heartbeat;
    private final Set<Worker> active = new HashSet<>();
    private @Nullable JobMessenger messenger;
    private boolean closed;

    /** The sources and duties are asked for when a worker starts, so that they may depend on this. */
    public Workers(WorkerContext workplace, Supplier<List<JobSource>> sources, Supplier<List<Duty>> duties) {
        this.workplace = workplace;
        this.sources = sources;
        this.duties = duties;
        this.heartbeat = new Heartbeat(workplace);
        workplace.database().announceTo(jobIds -> wake());
    }

    /** Jobs that this process queues start at once, even where the database cannot announce them. */
    private synchronized void wake() {
        active.stream()
                .filter(Worker::awaitsNews)
                .forEach(worker -> worker.signal().raise());
    }

    /** Puts the workers that start from now on in messaging mode. */
    public synchronized void use(JobMessenger messenger) {
        this.messenger = messenger;
    }

    public Jobs jobs() {
        return new StoredJobs(this);
    }

    public Watermarks watermarks() {
        return new StoredWatermarks(workplace);
    }

    public WorkerContext workplace() {
        return workplace;
    }

    public Job execute(RegisteredType type, Function<StoreSql, Long> store) {
        return with(
                admit(Worker.Kind.SINGLE, workplace.settings().concurrency()),
                worker -> new ForegroundExecution(workplace, worker, heartbeat).run(type, store));
    }

    public RunSummary dispatch(Worker.Kind kind, int concurrency) {
        return with(admit(kind, concurrency), this::dispatch);
    }

    private RunSummary dispatch(Worker worker) {
        if (worker.kind() == Worker.Kind.ENDLESS) {
            LoggerFactory.getLogger(workplace.settings().logger())
                    .info("Worker {} is waiting for jobs, {} at a time", worker.name(), worker.concurrency());
        }
        return new JobDispatcher(workplace, worker, heartbeat, sources.get()).run(duties.get());
    }

    /** Starts a worker on a thread of its own, which keeps the application running until it is stopped. */
    public void startInBackground() {
        Worker worker = admit(Worker.Kind.ENDLESS, workplace.settings().concurrency());
        Thread thread = new Thread(() -> with(worker, this::dispatch), "dataflow-worker");
        thread.setDaemon(false);
        thread.start();
    }

    /** One pass over the jobs of dead workers. */
    public void rescue() {
        new JobRescuer(workplace, heartbeat, Set::of, job -> {
                    if (job.status().hasEnded()) {
                        workplace.announceEnd(job);
                    }
                })
                .runOnce();
    }

    private synchronized Worker admit(Worker.Kind kind, int concurrency) {
        if (concurrency < 1) {
            throw new UsageException("A concurrency of %d would run nothing. Give 1 or more.".formatted(concurrency));
        }
        if (closed) {
            throw new DataflowException("The application is shutting down, and starts no more jobs.");
        }
        Worker worker = new Worker(workplace, heartbeat, kind, concurrency, messenger);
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
