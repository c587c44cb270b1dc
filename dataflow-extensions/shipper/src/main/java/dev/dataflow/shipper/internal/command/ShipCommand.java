package dev.dataflow.shipper.internal.command;

import dev.dataflow.cli.CliCommand;
import dev.dataflow.cli.ExitCode;
import dev.dataflow.cli.Session;
import dev.dataflow.shipper.ShipperStatus;
import dev.dataflow.shipper.Shipping;
import dev.dataflow.shipper.Shipping.Report;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command that delivers the queued changes to the subscribers. */
@Command(
        name = "shipper:ship",
        description = {
            "Ship the queued changes that are due.",
            "Exits with 1 if a shipment failed, and with 3 if single changes did or Redis has lost some."
        },
        footer = "  shipper:ship --all")
public final class ShipCommand extends CliCommand {
    @Option(names = "--all", description = "Ship now, whatever the size, age, rate or back-off.")
    private boolean all;

    @Override
    protected ExitCode run(Session session) {
        Shipping shipping = session.bean(Shipping.class);
        return show(session, all ? shipping.shipAll() : shipping.shipDue(), new LinkedHashMap<>(), "");
    }

    /** Adds the report to what the command has to say. */
    static ExitCode show(Session session, Report report, Map<String, Object> json, String opening) {
        List<ShipperStatus.Queue> queues = session.bean(ShipperStatus.class).queues();
        long waiting = queues.stream().mapToLong(ShipperStatus.Queue::waiting).sum();
        json.put("shipments", report.shipments());
        json.put("shipped", report.shipped());
        json.put("failed", report.failed());
        json.put("waiting", waiting);
        json.put("errors", report.errors());
        QueueLossReport losses = QueueLossReport.of(queues);
        losses.addTo(json);
        session.show(json, terminal -> {
            terminal.print(opening
                    + "Shipped %d, failed %d, still waiting %d.".formatted(report.shipped(), report.failed(), waiting));
            losses.print(terminal);
        });
        if (!report.errors().isEmpty()) {
            return ExitCode.FAILED;
        }
        return report.failed() > 0 || losses.any() ? ExitCode.REJECTIONS : ExitCode.OK;
    }
}
