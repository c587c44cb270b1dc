package dev.dataflow.format;

import dev.dataflow.Reader;
import dev.dataflow.Row;
import dev.dataflow.UsageException;
import dev.dataflow.Writer;
import dev.dataflow.csv.Csv;
import dev.dataflow.file.FileSource;
import dev.dataflow.file.FileTarget;
import dev.dataflow.file.Format;
import dev.dataflow.file.ReadOptions;
import dev.dataflow.file.WriteOptions;
import dev.dataflow.file.internal.Gzip;
import dev.dataflow.file.internal.OptionChecks;
import dev.dataflow.json.Json;
import dev.dataflow.json.JsonLines;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.ServiceLoader;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Readers and writers for whatever format a file's ending names: {@code .csv}, {@code .tsv}, {@code .json}, {@code
 * .jsonl}, {@code .ndjson} or that of an installed {@link Format}, such as {@code .xlsx}. The option {@code format}
 * overrides the ending.
 */
public final class Formats {

    private static final List<Format> BUILT_IN = List.of(Csv.FORMAT, Json.FORMAT, JsonLines.FORMAT);

    private Formats() {}

    public static Reader<Row> read(Path path, ReadOptions... options) {
        return read(path, Row.class, options);
    }

    public static <T> Reader<T> read(Path path, Class<T> type, ReadOptions... options) {
        return read(FileSource.of(path), type, options);
    }

    public static Reader<Row> read(FileSource source, ReadOptions... options) {
        return read(source, Row.class, options);
    }

    /** See {@link Format#read}. */
    public static <T> Reader<T> read(FileSource source, Class<T> type, ReadOptions... options) {
        ReadOptions chosen = OptionChecks.single(options, ReadOptions::defaults);
        return of(source.name(), chosen.format()).read(source, type, chosen);
    }

    public static Writer<Object> write(Path path, WriteOptions... options) {
        return write(FileTarget.of(path), options);
    }

    /** See {@link Format#write}. */
    public static Writer<Object> write(FileTarget target, WriteOptions... options) {
        WriteOptions chosen = OptionChecks.single(options, WriteOptions::defaults);
        return of(target.name(), chosen.format()).write(target, chosen);
    }

    /**
     * The format that the option names, or else the file's ending, in any case.
     *
     * @throws UsageException if there is none
     */
    public static Format of(String file, @Nullable String option) {
        Predicate<Format> fits = format -> format.names().stream()
                .anyMatch(name -> option != null
                        ? name.equalsIgnoreCase(option)
                        : Gzip.hasEnding(file, "." + name) && !(format.isCompressed() && Gzip.hasEnding(file, ".gz")));
        // The class path is searched only if it must be, which keeps the start short.
        return BUILT_IN.stream()
                .filter(fits)
                .findFirst()
                .or(() -> installed().filter(fits).findFirst())
                .orElseThrow(() -> unknown(file, option));
    }

    /** A pool's thread may have a class loader that sees less than the library's own. */
    private static Stream<Format> installed() {
        return Stream.of(Thread.currentThread().getContextClassLoader(), Format.class.getClassLoader())
                .distinct()
                .flatMap(loader -> ServiceLoader.load(Format.class, loader).stream())
                .map(ServiceLoader.Provider::get);
    }

    private static UsageException unknown(String file, @Nullable String option) {
        if (option != null
                ? option.equalsIgnoreCase("xlsx")
                : file.toLowerCase(Locale.ROOT).endsWith(".xlsx")) {
            return new UsageException(
                    "The format xlsx is not installed. Add the dependency dev.dataflow:dataflow-xlsx.");
        }
        List<String> names = Stream.concat(BUILT_IN.stream(), installed())
                .flatMap(format -> format.names().stream())
                .distinct()
                .toList();
        return new UsageException(
                option != null
                        ? "The option format cannot be '%s'. Give one of %s.".formatted(option, names)
                        : "The ending of %s names no known format. Use .%s, with or without .gz after a text format; or set the option format to one of them, such as csv."
                                .formatted(file, String.join(", .", names)));
    }
}
