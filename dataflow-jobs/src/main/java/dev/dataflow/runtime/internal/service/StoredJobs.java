package dev.dataflow.runtime.internal.service;

import dev.dataflow.Reader;
import dev.dataflow.Rejection;
import dev.dataflow.RowChange;
import dev.dataflow.UsageException;
import dev.dataflow.jdbc.Jdbc;
import dev.dataflow.job.Job;
import dev.dataflow.job.JobActivity;
import dev.dataflow.job.JobQuery;
import dev.dataflow.job.JobRequest;
import dev.dataflow.job.Jobs;
import dev.dataflow.job.LogLine;
import dev.dataflow.job.NumberedRejection;
import dev.dataflow.job.RejectionSummary;
import dev.dataflow.job.RunSummary;
import dev.dataflow.job.TypeInfo;
import dev.dataflow.job.internal.DataflowTypes;
import dev.dataflow.job.internal.RegisteredType;
import dev.dataflow.runtime.internal.attempt.JobChangeSets;
import dev.dataflow.runtime.internal.database.StoreDatabase;
import dev.dataflow.runtime.internal.store.JobFamily;
import dev.dataflow.runtime.internal.store.JobHistory;
import dev.dataflow.runtime.internal.store.JobStore;
import dev.dataflow.runtime.internal.store.LogStore;
import dev.dataflow.runtime.internal.store.NewJob;
import dev.dataflow.runtime.internal.store.RejectionStore;
import dev.dataflow.runtime.internal.store.StoredJob;
import dev.dataflow.runtime.internal.store.StoredRejection;
import dev.dataflow.runtime.internal.worker.OutcomePolicy;
import dev.dataflow.runtime.internal.worker.Worker;
import dev.dataflow.runtime.internal.worker.WorkerContext;
import dev.dataflow.runtime.internal.worker.Workers;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** The {@link Jobs} of an application: checks each request, and passes it to the store or to a worker. */
final class StoredJobs implements Jobs {
    private final Workers workers;
    private final WorkerContext context;
    private final StoreDatabase database;
    private final JobControl control;

    StoredJobs(WorkerContext context, Workers workers) {
        this.workers = workers;
        this.context = context;
        this.database = context.database();
        this.control = new JobControl(context, database, workers::rescue);
    }

    @Override
    public Job execute(JobRequest request) {
        if (request.at() != null || request.after() != null) {
            throw new UsageException("A job that is executed starts now. To have one wait, add it to the queue.");
        }
        List<NewJob> job = List.of(checked(request, context.types()));
        return workers.execute(
                context.types().get(request.type()),
                sql -> new JobStore(sql).addAll(job).get(0));
    }

    @Override
    public List<Long> addAll(List<JobRequest> requests) {
        DataflowTypes types = context.types();
        List<NewJob> jobs =
                requests.stream().map(request -> checked(request, types)).toList();
        return database.callersTransaction(sql -> {
            JobStore store = new JobStore(sql);
            requests.stream()
                    .map(JobRequest::after)
                    .filter(Objects::nonNull)
                    .distinct()
                    .forEach(store::get);
            return store.addAll(jobs);
        });
    }

    private static NewJob checked(JobRequest request, DataflowTypes types) {
        RegisteredType type = types.get(request.type());
        return NewJob.requested(
                type.canonical(request), type.label(), type.policy().priority());
    }

    @Override
    public JobRequest check(JobRequest request) {
        return context.types().get(request.type()).canonical(request);
    }

    @Override
    public List<TypeInfo> types() {
        return context.types().all().stream().map(RegisteredType::info).toList();
    }

    @Override
    public JobActivity activity() {
        return new StoredActivity(database);
    }

    @Override
    public RunSummary runPending() {
        return runPending(context.settings().concurrency());
    }

    @Override
    public RunSummary runPending(int concurrency) {
        return workers.dispatch(Worker.Kind.DRAINING, concurrency);
    }

    @Override
    public void work() {
        work(context.settings().concurrency());
    }

    @Override
    public void work(int concurrency) {
        workers.dispatch(Worker.Kind.ENDLESS, concurrency);
    }

    @Override
    public Job get(long id) {
        return database.callersRead(sql -> new JobStore(sql).get(id).job());
    }

    @Override
    public List<Job> list(JobQuery query) {
        // The jobs of a type that is gone can still be listed, by the name that it had.
        JobQuery byOwnName = Optional.ofNullable(query.type())
                .flatMap(name -> context.types().find(name))
                .map(type -> query.withType(type.name()))
                .orElse(query);
        return database.callersRead(sql -> new JobStore(sql).list(byOwnName));
    }

