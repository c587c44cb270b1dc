package dev.dataflow.cli.internal.job;

import dev.dataflow.cli.Session;
import dev.dataflow.job.Job;
import dev.dataflow.job.JobQuery;
import dev.dataflow.job.internal.RegisteredType;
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
    List<Job> list(JobQuery query, Session session) {
        List<Job> jobs = session.jobs().list(narrow(query, session));
        if (jobs.isEmpty() && type != null && !hasJobs(JobQuery.newest().withType(type), session)) {
            session.types().get(type);
        }
        if (jobs.isEmpty() && scheduleId != null && !hasJobs(JobQuery.newest().withScheduleId(scheduleId), session)) {
            session.schedules().get(scheduleId);
        }
        return jobs;
    }

    private JobQuery narrow(JobQuery query, Session session) {
        JobQuery narrowed = scheduleId == null ? query : query.withScheduleId(scheduleId);
        return type == null
                ? narrowed
                : narrowed.withType(
                        session.types().find(type).map(RegisteredType::name).orElse(type));
    }

    private static boolean hasJobs(JobQuery query, Session session) {
        return session.jobs().last(query).isPresent();
    }
}
