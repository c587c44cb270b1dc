package dev.dataflow.test;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.BatchWriter;
import dev.dataflow.DataflowException;
import dev.dataflow.ForwardingWriter;
import dev.dataflow.Guarantee;
import dev.dataflow.Origin;
import dev.dataflow.Position;
import dev.dataflow.Reader;
import dev.dataflow.ReaderTraits;
import dev.dataflow.Row;
import dev.dataflow.RunContext;
import dev.dataflow.Writer;
import dev.dataflow.WriterTraits;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.function.Executable;

/** Each fault of a part fails the test of its contract that is meant for it. */
class BrokenPartsTest {
    private final List<Integer> list = new ArrayList<>();

    /** A right reader of the list: it knows the list by its hash, and takes an empty one for lost. */
    private class Careful extends Parts.Numbers {
        Careful() {
            super(list, 0);
        }

        @Override
        public void open(RunContext context) {
            String from = context.resumeFrom().orElse("0 " + list.hashCode());
            if (list.isEmpty() || !from.endsWith(" " + list.hashCode())) {
                throw new DataflowException("The list is gone or has changed.");
            }
            next = Integer.parseInt(from.substring(0, 1));
        }

        @Override
        public Position position() {
            return at(next);
        }

        Position at(int index) {
            String text = index + " " + list.hashCode();
            return () -> text;
        }
    }

    @Test
    void rightPartsPass() throws Exception {
        assertThat(failedByReader(Careful::new)).isEmpty();
        assertThat(failedByWriter(Guarantee.AT_LEAST_ONCE, () -> new Parts.Appender(list, Guarantee.AT_LEAST_ONCE)))
                .isEmpty();
        assertThat(failedByWriter(Guarantee.NEVER_RERUN, () -> new Parts.Appender(list, Guarantee.NEVER_RERUN)))
                .isEmpty();
        assertThat(failedByWriter(Guarantee.ALL_OR_NOTHING, () -> Parts.publisher(list, Guarantee.ALL_OR_NOTHING)))
                .isEmpty();
    }

    @Test
    void aReaderThatLeavesOutAnItem() throws Exception {
        assertThat(failedByReader(() -> new Careful() {
                    @Override
                    public Integer read() {
                        return next == 3 ? null : super.read();
                    }
                }))
                .contains("readsTheItemsInOrder");
    }

    @Test
    void aPositionThatIsWrongAtOnePlace() throws Exception {
        for (int place = 0; place < Parts.NUMBERS.size(); place++) {
            int wrong = place;
            assertThat(failedByReader(() -> new Careful() {
                        @Override
                        public Position position() {
                            return at(next == wrong ? next + 1 : next);
                        }
                    }))
                    .as("after item %d", place)
                    .containsExactly("resumesFromEveryPosition");
        }
    }

    @Test
    void aReaderWithNoPosition() throws Exception {
        assertThat(failedByReader(() -> new Careful() {
                    @Override
                    public Position position() {
                        return null;
                    }
                }))
                .contains("resumesFromEveryPosition");
    }

    @Test
    void aReaderThatTrustsAnySource() throws Exception {
        assertThat(failedByReader(() -> new Parts.Numbers(list, 0)))
                .containsExactly("closesAfterAFailedOpen", "refusesToResumeInAChangedSource");
    }

    @Test
    void aRestorerThatBendsTheItem() throws Exception {
        assertThat(failedByReader(() -> new Careful() {
                    @Override
                    public Origin origin() {
                        return Origin.UNKNOWN.withInput(Row.of(Map.of("index", next - 1)));
                    }

                    @Override
                    public ReaderTraits<Integer> traits() {
                        return super.traits().withRestorer((input, context) -> Integer.valueOf(input.text("index")));
                    }
                }))
                .containsExactly("replaysRejectedItems");
    }

    @Test
    void aReaderThatClosesWhatItNeverOpened() throws Exception {
        assertThat(failedByReader(() -> new Careful() {
                    @Override
                    public void close() {
                        if (next == 0) {
                            throw new IllegalStateException("not open");
                        }
                    }
                }))
                .containsExactly("closesAfterAFailedOpen", "closesWithoutHavingBeenOpened");
    }

    @Test
    void aReaderThatConsumesAsItReads() throws Exception {
        assertThat(failedByReader(() -> new Careful() {
                    @Override
                    public Integer read() {
                        return list.isEmpty() ? null : list.remove(0);
                    }
                }))
                .contains("consumesNothingInADryRun", "keepsItsItemsUntilTheTargetHasPublishedThem");
    }

