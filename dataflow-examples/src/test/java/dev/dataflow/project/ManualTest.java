package dev.dataflow.project;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Keeps the manual true: its Java comes from files that the build compiles and runs, and its links lead somewhere. */
class ManualTest {
    private static final Path ROOT = Path.of("..");
    private static final Pattern JAVA_BLOCK = Pattern.compile("```java\n(.*?)```", Pattern.DOTALL);
    private static final Pattern LOCAL_LINK = Pattern.compile("]\\((?!https?:|#)([^)#]+)");
    private static final List<String> SOURCES = files(".java").stream()
            .map(ManualTest::read)
            .map(ManualTest::squeeze)
            .toList();

    static List<Path> pages() {
        return files(".md");
    }

    @ParameterizedTest
    @MethodSource("pages")
    void everyJavaExampleIsCompiledCode(Path page) {
        Stream<String> strays = JAVA_BLOCK
                .matcher(read(page))
                .results()
                .map(block -> block.group(1))
                .filter(example -> SOURCES.stream().noneMatch(source -> source.contains(squeeze(example))));

        assertThat(strays).isEmpty();
    }

    @ParameterizedTest
    @MethodSource("pages")
    void everyLinkHasItsFile(Path page) {
        Stream<Path> targets = LOCAL_LINK.matcher(read(page)).results().map(link -> page.resolveSibling(link.group(1)));

        assertThat(targets.filter(Files::notExists)).isEmpty();
    }

    private static String squeeze(String code) {
        return code.replaceAll("\\s+", "");
    }

    private static List<Path> files(String ending) {
        try (Stream<Path> all = Files.walk(ROOT)) {
            return all.filter(path -> path.toString().endsWith(ending))
                    .filter(path -> !path.toString().replace('\\', '/').contains("/target/"))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
