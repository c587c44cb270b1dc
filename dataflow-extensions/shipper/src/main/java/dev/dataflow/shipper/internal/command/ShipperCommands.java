package dev.dataflow.shipper.internal.command;

import dev.dataflow.cli.CliCommand;
import dev.dataflow.cli.ExitCode;
import dev.dataflow.cli.Session;
import dev.dataflow.cli.Table;
import dev.dataflow.cli.Terminal;
import dev.dataflow.shipper.ShipperStatus;
import dev.dataflow.shipper.ShipperStatus.Queue;
import dev.dataflow.shipper.Shipping;
import dev.dataflow.shipper.Shipping.Report;
import dev.dataflow.value.ToRow;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The commands {@code shipper:ship}, {@code shipper:retry} and {@code shipper:status}. */
public final class ShipperCommands {
    private ShipperCommands() {}

    @Command(
            name = "shipper:ship",
            description = {
                "Ship the queued changes that are due.",
                "Exits with 1 if a shipment failed, and with 3 if single changes did or Redis has lost some."
            },
            footer = "  shipper:ship --all")
    public static final class Ship extends CliCommand {
        @Option(names = "--all", description = "Ship now, whatever the size, age, rate or back-off.")
        private boolean all;

        @Override
        protected ExitCode run(Session session) {
            Shipping shipping = session.bean(Shipping.class);
            return show(session, all ? shipping.shipAll() : shipping.shipDue(), new LinkedHashMap<>(), "");
        }

        /** Adds the report to what the command has to say. */
        static ExitCode show(Session session, Report report, Map<String, Object> json, String opening) {
            List<Queue> queues = session.bean(ShipperStatus.class).queues();
            long waiting = queues.stream().mapToLong(Queue::waiting).sum();
            json.put("shipments", report.shipments());
            json.put("shipped", report.shipped());
            json.put("failed", report.failed());
            json.put("waiting", waiting);
            json.put("errors", report.errors());
            String text =
                    "Shipped %d, failed %d, still waiting %d.".formatted(report.shipped(), report.failed(), waiting);
            boolean lost = showWithLosses(session, queues, json, terminal -> terminal.print(opening + text));
            if (!report.errors().isEmpty()) {
                return ExitCode.FAILED;
            }
            return report.failed() > 0 || lost ? ExitCode.REJECTIONS : ExitCode.OK;
        }
    }

    @Command(
            name = "shipper:retry",
            description = {
                "Revive the changes that are kept as failed.",
                "They go with the next shipment, and undo no later change."
            },
            footer = "  shipper:retry --all")
    public static final class Retry extends CliCommand {
        @Option(names = "--all", description = "Also ship everything now.")
        private boolean all;

        @Option(names = "--forget-losses", description = "Stop reporting what Redis has lost so far. Reindex first.")
        private boolean forgetLosses;

        @Override
        protected ExitCode run(Session session) {
            Shipping shipping = session.bean(Shipping.class);
            if (forgetLosses) {
                shipping.forgetLosses();
            }
            long revived = shipping.revive();
            Map<String, Object> json = new LinkedHashMap<>(Map.of("revived", revived));
            String text = "Revived " + revived + ".";
            if (all) {
                return Ship.show(session, shipping.shipAll(), json, text + " ");
            }
            List<Queue> queues = session.bean(ShipperStatus.class).queues();
            boolean lost = showWithLosses(session, queues, json, terminal -> terminal.print(text));
            return lost ? ExitCode.REJECTIONS : ExitCode.OK;
        }
    }

    @Command(
            name = "shipper:status",
            description = "Show what is waiting and what has failed, for each model and subscriber.",
            footer = "  shipper:status --json")
    public static final class Status extends CliCommand {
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
            json.put("queues", queues.stream().map(Status::asJson).toList());
            showWithLosses(session, queues, json, terminal -> print(queues, terminal));
            return ExitCode.OK;
        }

        private static Map<String, @Nullable Object> asJson(Queue queue) {
            ToRow rows = new ToRow();
            Map<String, @Nullable Object> json =
                    new LinkedHashMap<>(rows.apply(queue).toMap());
            json.put(
                    "failures",
                    queue.failures().stream()
                            .map(failure -> rows.apply(failure).toMap())
                            .toList());
            // They are listed once, for all queues.
            json.remove("losses");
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
                for (ShipperStatus.Failure failure : queue.failures()) {
                    failures.row(queue.model(), queue.subscriber(), failure.id(), failure.reason());
                }
            }
            terminal.print(table);
            if (queues.stream().anyMatch(queue -> queue.failed() > 0)) {
                terminal.print("");
                terminal.print(failures);
                terminal.print("Up to ten of each queue are shown. shipper:retry revives them all.");
            }
        }
    }

    /** Each command also tells what Redis has lost, until that is forgotten. Returns whether it has lost anything. */
    private static boolean showWithLosses(
            Session session, List<Queue> queues, Map<String, Object> json, Consumer<Terminal> text) {
        List<String> losses = queues.stream()
                .flatMap(queue -> queue.losses().stream()
                        .map(loss -> "%s to %s: %s".formatted(queue.model(), queue.subscriber(), loss)))
                .toList();
        if (losses.isEmpty()) {
            session.show(json, text);
            return false;
        }
        json.put("losses", losses);
        session.show(json, text.andThen(terminal -> {
            losses.forEach(terminal::print);
            terminal.print("Reindex these models, then run shipper:retry --forget-losses."
                    + " With maxmemory-policy noeviction, Redis evicts nothing.");
        }));
        return true;
    }
}
