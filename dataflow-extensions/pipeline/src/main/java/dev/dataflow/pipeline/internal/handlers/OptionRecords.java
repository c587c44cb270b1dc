package dev.dataflow.pipeline.internal.handlers;

import dev.dataflow.handler.Item;
import dev.dataflow.jdbc.Lookup;
import dev.dataflow.job.Inline;
import dev.dataflow.pipeline.internal.PipelineSchedule;
import dev.dataflow.pipeline.internal.TextTemplate;
import dev.dataflow.pipeline.internal.YamlSetting;
import dev.dataflow.pipeline.internal.types.ChildOptions;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.beans.BeanUtils;

/** Fills a record of a built-in type's options from a handler's keys, which are the names of its components in snake case. */
final class OptionRecords {
    private OptionRecords() {}

    /** An absent key gives an empty list, map or optional, or false. What is wrong is reported at its key. */
    static <R> R read(YamlSetting settings, Class<R> type) {
        Object[] values = Stream.of(type.getRecordComponents())
                .map(component -> value(
                        component.getAccessor().isAnnotationPresent(Inline.class)
                                ? settings
                                : settings.get(keyOf(component)),
                        component.getGenericType()))
                .toArray();
        return BeanUtils.instantiateClass(BeanUtils.getResolvableConstructor(type), values);
    }

    private static String keyOf(RecordComponent component) {
        return component.getName().replaceAll("(?=[A-Z])", "_").toLowerCase(Locale.ROOT);
    }

    private static Object value(YamlSetting setting, Type type) {
        if (type == String.class) {
            return setting.text();
        }
        if (type == boolean.class) {
            return setting.flag(false);
        }

        if (type == ChildOptions.class && setting.isScalar() && setting.isPresent()) {
            return read(setting.asMember("table"), ChildOptions.class);
        }
        if (type instanceof Class<?> group && group.isRecord()) {
            return read(setting, group);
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
        if (type == ZoneId.class) {
            return setting.as(PipelineSchedule::zone);
        }
        if (type instanceof Class<?> choices && choices.isEnum()) {
            return setting.choice(choices.asSubclass(Enum.class));
        }
        return setting.isPresent() ? Optional.of(value(setting, type)) : Optional.empty();
    }
}
