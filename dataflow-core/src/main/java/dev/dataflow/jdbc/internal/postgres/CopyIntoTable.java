package dev.dataflow.jdbc.internal.postgres;

import dev.dataflow.internal.EncodedRow;
import dev.dataflow.jdbc.internal.ConnectionReset;
import dev.dataflow.jdbc.internal.RefusalSearch;
import dev.dataflow.jdbc.internal.catalog.ColumnType;
import dev.dataflow.jdbc.internal.catalog.TableColumn;
import dev.dataflow.jdbc.internal.catalog.TableName;
import dev.dataflow.jdbc.internal.load.CopyBuffer;
import dev.dataflow.jdbc.internal.load.DroppedRows;
import dev.dataflow.jdbc.internal.load.LoadPlan;
import dev.dataflow.jdbc.internal.load.RowLoader;
import dev.dataflow.jdbc.internal.load.TypedRow;
import dev.dataflow.jdbc.internal.load.TypedRows;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;
import org.postgresql.util.ServerErrorMessage;

/** Loads by COPY, sending each few rows at once so that the server works at the same time. */
final class CopyIntoTable implements RowLoader {
    /** The last column of a {@link #numbered} table. */
    static final String INDEX = "dataflow_index";

    private static final TableColumn NUMBER = new TableColumn(
            INDEX, INDEX, ColumnType.INTEGER, "integer", TableColumn.UNLIMITED, 0, false, TableColumn.Fill.NOTHING);
    private static final int SEND_AT = 128 * 1024;
    private static final int ROOMY_ROW = 1024;

    /** The last line of an error's context, in any language: "COPY products, line 7, column price". */
    private static final Pattern LINE = Pattern.compile("^[,、] ?\\D{0,12}(\\d{1,9})");

    private final String target;
    private final String table;
    private final TableColumn[] columns;
    private final boolean numbered;
    private final boolean binary;
    private final @Nullable DroppedRows dropped;
    private final @Nullable ConstraintScreen screen;
    private volatile @Nullable Fit fit;

    private record Fit(CopiedRow.Form form, boolean fits) {}

    CopyIntoTable(LoadPlan load) {
        this(
                load.table().name(),
                load.table().sql(),
                load.columns(),
                new DroppedRows(load, false),
                new ConstraintScreen(load));
    }

    /** Into a table of our own, which has just these columns and then one for each row's index. */
    static CopyIntoTable numbered(TableName name, List<TableColumn> columns) {
        return new CopyIntoTable(name, name.toString(), columns, null, null);
    }

    /** The statement that creates such a table for the rest of the transaction. */
    static String createNumbered(TableName name, LoadPlan load) {
        return "CREATE TEMPORARY TABLE %s ON COMMIT DROP AS SELECT %s, 0 AS %s FROM %s WITH NO DATA;"
                .formatted(
                        name,
                        TableColumn.list(load.columns()),
                        INDEX,
                        load.table().sql());
    }

    private CopyIntoTable(
            TableName name,
            String table,
            List<TableColumn> columns,
            @Nullable DroppedRows dropped,
            @Nullable ConstraintScreen screen) {
        this.dropped = dropped;
        this.screen = screen;
        this.table = name.table();
        this.columns = columns.toArray(TableColumn[]::new);
        this.numbered = dropped == null;
        this.binary = columns.stream().allMatch(PostgresBinary::encodes);
        this.target = table;
    }

