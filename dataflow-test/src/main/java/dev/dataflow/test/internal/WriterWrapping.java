package dev.dataflow.test.internal;

import dev.dataflow.Dataflow;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.ForwardingWriter;
import dev.dataflow.Writer;
import dev.dataflow.Writers;
import java.util.List;

/** The ways in which a writer may stand in a dataflow: bare, or inside one of the wrappers. */
public enum WriterWrapping {
    BARE("bare"),
    FORWARDING("in a ForwardingWriter"),
    CONVERTING("in Writers.converting"),
    DELEGATING("in Writers.delegating"),
    EACH_ELEMENT("in Writers.eachElement"),
    IDEMPOTENT("in Writers.idempotent");

    private final String label;

    WriterWrapping(String label) {
        this.label = label;
    }

    public String label() {
        return label;
    }

    /** Ends the dataflow with the writer, wrapped so that it is given the same items. */
    public <T> Dataflow build(DataflowBuilder<T> items, Writer<? super T> writer) {
        DataflowBuilder<?> whole = switch (this) {
            case BARE -> items.writer(writer);
            case FORWARDING -> items.writer(forwarding(writer));
            case CONVERTING -> items.writer(Writers.<T, T>converting("unchanged", item -> item, writer));
            case DELEGATING ->
                items.writer(Writers.<T>delegating().when(item -> true, writer).build());
            case EACH_ELEMENT -> items.<List<T>>step(item -> List.of(item)).writer(Writers.<T>eachElement(writer));
            case IDEMPOTENT -> items.writer(Writers.idempotent(writer));
        };
        return whole.build();
    }

    private static <T> Writer<T> forwarding(Writer<T> writer) {
        return new ForwardingWriter<>(writer) {};
    }
}
