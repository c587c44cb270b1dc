package dev.dataflow.testing;

import dev.dataflow.Dataflow;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.DataflowType;
import dev.dataflow.Guarantee;
import dev.dataflow.JobContext;
import dev.dataflow.JobPolicy;
import dev.dataflow.Position;
import dev.dataflow.Reader;
import dev.dataflow.RunContext;
import dev.dataflow.Writer;
import dev.dataflow.WriterTraits;
import java.util.List;

/** Small dataflow types for the tests of jobs. */
public final class TestTypes {
    private TestTypes() {}

    public interface Build {
        Dataflow build(JobContext job) throws Exception;
    }

    public interface Work {
        void run(JobContext job) throws Exception;
    }

    public record Type(@Override String name, @Override JobPolicy policy, Build build)
            implements DataflowType<DataflowType.NoOptions> {
        @Override
        public Dataflow build(NoOptions options, JobContext job) throws Exception {
            return build.build(job);
        }

        public Type with(JobPolicy other) {
            return new Type(name, other, build);
        }
    }

    public static Type type(String name, Build build) {
        return new Type(name, JobPolicy.defaults(), build);
    }

    /** A type that reads nothing. */
    public static Type task(String name, Work work) {
        return type(name, job -> {
            work.run(job);
            return DataflowBuilder.from(List.of())
                    .writer(new Writer<Object>() {
                        @Override
                        public void write(Object item) {}

                        @Override
                        public WriterTraits<Object> traits() throws Exception {
                            return Writer.super.traits().withGuarantee(Guarantee.AT_LEAST_ONCE);
                        }
                    })
                    .build();
        });
    }

    /** The numbers from 1, from a reader that can resume. */
    public static DataflowBuilder<Integer> numbers(int count) {
        return DataflowBuilder.from(new Reader<Integer>() {
            private int last;

            @Override
            public void open(RunContext context) {
                last = context.resumeFrom().map(Integer::parseInt).orElse(0);
            }

            @Override
            public Integer read() {
                return last < count ? ++last : null;
            }

            @Override
            public Position position() {
                String here = Integer.toString(last);
                return () -> here;
            }
        });
    }
}
