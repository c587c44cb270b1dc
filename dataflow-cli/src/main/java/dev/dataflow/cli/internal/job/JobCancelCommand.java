package dev.dataflow.cli.internal.job;

import dev.dataflow.cli.CliCommand;
import dev.dataflow.cli.ExitCode;
import dev.dataflow.cli.Session;
import dev.dataflow.cli.internal.render.JobView;
import dev.dataflow.job.Job;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "job:cancel", description = "Cancel a pending job, or stop a running one.", footer = "  job:cancel 42")
public final class JobCancelCommand extends CliCommand {
    @Parameters(paramLabel = "ID", description = "The job's id.")
    private long id;

    @Override
    protected ExitCode run(Session session) {
        Job job = session.jobs().cancel(id);
        if (job.status() == Job.Status.RUNNING) {
            session.terminal().note("Its worker has been asked to stop it, and has not done so yet.");
        }
        return JobView.show(session, job);
    }
}
