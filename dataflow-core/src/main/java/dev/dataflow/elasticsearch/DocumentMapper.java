package dev.dataflow.elasticsearch;

import dev.dataflow.RejectedItemException;
import dev.dataflow.Row;
import dev.dataflow.value.ToRow;
import dev.dataflow.value.Values;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns rows, maps, records and beans into the id and the fields of a search document. For one thread. */
public final class DocumentMapper {
    private final ToRow rows = new ToRow();
    private final String idField;

    /** The fields include the one that holds the id. */
    public record Document(String id, Map<String, @Nullable Object> fields) {}

    public DocumentMapper(String idField) {
        this.idField = idField;
    }

    /** Throws {@link RejectedItemException} if the item has no id. */
    public Document of(Object item) {
        Row row = rows.apply(item);
        int column = row.header().indexOf(idField);
        if (column < 0) {
            throw new RejectedItemException(
                    "There is no field '%s' to take the id from. The fields are %s.".formatted(idField, row.header()));
        }
        Object id = row.get(column);
        String text = id == null ? "" : Values.text(id);
        if (text.isBlank()) {
            throw new RejectedItemException("The field '%s' is empty, and must hold the id.".formatted(idField));
        }
        return new Document(text, row.given().toMap());
    }
}
