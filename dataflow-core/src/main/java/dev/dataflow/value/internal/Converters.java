package dev.dataflow.value.internal;

import dev.dataflow.DataflowException;
import dev.dataflow.RejectedItemException;
import dev.dataflow.value.Converter;
import dev.dataflow.value.Values;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.net.URI;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Currency;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Picks the conversion for a type. */
public final class Converters {
    private Converters() {}

    public static Converter<Object> of(Type type, SourceColumn column) {
        Class<?> target = boxed(type);
        Function<Object, Object> conversion = conversion(type, column);
        if (conversion == null) {
            throw new DataflowException(
                    "Column '%s' cannot be converted to %s. Take it as a String, and convert it in a step."
                            .formatted(column.title(), type.getTypeName()));
        }
        boolean container = target.isArray() || Collection.class.isAssignableFrom(target);
        boolean blankIsNull = !container && target != String.class && target != Object.class;
        return new Checked(
                column.title(), container && target != byte[].class ? Void.class : target, blankIsNull, conversion);
    }

    public static boolean supports(Type type) {
        return conversion(type, SourceColumn.plain("")) != null;
    }

    /** Fails now, and not after some batches, if a value in the first rows needs a zone that the user has to give. */
    public static void requireZone(Type type, SourceColumn column, Converter<?> converter) {
        if (!holdsOffsets(type, new HashSet<>()) || !column.zone().isMissing()) {
            return;
        }
        for (Object value : column.firstValues()) {
            try {
                converter.convert(value);
            } catch (RejectedItemException e) {
                // It is rejected in its turn.
            }
        }
    }

    private static boolean holdsOffsets(Type type, Set<Class<?>> seen) {
        Class<?> target = boxed(type);
        if (type instanceof ParameterizedType generic) {
            return Arrays.stream(generic.getActualTypeArguments()).anyMatch(each -> holdsOffsets(each, seen));
        } else if (target.isArray()) {
            return holdsOffsets(target.getComponentType(), seen);
        }
        return List.of(Instant.class, OffsetDateTime.class, ZonedDateTime.class, OffsetTime.class)
                        .contains(target)
                || (!target.getName().startsWith("java.")
                        && seen.add(target)
                        && BeanShape.of(target).properties().stream()
                                .anyMatch(each -> holdsOffsets(each.type(), seen)));
    }

    /** Does what all conversions share. A value whose class is {@code ready} needs none. */
    private record Checked(String column, Class<?> ready, boolean blankIsNull, Function<Object, Object> conversion)
            implements Converter<Object> {
        @Override
        public @Nullable Object convert(@Nullable Object value) {
            if (value == null || value.getClass() == ready) {
                return value;
            }
            if (value instanceof String text) {
                if (blankIsNull && (text.isEmpty() || (text.charAt(0) <= ' ' && text.isBlank()))) {
                    return null;
                }
            } else if (value instanceof Optional<?> optional) {
                return convert(optional.orElse(null));
            }
            try {
                return conversion.apply(value);
            } catch (UnfitValueException e) {
                throw new RejectedItemException(
                        "Column '" + column + "': " + Values.quote(value) + " " + e.getMessage() + ".");
            }
        }
    }

