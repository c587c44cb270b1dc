package dev.dataflow.pipeline.internal;

import static java.util.Objects.requireNonNull;

import dev.dataflow.handler.HandlerType;
import java.util.List;
import java.util.Map;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.core.env.Environment;
import org.springframework.core.io.Resource;
import org.springframework.util.function.SingletonSupplier;

/** An application's pipelines. They are read when the first is needed, so that {@code pipeline:check} runs beside broken ones. */
public final class Pipelines {
    private final List<String> locations;
    private final PipelineCompiler compiler;
    private final SingletonSupplier<Map<String, PipelineType>> types;

    public Pipelines(
            List<String> locations,
            Environment environment,
            ListableBeanFactory beans,
            List<HandlerType> handlerTypes) {
        this.locations = List.copyOf(locations);
        this.compiler = new PipelineCompiler(environment, beans, handlerTypes);
        this.types = SingletonSupplier.of(() -> compiler.load(PipelineLocations.find(this.locations)));
    }

    /** Registers a dataflow type for each file, which is taken from the registry's {@code Pipelines} bean. */
    public static void register(List<String> locations, BeanDefinitionRegistry registry, BeanFactory beans) {
        PipelineLocations.find(locations).keySet().stream()
                .map(PipelineFile::nameOf)
                .distinct()
                .forEach(name -> registry.registerBeanDefinition(
                        "dataflowPipeline:" + name,
                        new RootBeanDefinition(
                                PipelineType.class,
                                () -> beans.getBean(Pipelines.class).type(name))));
    }

    PipelineType type(String name) {
        return requireNonNull(types.obtain().get(name));
    }

    List<String> locations() {
        return locations;
    }

    List<PipelineProblem> check(Map<String, Resource> files) {
        try {
            compiler.load(files);
            return List.of();
        } catch (BrokenPipelineException e) {
            return e.problems();
        }
    }
}
