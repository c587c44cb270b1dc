package dev.dataflow.pipeline.internal;

import dev.dataflow.DataflowException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.core.io.FileSystemResource;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;

/** Finds the YAML files that define pipelines, in the folders and on the class path that the application names. */
final class PipelineLocations {
    private static final Pattern YAML = Pattern.compile("(?i)[^.].*\\.ya?ml");

    private PipelineLocations() {}

    /**
     * The files by what messages call them. A location where there is nothing stands for itself, and is reported when it
     * is read.
     */
    static Map<String, Resource> find(List<String> locations) {
        Map<String, Resource> files = new LinkedHashMap<>();
        for (String location : locations) {
            try {
                if (location.startsWith("classpath")) {
                    addFromClassPath(location, files);
                } else {
                    addFromDisk(Path.of(location.replaceFirst("^file:", "")), files);
                }
            } catch (IOException e) {
                throw new DataflowException("The pipelines in %s cannot be listed: %s".formatted(location, e), e);
            }
        }
        return files;
    }

    private static void addFromDisk(Path location, Map<String, Resource> files) throws IOException {
        try (Stream<Path> paths = Files.isDirectory(location)
                ? Files.list(location).filter(path -> isYaml(path.getFileName().toString()))
                : Stream.of(location)) {
            paths.sorted().forEach(path -> files.put(path.toString(), new FileSystemResource(path)));
        }
    }

    private static void addFromClassPath(String location, Map<String, Resource> files) throws IOException {
        PathMatchingResourcePatternResolver resolver = new PathMatchingResourcePatternResolver();
        if (isYaml(location)
                || !resolver.getResource(location.replace("classpath*:", "classpath:"))
                        .exists()) {
            files.put(location, resolver.getResource(location));
            return;
        }
        String folder = location.endsWith("/") ? location : location + "/";
        Stream.of(resolver.getResources(folder + "*"))
                .filter(file -> isYaml(String.valueOf(file.getFilename())))
                .forEach(file -> files.put(folder + file.getFilename(), file));
    }

    private static boolean isYaml(String name) {
        return YAML.matcher(name).matches();
    }
}
