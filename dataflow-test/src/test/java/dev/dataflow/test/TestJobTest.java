package dev.dataflow.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.Dataflow;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.DataflowType;
import dev.dataflow.Default;
import dev.dataflow.JobContext;
import dev.dataflow.Secret;
import dev.dataflow.UsageException;
import dev.dataflow.Writers;
import dev.dataflow.jdbc.Jdbc;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TestJobTest {
    static class Greeting implements DataflowType<Greeting.Options> {
        record Options(
                @Default("2") int times, @Default("api") Secret key) {}

        final List<String> written = new ArrayList<>();

        @Override
        public Dataflow build(Options options, JobContext job) {
            String text =
                    job.reveal(options.key()) + " " + job.watermark().get().orElse("first");
            job.watermark().set("later");
            return DataflowBuilder.from(Collections.nCopies(options.times(), text))
                    .writer(written::add)
                    .build();
        }
    }

    private final Greeting type = new Greeting();

    @Test
    void takesOptionsAsDefaultsAsJsonOrAsARecord() throws Exception {
        assertThat(TestJob.of(type).withSecret("api", "s").run().counts().written())
                .isEqualTo(2);
        assertThat(TestJob.of(type, "{\"times\": 3}")
                        .withSecret("api", "s")
                        .run()
                        .counts()
                        .written())
                .isEqualTo(3);
        assertThat(TestJob.of(type, new Greeting.Options(4, new Secret("own")))
                        .withSecret("own", "s")
                        .run()
                        .counts()
                        .written())
                .isEqualTo(4);
    }

    @Test
    void refusesAnUnknownOptionAtOnce() {
        assertThatThrownBy(() -> TestJob.of(type, "{\"time\": 3}"))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining("times");
    }

    @Test
    void saysHowToGiveWhatTheJobLacks() {
        TestJob job = TestJob.of(type);
        job.withSecret("api", "only in the copy");

        assertThatThrownBy(job::run).hasMessageContainingAll("'api'", "withSecret");
        assertThatThrownBy(TestJob.building(context -> DataflowBuilder.from(Jdbc.read(context.dataSource(), "t"))
                        .writer(Writers.discard())
                        .build())::run)
                .hasMessageContaining("on(dataSource)");
    }

    @Test
    void movesTheWatermarkOnlyInAWholeRun() throws Exception {
        TestJob job = TestJob.of(type).withSecret("api", "s").withWatermark("earlier");

        assertThat(job.withDryRun().run().watermark()).hasValue("earlier");
        assertThat(job.withLimit(1).run().watermark()).hasValue("earlier");
        assertThat(job.run().watermark()).hasValue("later");
        assertThat(type.written).containsExactly("s earlier", "s earlier", "s earlier");
    }

    @Test
    void givesTheSlotsAndTheirZone() throws Exception {
        ZonedDateTime slot = ZonedDateTime.parse("2026-03-01T00:00+01:00[Europe/Berlin]");
        List<Object> seen = new ArrayList<>();

        TestJob.building(job -> DataflowBuilder.from(List.of(
                                job.slot(),
                                job.previousSlot().orElseThrow(),
                                job.zone().orElseThrow()))
                        .writer(seen::add)
                        .build())
                .withSlot(slot)
                .withPreviousSlot(slot.minusMonths(1))
                .run();

        assertThat(seen).containsExactly(slot, slot.minusMonths(1), slot.getZone());
    }

    @Test
    void keepsEveryRejectionAndReplaysCorrectedOnes() throws Exception {
        List<Integer> written = new ArrayList<>();
        List<String> texts = IntStream.range(0, 2_200)
                .mapToObj(i -> i % 2 == 0 ? "1" : "many")
                .toList();
        TestJob job = TestJob.building(context -> DataflowBuilder.from(texts)
                .step(Integer::parseInt)
                .writer(written::add)
                .build());

        TestRun first = job.run();
        assertThat(first.rejections()).hasSize(1_100);

        written.clear();
        job.replay(first, List.of(first.rejections().get(0).withItem("\"7\"")));
        assertThat(written).containsExactly(7);
    }
}
