package dev.dataflow.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.DataflowBuilder;
import dev.dataflow.Result;
import dev.dataflow.Row;
import dev.dataflow.RunFailedException;
import dev.dataflow.testing.Reply;
import dev.dataflow.testing.TestServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Against a server that fails at random, no item is lost silently, and none takes effect twice. */
class UnreliableServerTest extends Calls {
    private static final int SEEDS = Integer.getInteger("dataflow.http.seeds", 6);
    private static final int ITEMS = 120;
    private static final int PAGE = 20;
    private static final HttpOptions OPTIONS =
            QUICK.withTimeout(Duration.ofMillis(300)).withMaxRetryWait(Duration.ofMillis(5));

    static IntStream seeds() {
        return IntStream.range(0, SEEDS);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void everyItemIsDeliveredOrRejectedOrTheJobSaysHowFarItGot(int seed) {
        Map<String, Integer> tries = new ConcurrentHashMap<>();
        Map<Long, Set<String>> keysApplied = new ConcurrentHashMap<>();
        Map<Long, Integer> timesApplied = new ConcurrentHashMap<>();
        TestServer server = serve(call -> {
            // A call's fate depends on the seed and on which try it is, not on the order of threads.
            int fate = new SplittableRandom(
                            Objects.hash(seed, call.target(), tries.merge(call.target(), 1, Integer::sum)))
                    .nextInt(100);
            if (fate < 15) {
                return fate < 10 ? Reply.status(429) : Reply.status(500);
            }
            Reply done = Reply.json("{\"ok\":true}");
            if (call.method().equals("GET")) {
                long from = Long.parseLong(call.query("at"));
                done = Reply.json(items(from, Math.min(ITEMS, from + PAGE)));
            } else {
                long id = Long.parseLong(call.query("id"));
                keysApplied
                        .computeIfAbsent(id, key -> ConcurrentHashMap.newKeySet())
                        .add(call.header("Idempotency-Key"));
                timesApplied.merge(id, 1, Integer::sum);
            }
            List<Reply> lost = List.of(
                    Reply.hang(),
                    done.hangingHalfway(),
                    Reply.drop(),
                    Reply.drop(),
                    done.droppedHalfway(),
                    Reply.status(500));
            return fate - 15 < lost.size() ? lost.get(fate - 15) : done;
        });
        // Never resent; resent until it works; resent too seldom, so that the job fails.
        HttpOptions posting = List.of(OPTIONS, OPTIONS.withRetries(12), OPTIONS.withRetries(1))
                .get(seed % 3);
        List<Row> written = new ArrayList<>();
        Result result;
        try {
            result = DataflowBuilder.from(Http.read(
                            server.url("/items"),
                            Row.class,
                            OPTIONS.withRetries(12).withPaging(Paging.offset("at"))))
                    .step(Http.send(Method.POST, row -> Request.to(server.url("/save?id={}"), row.get("id")), posting))
                    .scale(16)
                    .writer(written::add)
                    .run();
            assertThat(result.read()).isEqualTo(ITEMS);
        } catch (RunFailedException failure) {
            assertThat(seed % 3).isNotEqualTo(1);
            result = failure.result();
            assertThat(failure).hasMessageContaining("failed at item " + (result.read() + 1));
        }

        List<Long> accounted = new ArrayList<>(ids(written));
        result.rejections().forEach(rejection -> accounted.add(rejection.position() - 1));
        assertThat(accounted)
                .containsExactlyInAnyOrderElementsOf(
                        LongStream.range(0, result.read()).boxed().toList());
        assertThat(keysApplied.keySet()).containsAll(ids(written));
        assertThat(keysApplied.values()).allMatch(keys -> keys.size() == 1);
        if (seed % 3 == 0) {
            assertThat(timesApplied.values()).allMatch(times -> times == 1);
            assertThat(result.rejections())
                    .allMatch(rejection -> rejection.reason().contains("outcome is unknown"));
        } else {
            assertThat(result.rejections()).isEmpty();
        }
    }
}
