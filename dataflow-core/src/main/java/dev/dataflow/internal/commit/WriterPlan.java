package dev.dataflow.internal.commit;

import dev.dataflow.Writer;
import dev.dataflow.WriterTraits;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** A writer of a run, with the traits that it gave when the run began. */
public record WriterPlan(int index, String name, Writer<Object> writer, WriterTraits<Object> traits) {
    public static List<WriterPlan> of(List<Writer<Object>> writers) throws Exception {
        List<WriterPlan> plans = new ArrayList<>();
        for (Writer<Object> writer : writers) {
            WriterTraits<Object> traits = writer.traits();
            String numbered = writers.size() == 1 ? "writer" : "writer " + (plans.size() + 1);
            plans.add(
                    new WriterPlan(plans.size(), Objects.requireNonNullElse(traits.name(), numbered), writer, traits));
        }
        return plans;
    }
}
