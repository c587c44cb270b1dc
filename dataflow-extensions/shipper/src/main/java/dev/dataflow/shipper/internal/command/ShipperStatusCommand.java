package dev.dataflow.shipper.internal.command;

import dev.dataflow.cli.CliCommand;
import dev.dataflow.cli.ExitCode;
import dev.dataflow.cli.Session;
import dev.dataflow.cli.Table;
import dev.dataflow.cli.Terminal;
import dev.dataflow.shipper.ShipperStatus;
import dev.dataflow.shipper.ShipperStatus.Queue;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command that shows the backlog and the failures of each of the shipper's queues. */
@Command(
        name = "shipper:status",
        description = "Show what is waiting and what has failed, for each model and subscriber.",
        footer = "  shipper:status --json")
public final class ShipperStatusCommand extends CliCommand {
    @Option(names = "--all", description = "Also list the queues that are empty.")
    private boolean all;

    @Override
    protected ExitCode run(Session session) {
        List<Queue> queues = session.bean(ShipperStatus.class).queues().stream()
                .filter(queue -> all
                        || queue.waiting() + queue.failed() > 0
                        || !queue.losses().isEmpty())
                .toList();
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("waiting", queues.stream().mapToLong(Queue::waiting).sum());
        json.put("failed", queues.stream().mapToLong(Queue::failed).sum());
        json.put("queues", queues.stream().map(ShipperStatusCommand::asJson).toList());
        QueueLossReport.of(queues).addTo(json);
        return session.show(json, terminal -> print(queues, terminal));
    }

    private static Map<String, @Nullable Object> asJson(Queue queue) {
        Map<String, @Nullable Object> json = new LinkedHashMap<>();
        json.put("model", queue.model());
        json.put("subscriber", queue.subscriber());
        json.put("active", queue.active());
        json.put("waiting", queue.waiting());
        json.put("oldest", queue.oldest());
        json.put("failed", queue.failed());
        json.put("attempts", queue.attempts());
        json.put("retryAt", queue.retryAt());
        json.put("error", queue.error());
        json.put(
                "failures",
                queue.failures().stream()
                        .map(failure -> new TreeMap<>(Map.of("id", failure.id(), "reason", failure.reason())))
                        .toList());
        return json;
    }

    private static void print(List<Queue> queues, Terminal terminal) {
        if (queues.isEmpty()) {
            terminal.print("Nothing is waiting, and nothing has failed.");
            return;
        }
        Table table = new Table("MODEL", "SUBSCRIBER", "WAITING", "FAILED", "OLDEST", "NEXT RETRY", "ERROR");
        Table failures = new Table("MODEL", "SUBSCRIBER", "FAILED ID", "REASON");
        for (Queue queue : queues) {
            String subscriber = queue.subscriber() + (queue.active() ? "" : " (not active here)");
            table.row(
                    queue.model(),
                    subscriber,
                    queue.waiting(),
                    queue.failed(),
                    queue.oldest(),
                    queue.retryAt(),
                    queue.error());
            queue.failures()
                    .forEach(
                            failure -> failures.row(queue.model(), queue.subscriber(), failure.id(), failure.reason()));
        }
        terminal.print(table);
        if (queues.stream().anyMatch(queue -> queue.failed() > 0)) {
            terminal.print("");
            terminal.print(failures);
            terminal.print("Up to ten of each queue are shown. shipper:retry revives them all.");
        }
        QueueLossReport.of(queues).print(terminal);
    }
}
