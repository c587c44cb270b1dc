package dev.dataflow.cli.internal.job;

import dev.dataflow.cli.internal.CommandSession;
import dev.dataflow.job.Job;
import dev.dataflow.job.JobQuery;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that pick jobs by their type or schedule. */
final class JobFilter {
    @Option(names = "--type", paramLabel = "TYPE", description = "Of this type.")
    private @Nullable String type;

    @Option(names = "--schedule-id", paramLabel = "ID", description = "Of this schedule.")
    private @Nullable Long scheduleId;

    boolean isEmpty() {
        return type == null && scheduleId == null;
    }

    /**
     * The jobs that match. Jobs outlive their type and their schedule, so a name or an id is refused as unknown only
     * when no job has it.
     */
    List<Job> list(JobQuery query, CommandSession session) {
        JobQuery ofType = type == null ? query : query.withType(type);
        List<Job> jobs = session.jobs().list(scheduleId == null ? ofType : ofType.withScheduleId(scheduleId));
        if (jobs.isEmpty() && type != null && !hasJobs(JobQuery.newest().withType(type), session)) {
            session.types().get(type);
        }
        if (jobs.isEmpty() && scheduleId != null && !hasJobs(JobQuery.newest().withScheduleId(scheduleId), session)) {
            session.schedules().get(scheduleId);
        }
        return jobs;
    }

    private static boolean hasJobs(JobQuery query, CommandSession session) {
        return session.jobs().last(query).isPresent();
    }
}
