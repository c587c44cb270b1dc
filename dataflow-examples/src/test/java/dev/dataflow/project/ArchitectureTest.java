package dev.dataflow.project;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static dev.dataflow.project.Repository.CLASSES;
import static java.util.Map.entry;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaModifier;
import dev.dataflow.Reader;
import dev.dataflow.Step;
import dev.dataflow.Writer;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;

/** Holds the layout that ARCHITECTURE.md describes. A part is a package directly under the base one, with all below it. */
class ArchitectureTest {
    private static final List<String> CORE = List.of(
            "value", "file", "csv", "json", "format", "folder", "jdbc", "http", "elasticsearch", "job", "handler");
    private static final List<String> EXTENSIONS =
            List.of("xlsx", "staging", "pipeline", "shipper", "dashboard", "rabbit");

    /** What each part may use besides the base package and its internal one, which are open to all. */
    private static final Map<String, List<String>> MAY_USE = Map.ofEntries(
            entry("", List.of("value")),
            entry("internal", List.of("value")),
            entry("file", List.of("value")),
            entry("csv", List.of("value", "file")),
            entry("json", List.of("value", "file")),
            entry("format", List.of("value", "file", "csv", "json")),
            entry("folder", List.of("value", "file", "format")),
            entry("jdbc", List.of("value")),
            entry("http", List.of("value", "json")),
            entry("elasticsearch", List.of("value", "json", "http")),
            entry("job", List.of("value", "file", "json")),
            entry("handler", List.of("value", "job")),
            entry("cli", CORE),
            entry("runtime", CORE),
            entry("test", CORE),
            entry("xlsx", CORE),
            entry("staging", CORE),
            entry("pipeline", coreAnd("cli", "runtime", "staging")),
            entry("shipper", coreAnd("cli", "runtime")),
            entry("dashboard", coreAnd("runtime")),
            entry("rabbit", coreAnd("runtime")),
            entry("launch", coreAnd("cli")),
            entry("spring", CORE),
            entry("alert", coreAnd("runtime")),
            entry("actuator", coreAnd("runtime")),
            entry("autoconfigure", coreAnd("cli", "launch", "runtime", "alert", "actuator")),
            entry("examples", coreAnd("launch", "spring", "xlsx", "staging", "shipper")));

    private static final List<JavaClass> FILES = CLASSES.stream()
            .filter(type -> type.isTopLevelClass() && !type.getSimpleName().equals("package-info"))
            .toList();

    private static List<String> coreAnd(String... others) {
        return Stream.concat(CORE.stream(), Stream.of(others)).toList();
    }

    /** Each use of one of our classes by another that the rule forbids. */
    private static Set<String> uses(BiPredicate<JavaClass, JavaClass> forbidden) {
        Set<String> found = new TreeSet<>();
        for (JavaClass user : CLASSES) {
            user.getDirectDependenciesFromSelf().stream()
                    .map(dependency -> dependency.getTargetClass().getBaseComponentType())
                    .filter(used -> used.getName().startsWith("dev.dataflow.") && forbidden.test(user, used))
                    .forEach(used -> found.add(user.getName() + " uses " + used.getName()));
        }
        return found;
    }

    @Test
    void eachPartUsesOnlyThoseBelowIt() {
        assertThat(CLASSES.stream().map(ArchitectureTest::partOf)).containsAll(MAY_USE.keySet());
        assertThat(uses((user, used) -> !List.of("", "internal", partOf(user)).contains(partOf(used))
                        && !MAY_USE.getOrDefault(partOf(user), List.of()).contains(partOf(used))))
                .isEmpty();
    }

    @Test
    void extensionsAndExamplesUseTheApiAlone() {
        assertThat(uses((user, used) ->
                        (EXTENSIONS.contains(partOf(user)) || partOf(user).equals("examples"))
                                && !partOf(used).equals(partOf(user))
                                && isInternal(used)))
                .isEmpty();
    }