    @Test
    void aWriterThatDropsAnItem() throws Exception {
        assertThat(failedByWriter(Guarantee.NEVER_RERUN, () -> new Parts.Appender(list, Guarantee.NEVER_RERUN) {
                    @Override
                    public void write(Integer item) {
                        if (item != 3) {
                            super.write(item);
                        }
                    }
                }))
                .contains("writesEveryItem");
    }

    @Test
    void aWriterThatGivesUpTheBatchAfterARefusal() throws Exception {
        BatchWriter<Integer> writer = batch -> {
            batch.items().stream().takeWhile(item -> item > 0).forEach(list::add);
            if (batch.items().contains(-1)) {
                batch.reject(batch.items().indexOf(-1), "It is negative.");
            }
        };

        assertThat(failedByWriter(Guarantee.NEVER_RERUN, () -> writer))
                .containsExactly("losesOnlyTheItemThatItRefuses");
    }

    @Test
    void aWriterThatPublishesWhenItAborts() throws Exception {
        assertThat(failedByWriter(
                        Guarantee.ALL_OR_NOTHING,
                        () -> new ForwardingWriter<>(Parts.publisher(list, Guarantee.ALL_OR_NOTHING)) {
                            @Override
                            public void abort() throws Exception {
                                finish();
                            }
                        }))
                .contains("abortsCleanly");
    }

    @Test
    void aWriterThatFailsToAbort() throws Exception {
        assertThat(failedByWriter(Guarantee.NEVER_RERUN, () -> new Parts.Appender(list, Guarantee.NEVER_RERUN) {
                    @Override
                    public void abort() {
                        throw new IllegalStateException("nothing to close");
                    }
                }))
                .containsExactly("abortsCleanly");
    }

    @Test
    void aWriterThatIsItsOwnDryRun() throws Exception {
        assertThat(failedByWriter(Guarantee.NEVER_RERUN, () -> new Parts.Appender(list, Guarantee.NEVER_RERUN) {
                    @Override
                    public WriterTraits<Integer> traits() throws Exception {
                        return super.traits().withDryRun(this);
                    }
                }))
                .containsExactly("changesNothingInADryRun");
    }

    @Test
    void aWriterThatClaimsTooMuchOrTooLittle() throws Exception {
        assertThat(failedByWriter(Guarantee.EXACTLY_ONCE, () -> new Parts.Appender(list, Guarantee.EXACTLY_ONCE)))
                .containsExactly("keepsItsGuaranteeThroughCrashes");
        assertThat(failedByWriter(Guarantee.AT_LEAST_ONCE, () -> new Parts.Appender(list, Guarantee.NEVER_RERUN)))
                .containsExactly("keepsItsGuaranteeThroughCrashes");
    }

    private Set<String> failedByReader(Supplier<Reader<Integer>> readers) throws Exception {
        return failedTests(new ReaderContract<Integer>() {
            @Override
            protected void resetSource() {
                list.clear();
                list.addAll(Parts.NUMBERS);
            }

            @Override
            protected Reader<Integer> newReader() {
                return readers.get();
            }

            @Override
            protected List<Integer> expectedItems() {
                return Parts.NUMBERS;
            }

            @Override
            protected Optional<Executable> sourceChange() {
                return Optional.of(() -> list.add(0, 9));
            }

            @Override
            protected Optional<Executable> sourceLoss() {
                return Optional.of(list::clear);
            }
        });
    }

    private Set<String> failedByWriter(Guarantee expected, Supplier<Writer<Integer>> writers) throws Exception {
        return failedTests(new WriterContract<Integer>() {
            @Override
            protected void resetTarget() {
                list.clear();
            }

            @Override
            protected Writer<Integer> newWriter() {
                return writers.get();
            }

            @Override
            protected List<Integer> items() {
                return Parts.NUMBERS;
            }

            @Override
            protected List<Integer> readTarget() {
                return list;
            }

            @Override
            protected Guarantee guarantee() {
                return expected;
            }

            @Override
            protected Optional<Integer> refusedItem() {
                return Optional.of(-1);
            }
        });
    }

    private static Set<String> failedTests(Object contract) throws Exception {
        Set<String> failed = new TreeSet<>();
        for (Method method : contract.getClass().getMethods()) {
            if (method.isAnnotationPresent(TestFactory.class)) {
                for (Object test : ((Stream<?>) method.invoke(contract)).toList()) {
                    try {
                        ((DynamicTest) test).getExecutable().execute();
                    } catch (Throwable failure) {
                        failed.add(method.getName());
                    }
                }
            }
        }
        return failed;
    }
}