    @Override
    public List<LogLine> log(long id) {
        Job job = get(id);
        List<LogLine> lines = new ArrayList<>(database.callersRead(sql -> new LogStore(sql).lines(id)));
        // Not stored, since the job's row tells it. Logs that earlier versions wrote have the line.
        if (job.status() == Job.Status.COMPLETED
                && job.endedAt() != null
                && (lines.isEmpty() || !lines.get(lines.size() - 1).message().matches("Completed: \\d+ read, .*"))) {
            lines.add(new LogLine(job.endedAt(), "INFO", "Completed: " + OutcomePolicy.describe(job) + "."));
        }
        return lines;
    }

    @Override
    public Job cancel(long id) {
        return control.cancel(id);
    }

    @Override
    public Job retry(long id) {
        return control.retry(id, false);
    }

    @Override
    public Job retryFromStart(long id) {
        return control.retry(id, true);
    }

    @Override
    public Stream<Rejection> rejections(long id) {
        JobFamily family = family(id);
        return stored(family).map(family::shown);
    }

    @Override
    public List<NumberedRejection> rejections(long id, long after, int limit) {
        return database.callersRead(sql -> JobFamily.of(sql, id).page(after, limit, new RejectionStore(sql)));
    }

    private JobFamily family(long id) {
        return database.callersRead(sql -> JobFamily.of(sql, id));
    }

    @Override
    public RejectionSummary rejectionSummary(long id) {
        return database.callersRead(sql -> JobFamily.of(sql, id).summary(sql));
    }

    private Stream<StoredRejection> stored(JobFamily family) {
        return family.rejections(
                (id, after) -> database.callersRead(sql -> new RejectionStore(sql).pageAfter(id, after)));
    }

    @Override
    public long exportRejections(long id, Path to) {
        JobFamily family = family(id);
        return RejectionFile.write(() -> stored(family), to);
    }

    @Override
    public Job replay(long id) {
        return runReplay(id, Optional.empty());
    }

    @Override
    public Job replay(long id, Path corrected) {
        return runReplay(id, Optional.of(corrected));
    }

    private Job runReplay(long id, Optional<Path> corrected) {
        return workers.execute(typeToReplay(id), sql -> new ReplayCreator(sql).create(id, corrected));
    }

    @Override
    public long addReplay(long id) {
        return queueReplay(id, Optional.empty());
    }

    @Override
    public long addReplay(long id, Path corrected) {
        return queueReplay(id, Optional.of(corrected));
    }

    private long queueReplay(long id, Optional<Path> corrected) {
        typeToReplay(id);
        return database.transaction(sql -> new ReplayCreator(sql).create(id, corrected));
    }

    /** Refuses a job that cannot be replayed, or whose type is gone. */
    private RegisteredType typeToReplay(long id) {
        StoredJob original = database.read(sql -> new JobStore(sql).get(id));
        ReplayCreator.check(original);
        return context.types().get(original.job().type());
    }

    @Override
    public Reader<RowChange> changes(long id) {
        return new ChangeControl(context, id).changes().get();
    }

    @Override
    public long exportChanges(long id, Path to) {
        return ChangeFile.write(new ChangeControl(context, id).changes(), to);
    }

    @Override
    public Job approve(long id) {
        ChangeControl held = new ChangeControl(context, id);
        return workers.execute(held.type(), held.approve());
    }

    @Override
    public Job queueApproval(long id) {
        return get(database.transaction(new ChangeControl(context, id).approve()));
    }

    @Override
    public Job undo(long id) {
        return runUndo(id, false);
    }

    @Override
    public Job undoDryRun(long id) {
        return runUndo(id, true);
    }

    private Job runUndo(long id, boolean dryRun) {
        ChangeControl done = new ChangeControl(context, id);
        return workers.execute(done.type(), done.undo(dryRun));
    }

    @Override
    public long addUndo(long id) {
        return database.transaction(new ChangeControl(context, id).undo(false));
    }

    @Override
    public List<RowChange> rowHistory(String table, Map<String, ?> row) {
        return Jdbc.history(database.dataSource(), table, row);
    }

    @Override
    public long cleanup(Duration olderThan) {
        return purge(olderThan, false);
    }

    @Override
    public long cleanupWithHistory(Duration olderThan) {
        return purge(olderThan, true);
    }

    private long purge(Duration olderThan, boolean withHistory) {
        if (olderThan.isNegative()) {
            throw new UsageException("No job is older than a negative time. Give an age such as 30d.");
        }
        return new JobHistory(
                        database,
                        (id, keepHistory) -> database.read(sql -> new JobStore(sql).find(id))
                                .map(stored -> new JobChangeSets(context, stored).purge(keepHistory))
                                .orElse(false))
                .deleteOlderThan(olderThan, withHistory);
    }
}
