package dev.dataflow.jdbc.internal.postgres;

import dev.dataflow.jdbc.internal.catalog.ColumnConverter;
import dev.dataflow.jdbc.internal.catalog.ColumnType;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.catalog.TypeDefinition;
import dev.dataflow.jdbc.internal.catalog.TypeSystem;
import dev.dataflow.value.Converter;
import dev.dataflow.value.Values;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Holds each value inside an array, a range or a composite to the limits that a column of its type has. */
final class PostgresParts {
    /** PostgreSQL's spelling of a year before 1 or after 9999, which is not ISO's. */
    private static final Pattern FAR_DATE =
            Pattern.compile("(\\d{5,7}|\\d{4}(?=.* BC))(-\\d\\d-\\d\\d)(?: (\\d[-+:.\\d]*))?( BC)?");

    private final TypeDefinition definition;
    /** Null for a part that the server keeps or refuses by itself. */
    private final List<@Nullable ColumnConverter> values = new ArrayList<>();

    private final boolean checks;

    PostgresParts(TypeSystem types, TableColumn column, Function<Class<?>, Converter<?>> converters) {
        this.definition = column.definition();
        // A number in a literal has a decimal point, whatever the file's other numbers have.
        Function<Class<?>, Converter<?>> inner = type ->
                Number.class.isAssignableFrom(type) ? Values.converter(type, column.name()) : converters.apply(type);
        for (TableColumn part : definition.parts()) {
            boolean checked = part.anyPart(PostgresLimits::needsCheck);
            values.add(checked ? new ColumnConverter(types, part, false, inner) : null);
        }
        this.checks = values.stream().anyMatch(Objects::nonNull);
    }

    /** @param usual gives an array's elements as a list, and anything else as text */
    Converter<String> converter(Converter<?> usual) {
        boolean array = definition.kind() == TypeDefinition.Kind.ARRAY;
        return value -> {
            // A literal has braces, perhaps after its bounds: [0:1]={a,b}.
            boolean literal = array
                    && value instanceof String text
                    && text.endsWith("}")
                    && (text.startsWith("{") || text.startsWith("["));
            Object converted = literal ? value : usual.convert(value);
            if (converted instanceof String text) {
                return checks ? respell(text) : text;
            }
            return converted instanceof List<?> elements ? array(elements) : null;
        };
    }

    private String respell(String literal) {
        return switch (definition.kind()) {
            case ARRAY -> PostgresLiteral.array(literal, delimiter(), this::spell);
            case RANGE -> PostgresLiteral.bracketed(literal, "[(", "])", (index, bound) -> spell(0, bound));
            default -> PostgresLiteral.bracketed(literal, "(", ")", this::spell);
        };
    }

    /** Nested lists make more dimensions. */
    private String array(Collection<?> elements) {
        StringJoiner literal = new StringJoiner(String.valueOf(delimiter()), "{", "}");
        for (Object element : elements) {
            if (element == null) {
                literal.add("NULL");
            } else if (element instanceof Collection<?> inner) {
                boolean ofArrays = definition.parts().get(0).type() == ColumnType.ARRAY;
                literal.add(ofArrays ? PostgresText.quoted(spellList(inner)) : array(inner));
            } else {
                literal.add(PostgresText.quoted(spell(0, element)));
            }
        }
        return literal.toString();
    }

    /** For an element that is a domain over an array. */
    private String spellList(Collection<?> list) {
        return values.get(0) == null ? array(list) : spell(0, list);
    }

    private char delimiter() {
        return definition.parts().get(0).definition().delimiter();
    }

    private String spell(int index, Object given) {
        ColumnConverter check = index < values.size() ? values.get(index) : null;
        if (check == null) {
            return PostgresText.of(given);
        }
        TableColumn part = definition.parts().get(index);
        Object value = check.of(given instanceof String text ? usualSpelling(part.type(), text) : given);
        // A blank is no null here, and the server refuses it.
        return padded(part, PostgresText.of(value == null ? given : value));
    }

    /** As the server stores a char(n), so that an upsert finds the same array or composite unchanged. */
    private static String padded(TableColumn part, String text) {
        return PostgresTypes.isPadded(part)
                ? text + " ".repeat(Math.max(0, part.size() - text.codePointCount(0, text.length())))
                : text;
    }

    private static String usualSpelling(ColumnType type, String text) {
        if (type == ColumnType.REAL || type == ColumnType.DOUBLE) {
            return text.equals("-0") ? "-0.0" : text;
        } else if (type != ColumnType.DATE && type != ColumnType.TIMESTAMP && type != ColumnType.INSTANT) {
            return text;
        }
        Matcher far = FAR_DATE.matcher(text);
        if (!far.matches()) {
            return text.strip();
        }
        int year = far.group(4) == null ? Integer.parseInt(far.group(1)) : 1 - Integer.parseInt(far.group(1));
        String time = far.group(3) == null ? "" : "T" + far.group(3);
        return String.format(Locale.ROOT, year == 0 ? "%04d" : "%+05d", year) + far.group(2) + time;
    }
}
