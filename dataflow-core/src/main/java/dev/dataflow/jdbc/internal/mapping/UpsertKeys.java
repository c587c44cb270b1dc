package dev.dataflow.jdbc.internal.mapping;

import dev.dataflow.Header;
import dev.dataflow.Row;
import dev.dataflow.Step;
import dev.dataflow.jdbc.internal.catalog.TableDefinition;
import dev.dataflow.value.ToRow;
import dev.dataflow.value.Values;
import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Spells the key under which an item is upserted. It types no value, so that an item with a bad one has its key too. */
public final class UpsertKeys implements Step<Object, List<String>> {
    private static final Pattern ACCENTS = Pattern.compile("\\p{M}+");

    private final TableDefinition table;
    private final TableOptions options;
    private final boolean loose;
    private final ToRow toRow = new ToRow();
    private @Nullable Header header;
    private List<Integer> places = List.of();

    public UpsertKeys(TableDefinition table, TableOptions options) {
        this.table = table;
        this.options = options;
        this.loose = !table.looseColumns().isEmpty() || table.has(TableDefinition.Trait.TRIGGERS);
    }

    @Override
    public List<String> apply(Object item) {
        Row row = toRow.apply(item);
        if (!row.header().equals(header)) {
            header = row.header();
            places = List.of();
            places = ColumnMapping.keyPlaces(header, table, options);
        }
        StringJoiner key = new StringJoiner("\0").add(table.name().toString());
        for (int place : places) {
            String text = Values.text(Objects.requireNonNullElse(row.get(place), ""));
            key.add(loose ? fold(text) : text);
        }
        return places.isEmpty() ? List.of() : List.of(key.toString());
    }

    /** A collation or a trigger may make one key of two spellings. To take them for one only ends a row's wait. */
    private static String fold(String text) {
        return ACCENTS.matcher(Normalizer.normalize(text.strip(), Normalizer.Form.NFKD))
                .replaceAll("")
                .toUpperCase(Locale.ROOT);
    }
}
