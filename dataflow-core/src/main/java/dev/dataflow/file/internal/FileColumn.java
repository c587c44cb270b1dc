package dev.dataflow.file.internal;

import dev.dataflow.DataflowException;
import dev.dataflow.Header;
import dev.dataflow.RejectedItemException;
import dev.dataflow.Row;
import dev.dataflow.file.FileSource;
import dev.dataflow.file.RowDecoder;
import dev.dataflow.value.Names;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A file's rows with its name in one more column. A rejection stores that column too, which is how a replay knows the name. */
public final class FileColumn implements RowDecoder {
    /** The hidden folder of a drop folder, in whose subfolders jobs keep the files that they read. */
    public static final String CLAIMED_FOLDER = ".dataflow";
    /** What such a file is called meanwhile: its job, its number, and the name that it was dropped under. */
    public static final Pattern CLAIMED_NAME = Pattern.compile("(?s)(\\d{8}T\\d{6}-\\w+)-(\\d{1,18})-(.+)");

    private final RowDecoder rows;
    private final String column;
    private final String file;
    private @Nullable Header checked;

    FileColumn(RowDecoder rows, String column, String file) {
        this.rows = rows;
        this.column = column;
        this.file = file;
    }

    /** The file's name without its folder, but with the folders that a glob's wildcards stand for. */
    static String nameOf(FileSource source, FileSource.Part part) throws IOException {
        if (!(source instanceof LocalFiles local)) {
            return part.name().substring(part.name().lastIndexOf('/') + 1);
        }
        Path path = Path.of(part.name());
        if (!path.equals(local.path())) {
            return local.withinGlob(path);
        }
        Matcher claimed = CLAIMED_NAME.matcher(path.getFileName().toString());
        int depth = path.getNameCount();
        return claimed.matches()
                        && depth >= 3
                        && path.getName(depth - 3).toString().equals(CLAIMED_FOLDER)
                ? claimed.group(3)
                : path.getFileName().toString();
    }

    /** Restores a stored row as if it had no such column, which a format would not expect in a malformed one. */
    static Row restore(Row stored, String column, UnaryOperator<Row> restorer) {
        String name = stored.header().indexOf(column) < 0 ? null : stored.text(column);
        if (name == null) {
            throw new RejectedItemException(
                    "It does not name the file that it came from. Put that name under %s.".formatted(column));
        }
        return restorer.apply(stored.without(column)).with(column, name);
    }

    @SuppressWarnings("ReferenceEquality")
    private @Nullable Row named(@Nullable Row row) {
        if (row == null) {
            return null;
        }
        if (row.header() != checked) {
            if (Names.of(row.header().names()).indexOf(column) >= 0) {
                throw new DataflowException("%s has a column '%s' of its own. Give the option fileColumn another name."
                        .formatted(file, column));
            }
            checked = row.header();
        }
        return row.with(column, file);
    }

    @Override
    public @Nullable Header header() {
        Header own = rows.header();
        Row row = named(own == null ? null : own.row(new Object[own.size()]));
        return row == null ? null : row.header();
    }

    @Override
    public @Nullable Row next() throws IOException {
        return named(rows.next());
    }

    @Override
    public @Nullable Row malformed() {
        return named(rows.malformed());
    }

    @Override
    public long line() {
        return rows.line();
    }

    @Override
    public int size() {
        return rows.size();
    }

    @Override
    public void close() throws IOException {
        rows.close();
    }

    @Override
    public Map<String, String> details() {
        return rows.details();
    }
}
