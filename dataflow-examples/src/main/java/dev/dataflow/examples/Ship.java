package dev.dataflow.examples;

import dev.dataflow.Dataflow;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.DataflowType;
import dev.dataflow.Default;
import dev.dataflow.JobContext;
import dev.dataflow.file.ReadOptions;
import dev.dataflow.format.Formats;
import dev.dataflow.shipper.Shipper;
import java.nio.file.Path;
import java.util.Locale;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.stereotype.Component;

/** Pushes each row of a file to the shipper. The index is the model, so {@code shipper:ship} knows where it goes. */
@Component
class Ship implements DataflowType<Ship.Options> {
    record Options(
            Path from,
            String id,
            String index,
            @Default("{}") ReadOptions read) {
        Options {
            // Opens nothing, but refuses an unknown ending before a job is recorded.
            Formats.read(from, read);
            if (!index.equals(index.toLowerCase(Locale.ROOT))) {
                throw new IllegalArgumentException(
                        "The index '%s' has capitals, which a search server refuses. Use lower case.".formatted(index));
            }
        }
    }

    /** A provider, so that the other types' commands do not set up a shipper. */
    private final ObjectProvider<Shipper> shipper;

    Ship(ObjectProvider<Shipper> shipper) {
        this.shipper = shipper;
    }

    @Override
    public String label() {
        return "Queue a file's rows for a search index";
    }

    @Override
    public Dataflow build(Options options, JobContext job) {
        return DataflowBuilder.from(Formats.read(options.from(), options.read()))
                .writer(shipper.getObject().writer(options.index(), options.id()))
                .build();
    }
}
