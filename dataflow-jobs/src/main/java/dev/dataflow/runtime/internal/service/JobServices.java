package dev.dataflow.runtime.internal.service;

import dev.dataflow.job.Jobs;
import dev.dataflow.job.Watermarks;
import dev.dataflow.runtime.Duty;
import dev.dataflow.runtime.JobMessenger;
import dev.dataflow.runtime.ScheduleDeclaration;
import dev.dataflow.runtime.internal.schedule.CatchUpLimits;
import dev.dataflow.runtime.internal.schedule.StoredSchedules;
import dev.dataflow.runtime.internal.worker.WorkerContext;
import dev.dataflow.runtime.internal.worker.Workers;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.util.function.SingletonSupplier;

/**
 * Puts the jobs, schedules, watermarks and workers of one application together, for {@code JobRuntime} and for the
 * starter. It asks each supplier only on first need, since a command should set up no more than it uses.
 */
public final class JobServices {
    private final WorkerContext context;
    private final Supplier<StoredSchedules> schedules;
    private final Workers workers;

    /** @param messenger null unless workers hear of jobs through a broker */
    public JobServices(
            WorkerContext context,
            Supplier<List<ScheduleDeclaration>> declarations,
            Supplier<CatchUpLimits> catchUp,
            Supplier<List<Duty>> duties,
            @Nullable JobMessenger messenger) {
        this.context = context;
        this.schedules = SingletonSupplier.<StoredSchedules>of(() ->
                new StoredSchedules(context.database(), context.types(), declarations.get(), catchUp.get()))::obtain;
        this.workers = new Workers(context, () -> schedules.get().jobs(), duties, messenger);
    }

    public Jobs jobs() {
        return new StoredJobs(context, workers);
    }

    public StoredSchedules schedules() {
        return schedules.get();
    }

    public Watermarks watermarks() {
        return new StoredWatermarks(context);
    }

    public Workers workers() {
        return workers;
    }
}
