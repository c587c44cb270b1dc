package dev.dataflow.project;

import static com.tngtech.archunit.core.domain.JavaModifier.BRIDGE;
import static com.tngtech.archunit.core.domain.JavaModifier.PROTECTED;
import static com.tngtech.archunit.core.domain.JavaModifier.PUBLIC;
import static com.tngtech.archunit.core.domain.JavaModifier.SYNTHETIC;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaType;
import com.tngtech.archunit.core.domain.properties.HasModifiers;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.springframework.util.AntPathMatcher;

/** The types and members that later releases must keep: the public ones that the Javadoc does not leave out. */
final class PublicApi {
    private static final Set<String> OF_EVERY_OBJECT = Set.of("equals", "hashCode", "toString");
    private static final List<String> NOT_IN_JAVADOC =
            Repository.found("<exclude>(.*)</exclude>", Repository.read("pom.xml"));

    static final List<JavaClass> TYPES = Repository.CLASSES.stream()
            .filter(PublicApi::isApi)
            .sorted(Comparator.comparing(JavaClass::getPackageName).thenComparing(JavaClass::getName))
            .toList();

    private PublicApi() {}

    static boolean isApi(JavaClass type) {
        if (type.getEnclosingClass().isPresent()) {
            return isVisible(type) && isApi(type.getEnclosingClass().get());
        }
        String file = type.getName().replace('.', '/') + ".java";
        return isVisible(type)
                && !file.startsWith("dev/dataflow/examples/")
                && NOT_IN_JAVADOC.stream().noneMatch(pattern -> new AntPathMatcher().match(pattern, file));
    }

    private static boolean isVisible(HasModifiers part) {
        return !Collections.disjoint(part.getModifiers(), Set.of(PUBLIC, PROTECTED))
                && Collections.disjoint(part.getModifiers(), Set.of(SYNTHETIC, BRIDGE));
    }

    static Stream<JavaMember> members(JavaClass type) {
        return type.getMembers().stream()
                .filter(member -> isVisible(member) && !OF_EVERY_OBJECT.contains(member.getName()))
                .filter(member -> !(type.isEnum() && member.getName().matches("values|valueOf")));
    }

    static Stream<JavaType> supertypes(JavaClass type) {
        return Stream.concat(type.getSuperclass().stream(), type.getInterfaces().stream())
                .filter(parent -> !parent.getName().equals("java.lang.Object"));
    }
}
