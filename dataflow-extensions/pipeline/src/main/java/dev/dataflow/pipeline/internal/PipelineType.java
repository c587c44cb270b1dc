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
final class PipelineType implements DataflowType<Map<String, String>>, DescribedOptions, ScheduleDeclaration.Source {
    private final PipelineFile file;
    private final PipelineCompiler compiler;
    private final Pipeline checked;

    PipelineType(PipelineFile file, PipelineCompiler compiler) {
        this.file = file;
        this.compiler = compiler;
        this.checked = compiler.compile(file);
    }

    @Override
    public Dataflow build(Map<String, String> options, JobContext job) {
        return compiler.compile(file).build(options, job);
    }

    @Override
    public String name() {
        return PipelineFile.nameOf(file.path());
    }

    @Override
    public String label() {
        return checked.label().orElseGet(this::name);
    }

    @Override
    public List<OptionInfo> options() {
        return checked.options();
    }

    @Override
    public List<ScheduleDeclaration> declarations() {
        return checked.schedule().stream().toList();
    }
}
