package dev.dataflow.pipeline.internal;

import dev.dataflow.UsageException;
import dev.dataflow.cli.CliCommand;
import dev.dataflow.cli.ExitCode;
import dev.dataflow.cli.Session;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.springframework.core.io.Resource;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** The command that lists what is wrong in YAML pipelines, without running them. */
@Command(
        name = "pipeline:check",
        description = "Check YAML pipelines, without running them.",
        footer = "  pipeline:check pipelines/tickets.yaml")
final class PipelineCheckCommand extends CliCommand {
    @Parameters(paramLabel = "FILE", description = "Files or folders; by default dataflow.pipelines.locations.")
    private List<String> locations = new ArrayList<>();

    @Override
    protected ExitCode run(Session session) {
        Pipelines pipelines = session.bean(Pipelines.class);
        Map<String, Resource> files = PipelineLocations.find(locations.isEmpty() ? pipelines.locations : locations);
        if (files.isEmpty()) {
            throw new UsageException("There is no pipeline to check. Name a .yaml file, or a folder that holds some.");
        }
        List<PipelineProblem> problems = problemsOf(pipelines, files);
        session.show(problems.stream().map(PipelineCheckCommand::asJson).toList(), terminal -> {
            problems.forEach(problem -> terminal.print(problem.toString()));
            if (problems.isEmpty()) {
                files.keySet().forEach(file -> terminal.print(file + ": no problems"));
            }
        });
        return problems.isEmpty() ? ExitCode.OK : ExitCode.FAILED;
    }

    private static List<PipelineProblem> problemsOf(Pipelines pipelines, Map<String, Resource> files) {
        try {
            pipelines.load(files);
            return List.of();
        } catch (BrokenPipelineException e) {
            return e.problems;
        }
    }

    private static Map<String, Object> asJson(PipelineProblem problem) {
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("file", problem.file());
        json.put("line", problem.line());
        json.put("column", problem.column());
        json.put("message", problem.message());
        return json;
    }
}
