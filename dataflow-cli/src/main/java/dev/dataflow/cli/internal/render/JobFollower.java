package dev.dataflow.cli.internal.render;

import dev.dataflow.job.Job;
import dev.dataflow.job.Jobs;
import dev.dataflow.job.LogLine;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Waits for a job to end, wherever it runs, and meanwhile shows its log and its progress on standard error. */
public record JobFollower(Jobs jobs, CommandTerminal terminal) {
    private static final int POLLS_PER_LOG = 4;

    public Job follow(Job first) throws InterruptedException {
        if (first.status().hasEnded()) {
            return first;
        }
        if (first.status() == Job.Status.PENDING) {
            terminal.note("Job %d is waiting for run-pending or a worker. It is due %s."
                    .formatted(first.id(), DisplayText.timeAndDistance(first.runAt(), ZoneId.systemDefault())));
        }
        Job job = first;
        List<LogLine> shown = List.of();
        try (LiveProgressLine line = new LiveProgressLine(terminal)) {
            for (long polls = 0; !job.status().hasEnded(); polls++) {
                if (polls % POLLS_PER_LOG == 0) {
                    shown = showLog(job, shown);
                }
                line.show(job);
                Thread.sleep(LiveProgressLine.POLL.toMillis());
                job = jobs.get(job.id());
            }
        }
        showLog(job, shown);
        return job;
    }

    /** The middle of a long log is dropped as it grows, so a line's index does not say whether it is new. */
    private List<LogLine> showLog(Job job, List<LogLine> shown) {
        Map<LogLine, Integer> seen = new HashMap<>();
        shown.forEach(line -> seen.merge(line, 1, Integer::sum));
        List<LogLine> log = jobs.log(job.id());
        for (LogLine line : log) {
            if (seen.merge(line, -1, Integer::sum) < 0) {
                String message = line.message().replace("\t", "").replaceAll("\\R", "\n    ");
                terminal.note("%s  %-5s  %s".formatted(DisplayText.time(line.at()), line.level(), message));
            }
        }
        return log;
    }
}
