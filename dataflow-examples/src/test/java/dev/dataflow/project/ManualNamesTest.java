package dev.dataflow.project;

import static dev.dataflow.project.Repository.found;
import static dev.dataflow.project.Repository.read;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaModifier;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.JobPolicy;
import dev.dataflow.cli.CliCommand;
import dev.dataflow.file.ReadOptions;
import dev.dataflow.file.WriteOptions;
import dev.dataflow.folder.DropFolder;
import dev.dataflow.http.HttpOptions;
import dev.dataflow.http.Paging;
import dev.dataflow.jdbc.JdbcReader;
import dev.dataflow.jdbc.JdbcWriter;
import dev.dataflow.jdbc.ReplacingWriter;
import dev.dataflow.staging.Staging;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.BeanUtils;
import org.springframework.util.StringUtils;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** The manual names every command, flag and option, and no command, flag or property that the product lacks. */
class ManualNamesTest {
    private static final List<String> PAGES = Repository.files(".md").stream()
            .filter(page -> !page.endsWith("performance.md"))
            .map(Repository::read)
            .toList();

    private static final String MANUAL = String.join("\n", PAGES);
    private static final String FLAG = "(?<![\\w-])(--[a-z-]+)(?![\\w.-])";

    private static final Map<String, CommandSpec> COMMANDS = Repository.CLASSES.stream()
            .filter(type -> type.isAssignableTo(CliCommand.class) && type.isAnnotatedWith(CommandLine.Command.class))
            .filter(type -> !type.getModifiers().contains(JavaModifier.ABSTRACT))
            .map(type -> new CommandLine(withoutCollaborators(type.reflect())).getCommandSpec())
            .filter(command -> !command.name().equals(CommandSpec.DEFAULT_COMMAND_NAME))
            .collect(Collectors.toMap(CommandSpec::name, command -> command));

    private static Object withoutCollaborators(Class<?> command) {
        Constructor<?> constructor = command.getDeclaredConstructors()[0];
        return BeanUtils.instantiateClass(constructor, new Object[constructor.getParameterCount()]);
    }

    private static Set<String> flags(CommandSpec command) {
        return command.options().stream()
                .filter(option -> !option.hidden())
                .map(option -> option.shortestName().equals("-o") ? "-o" : option.longestName())
                .collect(Collectors.toSet());
    }

    @Test
    void everyCommandIsDescribedWithItsFlags() {
        assertThat(COMMANDS).containsKeys("execute", "pipeline:check", "shipper:ship");
        COMMANDS.forEach((name, command) -> {
            List<String> pages =
                    PAGES.stream().filter(page -> page.contains(name)).toList();
            String text = String.join("\n", pages) + read("docs/cli.md");
            assertThat(pages).as("pages that name %s", name).isNotEmpty();
            assertThat(flags(command))
                    .filteredOn(flag -> !text.contains(flag))
                    .as("flags of %s that the manual lacks", name)
                    .isEmpty();
        });
    }

    @Test
    void everyCommandThatIsShownExistsAndTakesItsFlags() {
        String known = "(?:job|schedule|state|shipper|type|pipeline):[a-z-]+|execute|run-pending|dump-schema";
        // A line of shell, a command in a sentence, or a row of a table that begins with one.
        List<String> uses = Stream.of(
                        "(?:dataflow-examples/run|shop\\.jar) ([a-z][^`\n]*)",
                        "`((?:" + known + ")\\b[^`]*)`",
                        "(?m)^\\| `((?:" + known + ")`.*)")
                .flatMap(pattern -> found(pattern, MANUAL).stream())
                .toList();

        assertThat(uses).isNotEmpty().allSatisfy(use -> {
            String name = use.split("[ `\n]", 2)[0];
            assertThat(COMMANDS).containsKey(name);
            assertThat(COMMANDS.get(name).optionsMap().keySet()).containsAll(found(FLAG, use));
        });
    }

    @Test
    void everyPropertyThatIsShownExists() {
        List<String> generated = found("(?m)^\\| `(.*?)`", read("docs/properties.md"));
        // Meters, keys of the MDC and the queues under dataflow.jobs are spelled like properties.
        String code = Repository.files(".java").stream()
                .filter(file -> file.toString().contains("main"))
                .map(Repository::read)
                .collect(Collectors.joining());

        assertThat(found("(?<![\\w.])(dataflow(?:\\.[a-z][a-z-]*)+)(?=[`= ])", MANUAL))
                .isNotEmpty()
                .filteredOn(name -> generated.stream()
                        .noneMatch(known ->
                                known.startsWith(name + ".") || name.matches(known.replaceAll("NAME|KEY", ".+"))))
                .filteredOn(name -> !code.contains('"' + name + '"') && !name.startsWith("dataflow.jobs."))
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            classes = {
                DataflowBuilder.class,
                JobPolicy.class,
                ReadOptions.class,
                WriteOptions.class,
                DropFolder.class,
                HttpOptions.class,
                Paging.class,
                JdbcReader.class,
                JdbcWriter.class,
                ReplacingWriter.class,
                Staging.class
            })
    void everyOptionIsDescribed(Class<?> options) {
        Set<String> words = Set.copyOf(found("[`.](\\w+)(?=[`(])", MANUAL));

        assertThat(Stream.of(options.getMethods()))
                .filteredOn(method -> method.getReturnType() == options)
                .map(Method::getName)
                .isNotEmpty()
                .filteredOn(name -> !words.contains(name))
                .filteredOn(name -> !words.contains(StringUtils.uncapitalize(name.replaceFirst("^with", ""))))
                .isEmpty();
    }
}