    // By name, so that only the wanted type's classes and lambdas are loaded.
    private static @Nullable Function<Object, Object> conversion(Type type, SourceColumn column) {
        Class<?> target = boxed(type);
        return switch (target.getName()) {
            case "java.lang.Object" -> value -> value;
            case "java.lang.String" -> Values::text;
            case "java.lang.Boolean" -> ScalarConverters::bool;
            case "java.lang.Character" -> ScalarConverters::character;
            case "java.util.UUID" -> ScalarConverters::uuid;
            case "[B" -> ScalarConverters::bytes;
            case "java.lang.Long" -> {
                NumberConverter numbers = numbers(column);
                yield value -> numbers.whole(value, Long.MIN_VALUE, Long.MAX_VALUE);
            }
            case "java.lang.Integer" -> {
                NumberConverter numbers = numbers(column);
                yield value -> (int) numbers.whole(value, Integer.MIN_VALUE, Integer.MAX_VALUE);
            }
            case "java.lang.Short" -> {
                NumberConverter numbers = numbers(column);
                yield value -> (short) numbers.whole(value, Short.MIN_VALUE, Short.MAX_VALUE);
            }
            case "java.lang.Byte" -> {
                NumberConverter numbers = numbers(column);
                yield value -> (byte) numbers.whole(value, Byte.MIN_VALUE, Byte.MAX_VALUE);
            }
            case "java.math.BigInteger" -> numbers(column)::whole;
            case "java.math.BigDecimal" -> numbers(column)::decimal;
            case "java.lang.Double" -> numbers(column)::toDouble;
            case "java.lang.Float" -> numbers(column)::toFloat;
            case "java.time.LocalDate" -> dates(column)::date;
            case "java.time.LocalDateTime" -> dates(column)::dateTime;
            case "java.time.OffsetDateTime" -> dates(column)::offsetDateTime;
            case "java.time.ZonedDateTime" -> dates(column)::zonedDateTime;
            case "java.time.Instant" -> {
                DateConverter dates = dates(column);
                yield value -> dates.offsetDateTime(value).toInstant();
            }
            case "java.time.LocalTime" -> value -> DateConverter.time(value, column.zone());
            case "java.time.OffsetTime" -> value -> DateConverter.offsetTime(value, column.zone());
            case "java.time.Year" -> parsed(Year::parse, "a year");
            case "java.time.YearMonth" -> parsed(YearMonth::parse, "a month such as 2024-01");
            case "java.time.Duration" -> DurationConverter::read;
            case "java.time.Period" -> parsed(Period::parse, "a period such as P3D");
            case "java.time.ZoneId" -> parsed(ZoneId::of, "a time zone");
            case "java.util.Currency" -> parsed(Currency::getInstance, "a currency code");
            case "java.net.URI" -> parsed(URI::create, "a URI");
            case "java.util.List", "java.util.Collection" ->
                listOf(argument(type), column, Collections::unmodifiableList);
            case "java.util.Map" -> mapOf(type, column);
            case "java.util.Set" ->
                listOf(argument(type), column, list -> Collections.unmodifiableSet(new LinkedHashSet<>(list)));
            default -> {
                if (target.isArray()) {
                    yield listOf(target.getComponentType(), column, list -> array(target.getComponentType(), list));
                }
                if (target.isEnum()) {
                    yield ScalarConverters.constantOf(target);
                }
                yield NestedConverter.supports(target) ? new NestedConverter(target, column) : null;
            }
        };
    }

    private static NumberConverter numbers(SourceColumn column) {
        return new NumberConverter(column);
    }

    private static DateConverter dates(SourceColumn column) {
        return new DateConverter(DateSpelling.of(column), column.zone());
    }

    private static Function<Object, Object> parsed(Function<String, Object> parse, String kind) {
        return value -> {
            try {
                return parse.apply(Values.text(value).strip());
            } catch (DateTimeException | IllegalArgumentException e) {
                throw new UnfitValueException("is not " + kind);
            }
        };
    }

    private static @Nullable Function<Object, Object> listOf(
            Type elementType, SourceColumn column, Function<List<@Nullable Object>, Object> collect) {
        if (!supports(elementType)) {
            return null;
        }
        Converter<Object> element = of(elementType, column);
        return value -> {
            List<@Nullable Object> converted = new ArrayList<>();
            for (Object each : elements(value)) {
                converted.add(element.convert(each));
            }
            return collect.apply(converted);
        };
    }

    private static @Nullable Function<Object, Object> mapOf(Type type, SourceColumn column) {
        Type valueType = type instanceof ParameterizedType generic ? generic.getActualTypeArguments()[1] : Object.class;
        if (!supports(argument(type)) || !supports(valueType)) {
            return null;
        }
        Converter<Object> keys =
                of(argument(type), new SourceColumn(column.name(), column.title(), null, null, column.zone()));
        Converter<Object> values = of(valueType, column);
        return value -> {
            Map<@Nullable Object, @Nullable Object> converted = new LinkedHashMap<>();
            NestedConverter.entries(value)
                    .forEach((key, each) -> converted.put(keys.convert(key), values.convert(each)));
            return Collections.unmodifiableMap(converted);
        };
    }

    private static List<?> elements(Object value) {
        if (!(value instanceof String text)) {
            List<?> elements = ValueFormatter.elements(value);
            return elements == null ? List.of(value) : elements;
        }
        List<?> json = text.isEmpty() ? List.of() : NestedConverter.jsonList(text);
        return json != null ? json : Arrays.asList(text.split("\\" + Values.LIST_SEPARATOR, -1));
    }

    private static Object array(Class<?> elementType, List<@Nullable Object> elements) {
        if (elementType.isPrimitive() && elements.contains(null)) {
            throw new UnfitValueException("has an empty element");
        }
        Object array = Array.newInstance(elementType, elements.size());
        for (int i = 0; i < elements.size(); i++) {
            Array.set(array, i, elements.get(i));
        }
        return array;
    }

    /** The class of a type's values. */
    public static Class<?> boxed(Type type) {
        if (type instanceof ParameterizedType generic) {
            return boxed(generic.getRawType());
        }
        if (type instanceof WildcardType wildcard) {
            return boxed(wildcard.getUpperBounds()[0]);
        }
        return type instanceof Class<?> plain
                ? MethodType.methodType(plain).wrap().returnType()
                : Object.class;
    }

    public static Type argument(Type type) {
        return type instanceof ParameterizedType generic ? generic.getActualTypeArguments()[0] : Object.class;
    }
}
