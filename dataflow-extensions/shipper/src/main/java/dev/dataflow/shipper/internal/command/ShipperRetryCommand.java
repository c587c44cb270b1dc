package dev.dataflow.shipper.internal.command;

import dev.dataflow.cli.CliCommand;
import dev.dataflow.cli.ExitCode;
import dev.dataflow.cli.Session;
import dev.dataflow.shipper.ShipperStatus;
import dev.dataflow.shipper.Shipping;
import java.util.LinkedHashMap;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command that queues the shipper's failed changes again. */
@Command(
        name = "shipper:retry",
        description = {
            "Revive the changes that are kept as failed.",
            "They go with the next shipment, and undo no later change."
        },
        footer = "  shipper:retry --all")
public final class ShipperRetryCommand extends CliCommand {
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
            return ShipCommand.show(session, shipping.shipAll(), json, text + " ");
        }
        QueueLossReport losses =
                QueueLossReport.of(session.bean(ShipperStatus.class).queues());
        losses.addTo(json);
        session.show(json, terminal -> {
            terminal.print(text);
            losses.print(terminal);
        });
        return losses.any() ? ExitCode.REJECTIONS : ExitCode.OK;
    }
}
