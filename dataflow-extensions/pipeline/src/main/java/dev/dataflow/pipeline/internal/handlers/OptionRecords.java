package dev.dataflow.pipeline.internal.handlers;

import dev.dataflow.UsageException;
import dev.dataflow.handler.Item;
import dev.dataflow.jdbc.Lookup;
import dev.dataflow.job.Inline;
import dev.dataflow.pipeline.internal.PipelineSchedule;
import dev.dataflow.pipeline.internal.TextTemplate;
import dev.dataflow.pipeline.internal.YamlSetting;
import dev.dataflow.pipeline.internal.types.ChildOptions;
import dev.dataflow.pipeline.internal.types.GuardOptions;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanUtils;
import org.springframework.core.ParameterizedTypeReference;

/** Fills a record of a built-in type's options from a handler's keys, which are the names of its components in snake case. */
final class OptionRecords {
    private static final Type ANYTHING = new ParameterizedTypeReference<Optional<Object>>() {}.getType();

    /** The records for whose first member a plain value stands. */
    private static final Set<Type> SHORTENED =
            Set.of(ChildOptions.class, GuardOptions.Move.class, GuardOptions.Query.class);

    private OptionRecords() {}

    /** An absent key gives an empty list, map or optional, or false. What is wrong is reported at its key. */
    static <R> R read(YamlSetting settings, Class<R> type) {
        Object[] values = Stream.of(type.getRecordComponents())
                .map(component -> member(
                        component.getAccessor().isAnnotationPresent(Inline.class)
                                ? settings
                                : settings.get(keyOf(component.getName())),
                        component.getGenericType()))
                .toArray();
        return BeanUtils.instantiateClass(BeanUtils.getResolvableConstructor(type), values);
    }

    /** The setting that the names of options lead to. Those after the first that are the user's own stand as they are. */
    static YamlSetting at(YamlSetting settings, List<String> path) {
        YamlSetting place = settings;
        for (String name : path) {
            place = place.isScalar() ? place : place.get(place.entries().containsKey(name) ? name : keyOf(name));
        }
        return place;
    }

    private static String keyOf(String option) {
        return option.replaceAll("(?=[A-Z])", "_").toLowerCase(Locale.ROOT);
    }

    /** An option that takes anything takes text, or a mapping of constants. */
    private static Object member(YamlSetting setting, Type type) {
        if (!type.equals(ANYTHING)) {
            return value(setting, type);
        }
        if (!setting.isPresent()) {
            return Optional.empty();
        }
        return Optional.of(
                setting.isScalar()
                        ? setting.text()
                        : setting.<@Nullable Object>each(value -> value.isNull() ? null : constant(value)));
    }

    private static Object value(YamlSetting setting, Type type) {
        if (type == String.class || type == Object.class) {
            return setting.text();
        }
        if (type == double.class) {
            setting.text();
            return setting.as(OptionRecords::number).orElse(Double.MAX_VALUE);
        }
        if (type == boolean.class || type == Boolean.class) {
            return setting.flag(false);
        }

        if (type instanceof Class<?> group && group.isRecord()) {
            boolean shortened = SHORTENED.contains(group) && setting.isScalar() && setting.isPresent();
            return read(shortened ? setting.asMember(group.getRecordComponents()[0].getName()) : setting, group);
        }
        if (type instanceof ParameterizedType generic) {
            Type[] arguments = generic.getActualTypeArguments();
            Type inner = arguments[arguments.length - 1];
            if (generic.getRawType() == List.class) {
                return setting.list().stream()
                        .map(element -> value((YamlSetting) element, inner))
                        .toList();
            }
            if (generic.getRawType() == Map.class) {
                return setting.each(member -> value(member, inner));
            }
            if (generic.getRawType() == Optional.class) {
                return optional(setting, inner);
            }
        }
        throw new IllegalArgumentException("A handler cannot read an option of the type " + type);
    }

    private static double number(String text) {
        if (!text.matches("\\d{1,15}(\\.\\d{1,15})?")) {
            throw new UsageException("'%s' is no number such as 10 or 1.5.".formatted(text));
        }
        return Double.parseDouble(text);
    }

    /** A value with placeholders is known only in a job, and so stays a template. */
    private static Object constant(YamlSetting setting) {

        TextTemplate text = setting.jobTemplate();
        return text.hasPlaceholders() || setting.isFaulty()
                ? text
                : Objects.requireNonNull(setting.value().apply(Item.NONE));
    }

    /** YAML reads the choice {@code null} as no value. */
    static Optional<Lookup.Unknown> unknown(YamlSetting setting) {
        return setting.isNull() ? Optional.of(Lookup.Unknown.NULL) : setting.choice(Lookup.Unknown.class);
    }

    @SuppressWarnings("unchecked") // The class is an enum.
    private static Optional<?> optional(YamlSetting setting, Type type) {
        if (type == Lookup.Unknown.class) {
            return unknown(setting);
        }
        if (type == Object.class) {
            return setting.isNull() ? Optional.empty() : Optional.of(constant(setting));
        }
        if (type == Duration.class) {
            return setting.duration();
        }
        if (type == ZoneId.class) {
            return setting.as(PipelineSchedule::zone);
        }
        if (type instanceof Class<?> choices && choices.isEnum()) {
            return setting.choice(choices.asSubclass(Enum.class));
        }
        return setting.isPresent() ? Optional.of(value(setting, type)) : Optional.empty();
    }
}
