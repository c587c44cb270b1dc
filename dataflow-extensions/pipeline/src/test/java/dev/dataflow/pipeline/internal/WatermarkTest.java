package dev.dataflow.pipeline.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.JobContext;
import dev.dataflow.Rejection;
import dev.dataflow.Result;
import dev.dataflow.RunOptions;
import dev.dataflow.Watermark;
import dev.dataflow.testing.RecordingJournal;
import dev.dataflow.value.JsonText;
import java.lang.reflect.Proxy;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class WatermarkTest {
    private static final String NEW_ROWS = """
            watermark: {start: 0, next: "{{ rows.id }}"}
            handlers:
              rows: {type: given}
              new: {type: filter, filter: {expression: "{{ rows.id }} > {{ watermark }} && {{ rows.price }} > 1"}}
            """;

    private static final class Mark implements Watermark {
        private final String before;
        private String left;

        Mark(String before) {
            this.before = before;
        }

        @Override
        public Optional<String> get() {
            return Optional.ofNullable(before);
        }

        @Override
        public void set(String value) {
            left = value;
        }

        JobContext job() {
            JobContext plain = JobContext.standalone(ZonedDateTime.parse("2030-01-31T03:00+01:00"));
            return (JobContext) Proxy.newProxyInstance(
                    getClass().getClassLoader(),
                    new Class<?>[] {JobContext.class},
                    (proxy, method, arguments) ->
                            method.getName().equals("watermark") ? this : method.invoke(plain, arguments));
        }
    }

    private static Map<String, String> row(String id, String price) {
        return Map.of("id", id, "price", price);
    }

    @Test
    void leavesTheGreatestValueOfAllItemsAndNeverALowerOne() {
        Bench bench = new Bench().given(row("9", "5"), row("10", "0"), row("2", "5"));
        Mark behind = new Mark("2");
        Mark ahead = new Mark("11");

        assertThat(bench.build(NEW_ROWS, behind.job())
                        .run(RunOptions.of(behind.job()))
                        .written())
                .isEqualTo(1);
        assertThat(bench.build(NEW_ROWS, ahead.job())
                        .run(RunOptions.of(ahead.job()))
                        .written())
                .isZero();

        assertThat(behind.left).isEqualTo("10");
        assertThat(ahead.left).isNull();
    }

    @Test
    void anOverlapLeavesAStoredStartAlone() {
        Mark mark = new Mark("0");

        Result result = new Bench()
                .given(row("9", "5"))
                .build(NEW_ROWS.replace("start: 0", "start: 0, overlap: 5m"), mark.job())
                .run(RunOptions.of(mark.job()));

        assertThat(result.written()).isEqualTo(1);
    }

    @Test
    void theSlotIsLeftEvenIfThereIsNoItem() {
        Mark mark = new Mark(null);

        new Bench().build(NEW_ROWS.replaceFirst("rows.id", "slot"), mark.job()).run(RunOptions.of(mark.job()));

        assertThat(mark.left).isEqualTo("2030-01-31T02:00:00Z");
    }

    @Test
    void aReplaySeesTheWatermarkThatItsJobSaw() {
        Bench bench = new Bench().given(row("9", "abc"), row("10", "5"));
        Mark first = new Mark(null);
        RecordingJournal journal = new RecordingJournal();
        bench.build(NEW_ROWS, first.job()).run(RunOptions.of(first.job()).withJournal(journal));
        Rejection corrected = journal.rejections.get(0).withItem(JsonText.write(row("9", "8")));

        JobContext later = new Mark(first.left).job();
        Result replay = bench.build(NEW_ROWS, later)
                .replaying(List.of(corrected).iterator())
                .run(RunOptions.of(later).withJournal(journal.forReplay()));

        assertThat(replay.written()).isEqualTo(1);
    }
}
