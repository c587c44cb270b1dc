package dev.dataflow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.testing.RecordingJournal;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ReplayTest {
    private final Set<Integer> bad = new HashSet<>();
    private final Target<Integer> first = new Target<>();
    private final Target<Integer> second = new Target<>();

    record Order(String id, BigDecimal total, OffsetDateTime placed) {}

    @Test
    void aRecordComesBackAsItWasOrAsCorrected() {
        OffsetDateTime placed = OffsetDateTime.parse("2030-01-01T10:00+05:30");
        Order wrong = new Order("", new BigDecimal("0.10000000000000000001"), placed);
        Target<Order> orders = new Target<Order>().refusing(order -> order.id().isEmpty());
        var flow = DataflowBuilder.from(List.of(new Order("a", BigDecimal.ONE, placed), wrong))
                .writer(orders);
        Rejection rejection = flow.run().rejections().get(0);

        replay(flow, List.of(rejection.withItem(rejection.item().replace("\"\"", "\"b\""))));

        assertThat(orders.items).hasSize(2).endsWith(new Order("b", wrong.total(), placed));
    }

    @Test
    void siblingsAndWritersThatTookAnItemAreNotRepeated() {
        bad.addAll(Set.of(12, 21));
        var flow = DataflowBuilder.from(List.of(10, 20))
                .expand(n -> List.of(n + 1, n + 2, n + 3))
                .writer(first)
                .writer(second.refusing(bad::contains));
        List<Rejection> rejections = flow.run().rejections();

        bad.remove(12);
        List<Rejection> again = replay(flow, rejections);
        bad.clear();
        replay(flow, again);

        assertThat(first.items).containsExactly(11, 12, 13, 21, 22, 23);
        assertThat(second.items).containsExactly(11, 13, 22, 23, 12, 21);
    }

    @Test
    void anExpansionThatFailedHalfWayGoesOnFromThere() {
        bad.add(3);
        var flow = DataflowBuilder.from(List.of(4))
                .<Integer>expand(count -> () -> Stream.iterate(1, n -> n + 1)
                        .limit(count)
                        .map(n -> bad.contains(n) ? Integer.parseInt("x") : n)
                        .iterator())
                .writer(first);
        Result result = flow.run();

        bad.clear();
        replay(flow, result.rejections());

        assertThat(result.counts()).isEqualTo(new Counts(1, 2, 2, 0, 1));
        assertThat(first.items).containsExactly(1, 2, 3, 4);
    }

    @Test
    void onlyTheRefusedElementsOfACollectionAreWrittenAgain() {
        bad.addAll(Set.of(2, 4));
        var flow = DataflowBuilder.from(List.of(List.of(List.of(1, 2), List.of(3, 4)), List.of(List.of(5))))
                .writer(Writers.eachElement(Writers.<Integer>eachElement(first.refusing(bad::contains))));
        List<Rejection> rejections = flow.run().rejections();

        bad.clear();
        replay(flow, rejections);

        assertThat(first.items).containsExactly(1, 3, 5, 2, 4);
    }

    @Test
    void aCorrectionThatIsRejectedSoonerRemembersWhatWasWritten() {
        bad.add(2);
        var flow = DataflowBuilder.from(List.of("1", "2"))
                .step(Integer::parseInt)
                .writer(first)
                .writer(second.refusing(bad::contains));
        Rejection rejection = flow.run().rejections().get(0);

        Rejection worse = replay(flow, List.of(rejection.withItem("\"two\""))).get(0);
        Rejection unreadable = replay(flow, List.of(worse.withItem("[]"))).get(0);
        replay(flow, List.of(unreadable.withItem("\"3\"")));

        assertThat(first.items).containsExactly(1, 2);
        assertThat(second.items).containsExactly(1, 3);
    }

    @Test
    void theEffectsOfAStepAreNotRepeated() {
        Set<Integer> sent = new HashSet<>();
        var flow = DataflowBuilder.from(List.of(1, 2))
                .step(n -> sent.add(n) ? n : null)
                .named("send")
                .withEffects()
                .writer(first.refusing(n -> n == 2));

        assertThat(replay(flow, flow.run().rejections()))
                .extracting(Rejection::reason)
                .containsExactly("It has already been through 'send', whose effects a replay would repeat.");
    }

    @Test
    void anObjectThatAStepChangedInPlaceIsNotChangedTwice() {
        Target<List<Integer>> lists = new Target<List<Integer>>().refusing(list -> bad.contains(list.get(0)));
        bad.add(2);
        var flow = DataflowBuilder.from(List.of(new ArrayList<>(List.of(1)), new ArrayList<>(List.of(2))))
                .step(list -> list.add(0) ? list : null)
                .writer(lists);
        List<Rejection> rejections = flow.run().rejections();

        bad.clear();

        assertThat(replay(flow, rejections).get(0).reason()).contains("changed this object in place");
        assertThat(lists.items).containsExactly(List.of(1, 0));
    }

    @Test
    void theMaskOfASecretIsNotWrittenAsData() {
        var source = DataflowBuilder.from(List.of("a", "b"));
        Rejection rejection = source.writer(new Target<String>().refusing("b"::equals))
                .run()
                .rejections()
                .get(0);
        Target<String> texts = new Target<>();

        var again = replay(source.writer(texts), List.of(rejection.withItem('"' + Rejection.HIDDEN_SECRET + '"')));

        assertThat(again.get(0).reason()).contains("held a secret");
        assertThat(texts.items).isEmpty();
    }

    @Test
    void aReplayResumesOnlyWithTheSameRows() {
        var source = DataflowBuilder.from(List.of(1, 2, 3));
        List<Rejection> rejections =
                source.writer(first.refusing(n -> n > 1)).run().rejections();
        RunOptions options = RunOptions.defaults().withJournal(new RecordingJournal());
        var failing = source.writer(n -> {
            if (n == 3) {
                throw new IOException("lost");
            }
        });
        assertThatThrownBy(
                        () -> failing.build().replaying(rejections.iterator()).run(options))
                .hasMessageContaining("lost");

        var changed = List.of(rejections.get(0).withItem("7"), rejections.get(1));
        assertThatThrownBy(() -> source.writer(second)
                        .build()
                        .replaying(changed.iterator())
                        .run(options))
                .hasMessageContaining("have changed");
        source.writer(second).build().replaying(rejections.iterator()).run(options);
        assertThat(second.items).containsExactly(3);
    }

    /** Returns what the replay rejected. */
    private static List<Rejection> replay(DataflowBuilder<?> flow, List<Rejection> rejections) {
        try {
            return flow.build().replaying(rejections.iterator()).run().rejections();
        } catch (RunFailedException e) {
            assertThat(e).hasMessageStartingWith("Every item was rejected");
            return e.result().rejections();
        }
    }
}