    /** All but the row's index, which is not known yet. */
    @Override
    public void pack(@Nullable Object[] values, int from, int to, CopyBuffer into) {
        if (binary && from == 0 && to > 0) {
            into.putShort(values.length);
        }
        for (int i = from; i < to; i++) {
            Object value = values[i];
            if (binary) {
                PostgresBinary.put(into, columns[i], value);
            } else {
                into.putField(value == null ? null : PostgresText.of(value), i < values.length - 1 ? '\t' : '\n');
            }
        }
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public byte @Nullable [] packedAlready(EncodedRow row) {
        if (!binary || !(row instanceof CopiedRow copied)) {
            return null;
        }
        Fit known = fit;
        if (known == null || known.form != copied.form) {
            known = new Fit(copied.form, copied.form.fits(List.of(columns)));
            fit = known;
        }
        return known.fits ? copied.bytes : null;
    }

    @Override
    public boolean takesIds() {
        return !numbered;
    }

    @Override
    public boolean overlaps() {
        return true;
    }

    @Override
    public void load(Connection connection, TypedRows rows, RefusalSearch search) throws Exception {
        RefusalSearch.Attempt attempt = new RefusalSearch.Attempt() {
            @Override
            public void write(int from, int to) throws SQLException {
                if (dropped == null) {
                    copy(connection, rows, from, to);
                } else {
                    dropped.write(connection, rows, rows.indexes(from, to), () -> copy(connection, rows, from, to));
                }
            }

            @Override
            public int culprit(Exception failure, int from) {
                return PostgresDialect.serverError(failure)
                        .map(ServerErrorMessage::getWhere)
                        .map(context -> rows.nth(from, line(context)))
                        .orElse(-1);
            }
        };
        if (screen == null) {
            rows.write(connection, search, attempt);
        } else {
            screen.write(connection, rows, search, attempt);
        }
    }

    private int line(String context) {
        String copy = "COPY " + table;
        // The context may quote a value, which could say anything: only one mention can be trusted.
        int start = context.indexOf(copy);
        if (start < 0 || start != context.lastIndexOf(copy)) {
            return 0;
        }
        Matcher line = LINE.matcher(context.substring(start + copy.length()));
        return line.find() ? Integer.parseInt(line.group(1)) : 0;
    }

    private String sql(@Nullable TableColumn id) {
        String names = TableColumn.list(List.of(columns)) + (id == null ? "" : ", " + id.sql());
        return "COPY %s %s FROM STDIN (FORMAT %s)"
                .formatted(target, numbered ? "" : "(" + names + ")", binary ? "binary" : "text");
    }

    long copy(Connection connection, TypedRows rows, int from, int to) throws SQLException {
        CopyIn copy = connection.unwrap(PGConnection.class).getCopyAPI().copyIn(sql(rows.idColumn()));
        try (ConnectionReset cancel = () -> {
            if (copy.isActive()) {
                copy.cancelCopy();
            }
        }) {
            CopyBuffer buffer = new CopyBuffer((int) Math.min(SEND_AT + ROOMY_ROW, (to - from + 1L) * ROOMY_ROW));
            if (binary) {
                buffer.put(PostgresBinary.COPY_HEADER);
            }
            for (int index = fill(buffer, rows, from, to); index < to; index = fill(buffer, rows, index, to)) {
                copy.writeToCopy(buffer.array(), 0, buffer.size());
                copy.flushCopy();
                buffer.clear();
            }
            if (binary) {
                buffer.putShort(-1);
            }
            copy.writeToCopy(buffer.array(), 0, buffer.size());
            return copy.endCopy();
        }
    }

    /** Adds rows until there are enough to send, and gives the index of the next. */
    private int fill(CopyBuffer buffer, TypedRows rows, int from, int to) {
        TableColumn id = rows.idColumn();
        int index = from;
        for (; index < to && buffer.size() < SEND_AT; index++) {
            TypedRow row = numbered ? rows.get(index) : rows.toSend(index);
            if (row != null) {
                int start = buffer.size();
                buffer.put(row.packed);
                if (numbered) {
                    addField(buffer, start, NUMBER, index);
                } else if (id != null) {
                    addField(buffer, start, id, rows.id(index));
                }
            }
        }
        return index;
    }

    /** Gives the row that ends the buffer one more field. */
    private void addField(CopyBuffer buffer, int start, TableColumn column, Object id) {
        byte[] bytes = buffer.array();
        if (binary) {
            bytes[start] = (byte) ((columns.length + 1) >> 8);
            bytes[start + 1] = (byte) (columns.length + 1);
            PostgresBinary.put(buffer, column, id);
        } else {
            bytes[buffer.size() - 1] = '\t';
            buffer.putField(id.toString(), '\n');
        }
    }
}
