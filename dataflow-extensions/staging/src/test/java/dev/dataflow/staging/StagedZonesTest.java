package dev.dataflow.staging;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.Dataflow;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.Reader;
import dev.dataflow.Row;
import dev.dataflow.RunContext;
import dev.dataflow.Writer;
import dev.dataflow.csv.Csv;
import dev.dataflow.file.FileSource;
import dev.dataflow.file.ReadOptions;
import dev.dataflow.value.Values;
import java.io.ByteArrayInputStream;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class StagedZonesTest {
    private static final ReadOptions BERLIN = ReadOptions.defaults().withZone("Europe/Berlin");
    private static final String SUMMER = "2026-07-15 10:30";
    private static final String IN_BERLIN = "2026-07-15T08:30:00Z";

    private final List<String> written = new ArrayList<>();

    record Moment(Instant at) {}

    record Local(LocalDateTime at) {}

    @Test
    void eachStagedColumnKeepsItsOwnSourcesZone() {
        Supplier<Staging> three = () -> Staging.of("a", Csv.read(source(SUMMER), BERLIN))
                .stage(
                        "b",
                        Csv.read(
                                source(SUMMER),
                                Local.class,
                                ReadOptions.defaults().withZone("America/New_York")))
                .stage("c", Csv.read(source(SUMMER), Local.class))
                .change("b", row -> row);
        for (String table : List.of("a", "b", "c")) {
            load(three.get().read("SELECT at FROM " + table), ZoneId.of("Asia/Tokyo"))
                    .run();
        }
        assertThat(written).containsExactly(IN_BERLIN, "2026-07-15T14:30:00Z", "2026-07-15T01:30:00Z");

        assertThatThrownBy(() -> load(three.get().read("SELECT at FROM a UNION ALL SELECT at FROM c"))
                        .run())
                .hasMessageContaining("sources differ");
    }

    @Test
    void whatSqlComputesHasTheZoneOfTheStagedTimes() {
        load(Staging.of("a", Csv.read(file("a.csv", "name\nx\n")))
                        .stage("b", Csv.read(source(SUMMER), BERLIN))
                        .read("SELECT datetime(at, '+1 day') AS at FROM a, b"))
                .run();
        load(Staging.of("t", Csv.read(source("2026-07-15T00:00Z"), Moment.class, BERLIN))
                        .read("UPDATE t SET at = '2026-07-15 10:30'; SELECT at FROM t"))
                .run();
        assertThat(written).containsExactly("2026-07-16T08:30:00Z", IN_BERLIN);
    }

    private Dataflow load(Reader<Row> reader) {
        return load(reader, null);
    }

    /** Types the column as a table's writer does. */
    private Dataflow load(Reader<Row> reader, ZoneId zone) {
        return DataflowBuilder.from(reader)
                .writer(new Writer<Row>() {
                    private RunContext context;

                    @Override
                    public void prepare(RunContext run) {
                        context = run;
                        run.header().ifPresent(header -> Values.converter(Instant.class, header, 0, run, zone));
                    }

                    @Override
                    public void write(Row row) {
                        written.add(Values.text(Values.converter(Instant.class, row.header(), 0, context, zone)
                                .convert(row.get(0))));
                    }
                })
                .build();
    }

    private static FileSource source(String time) {
        return file("in.csv", "at\n" + time + "\n");
    }

    private static FileSource file(String name, String text) {
        return FileSource.of(name, new ByteArrayInputStream(text.getBytes(UTF_8)));
    }
}
