package dev.dataflow.pipeline.internal.handlers;

import dev.dataflow.handler.Item;
import dev.dataflow.pipeline.internal.Placeholder;
import dev.dataflow.pipeline.internal.PlaceholderScope;
import dev.dataflow.pipeline.internal.ResultPlaceholder;
import dev.dataflow.pipeline.internal.TextTemplate;
import dev.dataflow.value.Converter;
import dev.dataflow.value.Values;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One side of a comparison in a pipeline's filter: a literal, or text with placeholders. It gives text the type that the other side has. */
public final class Operand {
    private static final Pattern DECIMAL = Pattern.compile("-?\\d{1,100}\\.\\d{1,100}");

    private final PlaceholderScope scope;
    private final Placeholder value;
    final boolean quoted;
    private final Map<Class<?>, Converter<?>> converters = new HashMap<>();
    private ResultPlaceholder.@Nullable Column convertersFor;

    /** @param quoted whether the user wrote it in quotes, and so meant text */
    Operand(PlaceholderScope scope, Placeholder value, boolean quoted) {
        this.scope = scope;
        this.value = value;
        this.quoted = quoted;
    }

    public static Operand of(PlaceholderScope scope, TextTemplate text, boolean quoted) {
        Optional<ResultPlaceholder> field = text.loneField();
        return new Operand(scope, field.isPresent() ? field.get() : text::value, quoted && field.isEmpty());
    }

    /** Null for empty text too: a file cannot tell the two apart. */
    public @Nullable Object valueIn(Item item) {
        Object found = value.valueIn(item);
        return found instanceof String text && text.isEmpty() ? null : found;
    }

    /**
     * Converts its value, as the column that it came from spells numbers and dates.
     *
     * @throws RejectedItemException if the value is not of that type
     */
    <T> @Nullable T convert(@Nullable Object found, Class<T> type, Item item) {
        if (found == null || type.isInstance(found)) {
            return type.cast(found);
        }
        ResultPlaceholder.Column column = value instanceof ResultPlaceholder field ? field.columnIn(item) : null;
        boolean fromFile = column != null && column.text() != null;
        if (!fromFile
                && type == BigDecimal.class
                && found instanceof String text
                && DECIMAL.matcher(text).matches()) {
            // In an API's text, an option or a property, the point of 1.250 is a decimal point.
            return type.cast(new BigDecimal(text));
        }
        if (!ResultPlaceholder.Column.isSame(column, convertersFor)) {
            converters.clear();
            convertersFor = column;
        }
        Converter<?> converter = converters.get(type);
        if (converter == null) {
            converter = column == null
                    ? Values.converter(
                            type, value instanceof ResultPlaceholder ? value.toString() : "the compared value")
                    : Values.converter(type, column.header(), column.index(), scope.run());
            converters.put(type, converter);
        }
        return type.cast(converter.convert(found));
    }
}
