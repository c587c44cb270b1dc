package dev.dataflow.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;
import org.postgresql.util.ServerErrorMessage;

/** Loads by COPY, sending each few rows at once so that the server works at the same time. */
final class CopyIntoTable implements Loader {
    private static final int SEND_AT = 32 * 1024;

    /** The last line of an error's context, in any language: "COPY products, line 7, column price". */
    private static final Pattern LINE = Pattern.compile("^[,、] ?\\D{0,12}(\\d{1,9})");

    private final String sql;
    private final String table;
    private final Column[] columns;
    private final boolean numbered;
    private final boolean binary;
    private final CopyBuffer buffer = new CopyBuffer();
    private final CopyBuffer packing = new CopyBuffer();

    /** With {@code numbered}, the table has just these columns and then one for each row's index, and rows are not packed. */
    CopyIntoTable(TableName name, String table, List<Column> columns, boolean numbered) {
        this.table = name.table();
        this.columns = columns.toArray(Column[]::new);
        this.numbered = numbered;
        this.binary = columns.stream().allMatch(PostgresBinary::encodes);
        this.sql = "COPY %s %s FROM STDIN (FORMAT %s)"
                .formatted(table, numbered ? "" : "(" + Column.list(columns) + ")", binary ? "binary" : "text");
    }

    /** Just the row's bytes, so that the thread that feeds the server has little else to do. */
    @Override
    public @Nullable Object[] pack(@Nullable Object[] values) {
        packing.clear();
        put(packing, values, 0);
        return new Object[] {Arrays.copyOf(packing.array(), packing.size())};
    }

    @Override
    public void load(Connection connection, TypedRows rows, RefusalSearch search) throws Exception {
        rows.write(connection, search, new RefusalSearch.Attempt() {
            @Override
            public void write(int from, int to) throws SQLException {
                copy(connection, rows, from, to);
            }

            @Override
            public int culprit(Exception failure, int from) {
                return PostgresDialect.serverError(failure)
                        .map(ServerErrorMessage::getWhere)
                        .map(context -> rows.nth(from, line(context)))
                        .orElse(-1);
            }
        });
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

    private void copy(Connection connection, TypedRows rows, int from, int to) throws SQLException {
        CopyIn copy = connection.unwrap(PGConnection.class).getCopyAPI().copyIn(sql);
        try (Undo cancel = () -> {
            if (copy.isActive()) {
                copy.cancelCopy();
            }
        }) {
            buffer.clear();
            if (binary) {
                buffer.room(PostgresBinary.COPY_HEADER.length).put(PostgresBinary.COPY_HEADER);
            }
            for (int index = from; index < to; index++) {
                @Nullable Object[] row = rows.get(index);
                if (row == null) {
                    continue;
                }
                if (numbered) {
                    put(buffer, row, index);
                } else {
                    byte[] packed = (byte[]) requireNonNull(row[0]);
                    buffer.room(packed.length).put(packed);
                }
                if (buffer.size() >= SEND_AT) {
                    copy.writeToCopy(buffer.array(), 0, buffer.size());
                    copy.flushCopy();
                    buffer.clear();
                }
            }
            if (binary) {
                buffer.room(2).putShort((short) -1);
            }
            copy.writeToCopy(buffer.array(), 0, buffer.size());
            copy.endCopy();
        }
    }

    private void put(CopyBuffer into, @Nullable Object[] row, int index) {
        if (binary) {
            putBinary(into, row, index);
        } else {
            putText(into, row, index);
        }
    }

    private void putBinary(CopyBuffer into, @Nullable Object[] row, int index) {
        into.room(2).putShort((short) (numbered ? row.length + 1 : row.length));
        for (int i = 0; i < row.length; i++) {
            PostgresBinary.put(into, columns[i], row[i]);
        }
        if (numbered) {
            into.room(8).putInt(4).putInt(index);
        }
    }

    private void putText(CopyBuffer into, @Nullable Object[] row, int index) {
        for (int i = 0; i < row.length; i++) {
            Object value = row[i];
            into.putField(
                    value == null ? null : PostgresText.of(value).getBytes(UTF_8),
                    numbered || i < row.length - 1 ? '\t' : '\n');
        }
        if (numbered) {
            into.putField(Integer.toString(index).getBytes(UTF_8), '\n');
        }
    }
}
