package dev.dataflow.cli.internal;

import dev.dataflow.Dataflow;
import dev.dataflow.DataflowType;
import dev.dataflow.JobContext;
import dev.dataflow.cli.ExitCode;
import dev.dataflow.cli.internal.inspect.FileReport;
import dev.dataflow.cli.internal.inspect.TableSource;
import dev.dataflow.file.ReadOptions;
import dev.dataflow.job.Schema;
import dev.dataflow.job.internal.DataflowTypes;
import dev.dataflow.job.internal.PlainJson;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command {@code file:inspect}, which reads a file and prints a record and a table for it. */
@Command(
        name = FileInspectCommand.NAME,
        description = {
            "Read a file, and print its columns, a record and a CREATE TABLE.",
            "-o takes the options that import has under read. Nothing is written."
        },
        footer = "  file:inspect preise.csv -o encoding=windows-1252 -o locale=de-DE")
final class FileInspectCommand extends BuiltInCommand {
    static final String NAME = "file:inspect";

    @Parameters(paramLabel = "FILE", description = "In any format; or a pattern such as 'in/*.csv'.")
    private String file = "";

    @Mixin
    private OptionFlags flags = new OptionFlags();

    @Option(
            names = "--dialect",
            paramLabel = "NAME",
            description = "postgresql, mariadb, mysql, sqlite or h2; by default that of the job store.")
    private @Nullable TableSource dialect;

    /** Has read options bound and checked as those of a job are. */
    private static final class Reading implements DataflowType<ReadOptions> {
        @Override
        public String name() {
            return NAME;
        }

        @Override
        public Dataflow build(ReadOptions options, JobContext job) {
            throw new UnsupportedOperationException("It only lends its options.");
        }
    }

    @Override
    protected ExitCode execute(CommandSession session) {
        Map<String, @Nullable Object> given = PlainJson.readOptions(flags.over(null));
        // So that the flags of an import can be pasted.
        Object group = given.remove("read");
        if (group != null) {
            given.putAll(PlainJson.readOptions(group instanceof String text ? text : PlainJson.write(group)));
        }
        ReadOptions options = (ReadOptions) DataflowTypes.of(List.of(new Reading()))
                .get(NAME)
                .with(PlainJson.write(given))
                .options();
        FileReport report = new FileReport(
                Path.of(file), options, given, dialect != null ? dialect : dialectOf(session.bean(Schema.class)));
        return session.show(report.toJson(), report::print);
    }

    /** A schema tells which database it is on only by the SQL that it gives. */
    private static TableSource dialectOf(Schema schema) {
        String own = schema.dump();
        return Stream.of(TableSource.values())
                .filter(each -> schema.dump(each.word()).equals(own))
                .findFirst()
                .orElseThrow();
    }
}
