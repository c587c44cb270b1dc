package dev.dataflow.benchmarks.own;

import dev.dataflow.Dataflow;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.DataflowType;
import dev.dataflow.JobContext;
import dev.dataflow.jdbc.Jdbc;
import java.util.List;
import org.springframework.stereotype.Component;

/** The smallest job that does work. */
@Component
class WriteEvent implements DataflowType<WriteEvent.Event> {
    record Event(long id) {}

    @Override
    public Dataflow build(Event event, JobContext job) {
        return DataflowBuilder.from(List.of(event))
                .writer(Jdbc.insert(job.dataSource(), "events"))
                .build();
    }
}
