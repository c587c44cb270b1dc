package dev.dataflow.pipeline.internal;

import dev.dataflow.Dataflow;
import dev.dataflow.JobContext;
import dev.dataflow.Result;
import dev.dataflow.handler.Handler;
import dev.dataflow.handler.HandlerType;
import dev.dataflow.handler.Setting;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.springframework.beans.factory.support.DefaultListableBeanFactory;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.mock.env.MockEnvironment;

/** Compiles and runs pipelines outside the job store. The handler type {@code given} reads a list, and {@code keep} fills one. */
final class Bench {
    final MockEnvironment properties = new MockEnvironment();
    final DefaultListableBeanFactory beans = new DefaultListableBeanFactory();
    final List<Object> kept = new ArrayList<>();
    final List<HandlerType> types = new ArrayList<>();
    private final List<Object> given = new ArrayList<>();

    private record Fixed(@Override String name, Handler handler) implements HandlerType {
        @Override
        public Handler configure(Setting settings, boolean first) {
            return handler;
        }
    }

    Bench given(Object... results) {
        given.addAll(List.of(results));
        return this;
    }

    Bench type(String name, Handler handler) {
        types.add(new Fixed(name, handler));
        return this;
    }

    Bench with(String property, Object value) {
        properties.setProperty(property, value.toString());
        return this;
    }

    Pipelines compiler() {
        Handler source = new Handler.Source(job -> {
            Iterator<Object> results = given.iterator();
            return () -> results.hasNext() ? results.next() : null;
        });
        Handler sink = new Handler.Sink((name, job) -> item -> kept.add(item.result()));
        List<HandlerType> all = new ArrayList<>(types);
        all.addAll(List.of(new Fixed("given", source), new Fixed("keep", sink)));
        return new Pipelines(List.of(), properties, beans, all);
    }

    List<String> problems(String yaml) {
        return problems(yaml.getBytes(StandardCharsets.UTF_8));
    }

    List<String> problems(byte[] yaml) {
        try {
            compiler().load(Map.of("p.yaml", new ByteArrayResource(yaml)));
            return List.of();
        } catch (BrokenPipelineException e) {
            return e.problems.stream().map(PipelineProblem::toString).toList();
        }
    }

    Dataflow build(String yaml, JobContext job) {
        return compiler().compile(new PipelineFile("p.yaml", yaml)).build(Map.of(), job);
    }

    Dataflow build(String yaml) {
        return build(yaml, JobContext.standalone());
    }

    Result run(String yaml) {
        return build(yaml).run();
    }
}
