package dev.dataflow.jdbc.internal.catalog;

import dev.dataflow.jdbc.internal.postgres.PostgresMoney;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The type behind a column's domains.
 *
 * @param name the name of a base type; for the other kinds it tells nothing
 * @param parts an array's element, a range's bound or a composite's fields, each under the name of the whole column
 * @param delimiter what stands between values of this type in an array
 * @param money how the server spells amounts, if this is its type for them
 */
public record TypeDefinition(
        Kind kind,
        String name,
        List<TableColumn> parts,
        char delimiter,
        @Nullable PostgresMoney money) {
    public enum Kind {
        BASE,
        ENUM,
        ARRAY,
        /** A range or a multirange. */
        RANGE,
        COMPOSITE
    }

    /** For a column that is yet to be created, and where users cannot define types. */
    public static final TypeDefinition PLAIN = new TypeDefinition(Kind.BASE, "", List.of(), ',', null);

    /** The name of a base type; empty for any other, which a user may have named alike. */
    public String baseName() {
        return kind == Kind.BASE ? name : "";
    }
}
