package dev.dataflow.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;
import org.postgresql.util.ServerErrorMessage;

/** Loads by COPY, sending each few rows as soon as they are encoded so that the server works at the same time. */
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

    /** With {@code numbered}, the table has just these columns and then one for each row's index. */
    CopyIntoTable(TableName name, String table, List<Column> columns, boolean numbered) {
        this.table = name.table();
        this.columns = columns.toArray(Column[]::new);
        this.numbered = numbered;
        this.binary = columns.stream().allMatch(PostgresBinary::encodes);
        this.sql = "COPY %s %s FROM STDIN (FORMAT %s)"
                .formatted(table, numbered ? "" : "(" + Column.list(columns) + ")", binary ? "binary" : "text");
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
                if (binary) {
                    putBinary(row, index);
                } else {
                    putText(row, index);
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

    private void putBinary(@Nullable Object[] row, int index) {
        buffer.room(2).putShort((short) (numbered ? row.length + 1 : row.length));
        for (int i = 0; i < row.length; i++) {
            PostgresBinary.put(buffer, columns[i], row[i]);
        }
        if (numbered) {
            buffer.room(8).putInt(4).putInt(index);
        }
    }

    private void putText(@Nullable Object[] row, int index) {
        for (int i = 0; i < row.length; i++) {
            Object value = row[i];
            buffer.putField(
                    value == null ? null : PostgresText.of(value).getBytes(UTF_8),
                    numbered || i < row.length - 1 ? '\t' : '\n');
        }
        if (numbered) {
            buffer.putField(Integer.toString(index).getBytes(UTF_8), '\n');
        }
    }
}
