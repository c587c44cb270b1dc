package dev.dataflow.pipeline.internal;

import static java.util.Objects.requireNonNull;

import dev.dataflow.handler.HandlerType;
import dev.dataflow.pipeline.internal.handlers.BuiltInHandlers;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.core.env.Environment;
import org.springframework.core.io.Resource;
import org.springframework.util.function.SingletonSupplier;

/** Reads an application's YAML pipelines, with its handler types, beans and properties, and with no database. They are read when the first is needed, so that {@code pipeline:check} runs beside broken ones. */
public final class Pipelines {
    final List<String> locations;
    private final Environment environment;
    private final Map<String, HandlerType> types = new TreeMap<>();
    private final SingletonSupplier<Map<String, PipelineType>> loaded;

    /** @param added a type with the name of a built-in one replaces that */
    public Pipelines(
            List<String> locations, Environment environment, ListableBeanFactory beans, List<HandlerType> added) {
        this.locations = List.copyOf(locations);
        this.environment = environment;
        this.loaded = SingletonSupplier.of(() -> load(PipelineLocations.find(this.locations)));
        BuiltInHandlers.of(beans).forEach(type -> types.put(type.name(), type));
        added.forEach(type -> types.put(type.name(), type));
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
                                () -> requireNonNull(beans.getBean(Pipelines.class)
                                        .loaded
                                        .obtain()
                                        .get(name)))));
    }

    /**
     * The type of each file, by name.
     *
     * @throws BrokenPipelineException with the problems of all the files
     */
    Map<String, PipelineType> load(Map<String, Resource> files) {
        Map<String, PipelineType> byName = new LinkedHashMap<>();
        Map<String, String> paths = new HashMap<>();
        List<PipelineProblem> problems = new ArrayList<>();
        files.forEach((path, resource) -> {
            String name = PipelineFile.nameOf(path);
            String other = paths.putIfAbsent(name, path);
            if (other != null) {
                problems.add(new PipelineProblem(
                        path, 0, 0, "%s is also named '%s'. Rename one of the files.".formatted(other, name)));
            }
            try {
                PipelineFile file = PipelineFile.read(path, resource);
                byName.put(name, new PipelineType(file, this, compile(file)));
            } catch (BrokenPipelineException e) {
                problems.addAll(e.problems);
            }
        });
        if (!problems.isEmpty()) {
            throw new BrokenPipelineException(problems);
        }
        return byName;
    }

    /** @throws BrokenPipelineException if anything is wrong in it */
    Pipeline compile(PipelineFile file) {
        return compile(file, root -> {});
    }

    /** @param reading is shown the settings once they have been read */
    Pipeline compile(PipelineFile file, Consumer<YamlSetting> reading) {
        PipelineDocument document = new PipelineDocument(file.path(), file.text());
        PlaceholderScope scope = new PlaceholderScope(document, new PropertyValues(environment));
        Optional<YamlSetting> root = document.parse().map(node -> new YamlSetting(scope, "", node, node));
        Optional<Pipeline> pipeline =
                root.map(settings -> new Pipeline(PipelineFile.nameOf(file.path()), settings, types));
        root.ifPresent(reading);
        if (!document.problems().isEmpty()) {
            throw new BrokenPipelineException(document.problems());
        }
        return pipeline.orElseThrow();
    }
}
