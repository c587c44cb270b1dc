package dev.dataflow.cli.internal.inspect;

import dev.dataflow.cli.internal.render.DisplayText;
import java.lang.invoke.MethodType;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes the source of a record that a file's rows are read into. */
final class RecordSource {
    /** A constructor has so many slots for its parameters, of which a primitive long takes two. */
    private static final int MOST_SLOTS = 254;

    private RecordSource() {}

    /** Null if no record can have so many components. */
    static @Nullable String of(String table, List<InspectedColumn> columns) {
        if (columns.stream()
                        .mapToInt(column -> typeOf(column).equals("long") ? 2 : 1)
                        .sum()
                > MOST_SLOTS) {
            return null;
        }
        Set<String> imports = new TreeSet<>();
        StringJoiner components = new StringJoiner(",\n        ", "(\n        ", ") {}");
        for (InspectedColumn column : columns) {
            String name = Identifiers.forComponent(column.name());
            String annotations = "";
            if (!name.equals(column.title())) {
                imports.add("dev.dataflow.Title");
                annotations += "@Title(%s) ".formatted(literal(column.title()));
            }
            if (column.nullable()) {
                imports.add(Nullable.class.getName());
                annotations += "@Nullable ";
            }
            imports.add(column.kind().javaType.getName());
            components.add(annotations + typeOf(column) + " " + name);
        }
        imports.removeIf(type -> type.startsWith("java.lang."));
        // The ending keeps it apart from the types that it uses.
        String name = Identifiers.capitalized(Identifiers.forComponent(table + "_row"));
        return imports.stream().map("import %s;\n"::formatted).collect(Collectors.joining())
                + (imports.isEmpty() ? "" : "\n") + "record " + name + components;
    }

    static String typeOf(InspectedColumn column) {
        Class<?> type = column.kind().javaType;
        return switch (column.kind()) {
            case LIST -> "List<Object>";
            case MAP -> "Map<String, Object>";
            default ->
                (column.nullable() ? type : MethodType.methodType(type).unwrap().returnType()).getSimpleName();
        };
    }

    private static String literal(String text) {
        StringBuilder literal = new StringBuilder("\"");
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            literal.append(
                    switch (c) {
                        case '"', '\\' -> "\\" + c;
                        // The compiler would take the Unicode escapes of these for line ends.
                        case '\n' -> "\\n";
                        case '\r' -> "\\r";
                        default -> DisplayText.harmless(String.valueOf(c));
                    });
        }
        return literal.append('"').toString();
    }
}
