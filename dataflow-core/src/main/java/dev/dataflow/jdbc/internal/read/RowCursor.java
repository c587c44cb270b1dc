package dev.dataflow.jdbc.internal.read;

import dev.dataflow.DataflowException;
import dev.dataflow.internal.EncodedRow;
import dev.dataflow.jdbc.internal.catalog.ColumnType;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The rows of a running query. Closing it leaves the connection as it was found. */
public interface RowCursor extends AutoCloseable {

    /**
     * How the values are wanted.
     *
     * @param types the columns' types; none, to take them from the result
     * @param lists whether an array is wanted as a list, instead of as its literal
     * @param columns those of the table, if the query selects just those; else none
     */
    record Wanted(List<ColumnType> types, boolean lists, List<TableColumn> columns) {
        public Wanted(List<ColumnType> types, boolean lists) {
            this(types, lists, List.of());
        }

        public ColumnType[] typesOf(ResultSetMetaData result, ReadSession session) throws SQLException {
            ColumnType[] all = new ColumnType[result.getColumnCount()];
            for (int i = 0; i < all.length; i++) {
                all[i] = types.isEmpty() ? session.typeOf(result, i + 1) : types.get(i);
            }
            return all;
        }
    }

    List<String> names();

    /** The next row's values, or null at the end. */
    @Nullable
    Object @Nullable [] next() throws SQLException;

    /** Whether it has {@link #nextEncoded}. */
    default boolean encodes() {
        return false;
    }

    /** As {@link #next}, but decodes nothing yet. */
    default @Nullable EncodedRow nextEncoded() throws SQLException {
        throw new UnsupportedOperationException();
    }

    @Override
    void close() throws SQLException;

    static List<String> names(ResultSetMetaData result) throws SQLException {
        Set<String> names = new LinkedHashSet<>();
        for (int i = 1; i <= result.getColumnCount(); i++) {
            if (!names.add(result.getColumnLabel(i))) {
                throw new DataflowException("The query has two columns named '%s'. Rename one with AS."
                        .formatted(result.getColumnLabel(i)));
            }
        }
        return List.copyOf(names);
    }
}
