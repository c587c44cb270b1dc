package dev.dataflow.pipeline.internal;

import dev.dataflow.Dataflow;
import dev.dataflow.DataflowType;
import dev.dataflow.JobContext;
import dev.dataflow.job.DescribedOptions;
import dev.dataflow.job.OptionInfo;
import dev.dataflow.runtime.ScheduleDeclaration;
import java.util.List;
import java.util.Map;

/** A pipeline as a dataflow type. Its file is read once, and its properties anew for each attempt. */
record PipelineType(PipelineFile file, Pipelines pipelines, Pipeline checked)
        implements DataflowType<Map<String, String>>, DescribedOptions, ScheduleDeclaration.Source {

    @Override
    public Dataflow build(Map<String, String> options, JobContext job) {
        return pipelines.compile(file).build(options, job);
    }

    @Override
    public String name() {
        return PipelineFile.nameOf(file.path());
    }

    @Override
    public String label() {
        return checked.label;
    }

    @Override
    public List<OptionInfo> options() {
        return checked.options();
    }

    @Override
    public List<ScheduleDeclaration> declarations() {
        return checked.schedule.stream().toList();
    }
}