    @Test
    void aClassIsApiOrInAnInternalPackage() {
        assertThat(FILES)
                .filteredOn(type -> !isInternal(type) && !partOf(type).equals("examples"))
                .isNotEmpty()
                .filteredOn(type -> !type.getModifiers().contains(JavaModifier.PUBLIC))
                .isEmpty();
    }

    @Test
    void noPackageButTheBaseOneHasMoreThan25Classes() {
        assertThat(FILES.stream().collect(groupingBy(JavaClass::getPackageName, counting())))
                .allSatisfy((name, count) -> assertThat(name.equals("dev.dataflow") || count <= 25)
                        .as("%s has %d", name, count)
                        .isTrue());
    }

    @Test
    void noNameIsUsedTwice() {
        assertThat(FILES).extracting(JavaClass::getSimpleName).doesNotHaveDuplicates();
    }

    @Test
    void readersAndWritersStaySmall() {
        assertThat(List.of(Reader.class, Writer.class))
                .allSatisfy(part -> assertThat(part.getMethods())
                        .filteredOn(method -> !Modifier.isStatic(method.getModifiers()))
                        .hasSizeBetween(1, 8));
    }

    @Test
    void theEngineAsksNoPartForItsClass() {
        assertThat(CLASSES.stream()
                        .filter(type -> List.of("", "internal").contains(partOf(type)))
                        .flatMap(type -> type.getInstanceofChecks().stream())
                        .map(check -> check.getRawType()))
                .isNotEmpty()
                .filteredOn(type -> !type.isInterface()
                        && Stream.of(Reader.class, Step.class, Writer.class).anyMatch(type::isAssignableTo))
                .isEmpty();
    }

    @Test
    void onlyTheStarterAndTheExtensionsThatWireThemselvesKnowSpringBoot() {
        assertThat(partsThatUse("org.springframework."))
                .contains("launch")
                .doesNotContainAnyElementsOf(coreAnd("", "internal", "cli", "test", "xlsx", "staging"));
        assertThat(partsThatUse("org.springframework.boot.")).doesNotContain("runtime");
    }

    private static List<String> partsThatUse(String library) {
        return CLASSES.stream()
                .filter(type -> type.getDirectDependenciesFromSelf().stream()
                        .anyMatch(use -> use.getTargetClass().getName().startsWith(library)))
                .map(ArchitectureTest::partOf)
                .distinct()
                .toList();
    }

    @Test
    void theCommandsHaveNoSql() {
        noClasses()
                .that()
                .resideInAPackage("dev.dataflow.cli..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("java.sql..", "javax.sql..")
                .check(CLASSES);
    }

    @Test
    void everyPackageIsNullMarked() {
        assertThat(CLASSES.stream().map(JavaClass::getPackage).distinct())
                .allMatch(each -> each.isAnnotatedWith(NullMarked.class));
    }

    @Test
    void theBillOfMaterialsListsEveryLibrary() {
        String artifact = "<artifactId>(dataflow-[\\w-]+)</artifactId>";
        List<String> libraries = Repository.files("pom.xml").stream()
                .filter(pom -> Files.isDirectory(pom.resolveSibling("src"))
                        && !pom.toString().matches(".*dataflow-(examples|benchmarks).*"))
                .map(pom -> Repository.found(artifact, Repository.read(pom)).get(1))
                .toList();

        assertThat(Repository.found(artifact, Repository.read("dataflow-bom/pom.xml")))
                .filteredOn(name -> !name.equals("dataflow-bom"))
                .containsExactlyInAnyOrderElementsOf(libraries);
    }

    private static boolean isInternal(JavaClass type) {
        return type.getName().matches(".*\\.(internal|autoconfigure)\\..*");
    }

    /** Empty for the base package. */
    private static String partOf(JavaClass type) {
        String name = type.getPackageName();
        return name.startsWith("dev.dataflow.") ? name.split("\\.", -1)[2] : "";
    }
}
