package dev.dataflow.test;

import dev.dataflow.Guarantee;
import dev.dataflow.Position;
import dev.dataflow.Reader;
import dev.dataflow.RejectedItemException;
import dev.dataflow.RunContext;
import dev.dataflow.Writer;
import dev.dataflow.WriterTraits;
import java.util.ArrayList;
import java.util.List;

/** Small readers and writers, right and wrong. */
final class Parts {
    static final List<Integer> NUMBERS = List.of(1, 2, 3, 4);

    private Parts() {}

    /** Reads a list, with a position that is off by so much. */
    static class Numbers implements Reader<Integer> {
        final List<Integer> source;
        private final int offBy;
        int next;

        Numbers(List<Integer> source, int offBy) {
            this.source = source;
            this.offBy = offBy;
        }

        @Override
        public void open(RunContext context) {
            next = context.resumeFrom().map(Integer::parseInt).orElse(0);
        }

        @Override
        public Integer read() {
            return next < source.size() ? source.get(next++) : null;
        }

        @Override
        public Position position() {
            int reached = next == 0 ? 0 : next + offBy;
            return () -> "" + reached;
        }
    }

    /** Adds each item to a list at once, whatever it declares, and refuses negative ones. */
    static class Appender implements Writer<Integer> {
        private final List<Integer> target;
        private final Guarantee declared;

        Appender(List<Integer> target, Guarantee declared) {
            this.target = target;
            this.declared = declared;
        }

        @Override
        public WriterTraits<Integer> traits() throws Exception {
            return Writer.super.traits().withGuarantee(declared);
        }

        @Override
        public void write(Integer item) {
            if (item < 0) {
                throw new RejectedItemException("It is negative.");
            }
            target.add(item);
        }
    }

    /** Holds the items back until it finishes, whatever it declares. */
    static Writer<Integer> publisher(List<Integer> target, Guarantee declared) {
        List<Integer> held = new ArrayList<>();
        return new Appender(held, declared) {
            @Override
            public void finish() {
                target.clear();
                target.addAll(held);
            }
        };
    }
}
