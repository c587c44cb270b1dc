package dev.dataflow.value.internal.validation;

import dev.dataflow.DataflowException;
import dev.dataflow.Header;
import dev.dataflow.JobContext;
import dev.dataflow.internal.Faults;
import dev.dataflow.value.internal.BeanShape;
import jakarta.validation.ConstraintDeclarationException;
import jakarta.validation.ConstraintDefinitionException;
import jakarta.validation.ConstraintViolation;
import jakarta.validation.ElementKind;
import jakarta.validation.NoProviderFoundException;
import jakarta.validation.Path;
import jakarta.validation.Validation;
import jakarta.validation.ValidationException;
import jakarta.validation.Validator;
import java.lang.reflect.InvocationTargetException;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Asks a Jakarta validator about items, and tells their faults from those of the constraints. Safe for any thread. */
public final class ItemValidator {

    static final String ARTIFACTS = "org.springframework.boot:spring-boot-starter-validation, or without Spring Boot"
            + " org.hibernate.validator:hibernate-validator and org.apache.tomcat.embed:tomcat-embed-el";

    private static @Nullable Validator standard;

    private final Validator validator;

    private ItemValidator(Validator validator) {
        this.validator = validator;
    }

    /** The application's validator, or else that of the provider on the class path; null if there is neither. */
    static @Nullable ItemValidator of(JobContext job) {
        try {
            return new ItemValidator(job.bean(Validator.class).orElseGet(ItemValidator::standard));
        } catch (NoProviderFoundException e) {
            return null;
        } catch (ValidationException e) {
            throw new DataflowException(
                    "The validator cannot start (%s). It needs %s.".formatted(e.getMessage(), ARTIFACTS), e);
        }
    }

    private static synchronized Validator standard() {
        if (standard == null) {
            standard = Validation.buildDefaultValidatorFactory().getValidator();
        }
        return standard;
    }

    /** In the order of the item's components, and then those of the item as a whole. */
    public List<Violation> violations(Object item, Class<?>... groups) {
        try {
            return described(item.getClass(), validator.validate(item, groups));
        } catch (RuntimeException e) {
            return List.of(failed(item.getClass(), "", null, e));
        }
    }

    /** Those of one component, for a row that could not become an item. */
    public List<Violation> violations(Class<?> type, String property, @Nullable Object value) {
        try {
            return described(type, validator.validateValue(type, property, value));
        } catch (RuntimeException e) {
            return List.of(failed(type, property, value, e));
        }
    }

    /** A check that throws for an item rejects it, as a step does. One that is wrong, or whose database is down, fails the job. */
    private static Violation failed(Class<?> type, String property, @Nullable Object value, RuntimeException failure) {
        Throwable cause =
                failure.getCause() instanceof InvocationTargetException call ? call.getCause() : failure.getCause();
        boolean ofItem = failure instanceof ValidationException
                && !(failure instanceof ConstraintDeclarationException
                        || failure instanceof ConstraintDefinitionException)
                && cause instanceof RuntimeException
                && Faults.rejectsInStep(cause);
        if (cause != null && ofItem) {
            return new Violation(property, "", value, "could not be checked: " + Faults.describe(cause));
        }
        String reason = failure.getMessage() + (cause == null ? "" : " " + Faults.describe(cause));
        throw new DataflowException(
                "The constraints of %s cannot be checked: %s".formatted(type.getSimpleName(), reason), failure);
    }

    private static List<Violation> described(Class<?> type, Set<? extends ConstraintViolation<?>> found) {
        if (found.isEmpty()) {
            return List.of();
        }
        Header header = BeanShape.of(type).header();
        return found.stream()
                .map(violation -> describe(type, violation))
                .sorted(Comparator.<Violation>comparingLong(
                                each -> Integer.toUnsignedLong(header.indexOf(each.property())))
                        .thenComparing(Violation::path)
                        .thenComparing(Violation::message))
                .toList();
    }

    private static Violation describe(Class<?> type, ConstraintViolation<?> violation) {
        String property = "";
        StringBuilder path = new StringBuilder();
        Class<?> owner = type;
        for (Path.Node node : violation.getPropertyPath()) {
            if (node.isInIterable()) {
                path.append('[')
                        .append(Objects.toString(node.getIndex(), Objects.toString(node.getKey(), "")))
                        .append(']');
            }
            if (node.getKind() == ElementKind.PROPERTY) {
                BeanShape shape = BeanShape.of(owner);
                int index = shape.header().indexOf(node.getName());
                if (property.isEmpty()) {
                    property = node.getName();
                } else {
                    path.append('.')
                            .append(index < 0 ? node.getName() : shape.header().title(index));
                }
                owner = index < 0
                        ? Object.class
                        : Constraints.elementOf(shape.properties().get(index).type());
            }
        }
        return new Violation(property, path.toString(), violation.getInvalidValue(), violation.getMessage());
    }
}
