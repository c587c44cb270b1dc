package dev.dataflow.pipeline.internal.handlers;

import dev.dataflow.Step;
import dev.dataflow.Writers;
import dev.dataflow.file.ReadOptions;
import dev.dataflow.file.WriteOptions;
import dev.dataflow.format.Formats;
import dev.dataflow.handler.Handler;
import dev.dataflow.handler.HandlerType;
import dev.dataflow.handler.Item;
import dev.dataflow.handler.Setting;
import dev.dataflow.handler.Template;
import dev.dataflow.pipeline.internal.YamlSetting;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/** {@code file}: reads a file as the first handler, and writes one as any other. The ending picks the format, unless that is given. */
public final class FileHandler implements HandlerType {
    @Override
    public String name() {
        return "file";
    }

    @Override
    public Handler configure(Setting settings, boolean first) {
        if (!first) {
            return sink(settings);
        }
        YamlSetting.of(settings).scope().sourceIsFile();
        return source(settings);
    }

    static Handler.Source source(Setting settings) {
        Supplier<String> path = path(settings, name -> Formats.read(Path.of(name)));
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
                .result();
        return new Handler.Source(job -> Formats.read(Path.of(path.get()), options));
    }

    private static Handler sink(Setting settings) {
        Supplier<String> path = path(settings, name -> Formats.write(Path.of(name)));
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
                : YamlSetting.of(settings).scope().latestColumns();
        // So that a file of no rows still has its header.
        WriteOptions options = columns.isEmpty() || stated.headers() != null || stated.append()
                ? stated
                : stated.withHeaders(columns.toArray(String[]::new));
        return new Handler.Sink(
                (name, job) -> Writers.converting(name, row, Formats.write(Path.of(path.get()), options)));
    }

    /** @param trial makes a connector that is never opened, to see whether it takes the name */
    private static Supplier<String> path(Setting settings, Function<String, Object> trial) {
        Setting setting = settings.get("path");
        Template path = setting.jobTemplate();
        if (path.literals().size() == 1 && !settings.get("format").isPresent()) {
            setting.as(trial);
        }
        return () -> path.text(Item.NONE);
    }
}
