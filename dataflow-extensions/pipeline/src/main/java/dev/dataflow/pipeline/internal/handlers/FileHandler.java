package dev.dataflow.pipeline.internal.handlers;

import dev.dataflow.Row;
import dev.dataflow.Step;
import dev.dataflow.Writers;
import dev.dataflow.file.FileSource;
import dev.dataflow.file.FileTarget;
import dev.dataflow.file.Format;
import dev.dataflow.file.ReadOptions;
import dev.dataflow.file.WriteOptions;
import dev.dataflow.format.Formats;
import dev.dataflow.handler.Handler;
import dev.dataflow.handler.Item;
import dev.dataflow.handler.Template;
import dev.dataflow.pipeline.internal.YamlSetting;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;

/** {@code file}: reads a file as the first handler, and writes one as any other. The ending picks the format, unless that is given. */
final class FileHandler {

    private FileHandler() {}

    static Handler configure(YamlSetting settings, boolean first) {
        if (!first) {
            return sink(settings);
        }
        settings.scope().sourceIsFile();
        return source(settings);
    }

    static Handler.Source source(YamlSetting settings) {
        Supplier<String> path = path(settings, Path::of);
        Function<String, Format> format = format(settings);
        ReadOptions options = new OptionChanges<>(settings, ReadOptions.defaults())
                .text("encoding", ReadOptions::withEncoding)
                .text("quote", ReadOptions::withQuote)
                .text("delimiter", ReadOptions::withDelimiter)
                .integer("header_line", 1, ReadOptions::withHeaderLine)
                .integer("footer_lines", 0, ReadOptions::withFooterLines)
                .texts("headers", ReadOptions::withHeaders)
                .flag("trim", ReadOptions::withTrim)
                .flag("keep_blank_rows", ReadOptions::withKeepBlankRows)
                .text("locale", ReadOptions::withLocale)
                .text("date_format", ReadOptions::withDateFormat)
                .text("sheet", ReadOptions::withSheet)
                .flag("escape_formulas", ReadOptions::withEscapeFormulas)
                .text("format", ReadOptions::withFormat)
                .text("zone", ReadOptions::withZone)
                .texts("nulls", ReadOptions::withNulls)
                .text("escape", ReadOptions::withEscape)
                .flag("fill_merged", ReadOptions::withFillMerged)
                .text("file_column", ReadOptions::withFileColumn)
                .result();
        return new Handler.Source(job -> {
            String file = path.get();
            return format.apply(file).read(FileSource.of(Path.of(file)), Row.class, options);
        });
    }

    private static Handler sink(YamlSetting settings) {
        Supplier<String> path = path(settings, FileTarget::of);
        Function<String, Format> format = format(settings);
        Step<Item, ?> row = RowTemplate.toWrite(settings);
        WriteOptions stated = new OptionChanges<>(settings, WriteOptions.defaults())
                .text("encoding", WriteOptions::withEncoding)
                .text("quote", WriteOptions::withQuote)
                .text("delimiter", WriteOptions::withDelimiter)
                .text("escape", WriteOptions::withEscape)
                .flag("bom", WriteOptions::withBom)
                .texts("headers", WriteOptions::withHeaders)
                .flag("write_headers", WriteOptions::withWriteHeaders)
                .flag("append", WriteOptions::withAppend)
                .text("list_separator", WriteOptions::withListSeparator)
                .text("sheet", WriteOptions::withSheet)
                .flag("escape_formulas", WriteOptions::withEscapeFormulas)
                .text("format", WriteOptions::withFormat)
                .text("zone", WriteOptions::withZone)
                .text("locale", WriteOptions::withLocale)
                .text("date_format", WriteOptions::withDateFormat)
                .result();
        List<String> columns = row instanceof RowTemplate mapping
                ? mapping.columns()
                : settings.scope().latestColumns();
        // So that a file of no rows still has its header.
        WriteOptions options = columns.isEmpty() || stated.headers() != null || stated.append()
                ? stated
                : stated.withHeaders(columns.toArray(String[]::new));
        return new Handler.Sink((name, job) -> {
            String file = path.get();
            return Writers.converting(name, row, format.apply(file).write(FileTarget.of(Path.of(file)), options));
        });
    }

    /** @param trial refuses a name that cannot be one */
    private static Supplier<String> path(YamlSetting settings, Function<String, Object> trial) {
        YamlSetting setting = settings.get("path");
        Template path = setting.jobTemplate();
        if (path.literals().size() == 1) {
            setting.as(trial);
        }
        return () -> path.text(Item.NONE);
    }

    /** Gives a file's format with its own options. If the format is known already, they are tried at once. */
    private static Function<String, Format> format(YamlSetting settings) {
        YamlSetting path = settings.get("path");
        YamlSetting named = settings.get("format");
        Optional<Format> known =
                named.isPresent() || path.jobTemplate().literals().size() > 1
                        ? named.as(name -> Formats.of("", name))
                        : path.as(file -> Formats.of(file, null));
        Map<String, String> own = new TreeMap<>();
        settings.get("format_options").entries().forEach((key, setting) -> {
            own.put(key, setting.text());
            known.ifPresent(format -> setting.as(value -> format.withOption(key, value)));
        });
        return file -> known.orElseGet(() -> Formats.of(file, null)).withOptions(own);
    }
}
