package dev.dataflow.job;

import java.util.List;

/**
 * A bean by which a feature, or the application, offers a small table of current numbers. The dashboard shows it on its
 * overview, and each number is a gauge named {@code dataflow.<name>.<measure>}, tagged {@code <subject>=<row>}.
 */
public interface Figures {

    /** A lower-case word, such as {@code shipper}. */
    String name();

    /** The table's heading, such as {@code Shipper queues}. */
    String label();

    /** A lower-case word for what each row is, such as {@code subscriber}. */
    String subject();

    /** The columns, which never change. */
    List<Measure> measures();

    /** The rows as they are now. It is called every few seconds and from any thread, so it must be cheap. */
    List<Line> read();

    enum Unit {
        COUNT,
        SECONDS
    }

    /**
     * @param name lower-case words between dots, such as {@code oldest.age}
     * @param trouble whether a value above zero needs a person's attention
     */
    record Measure(String name, String label, Unit unit, boolean trouble) {}

    /** @param values one for each measure, in their order */
    record Line(String name, List<Long> values) {

        public Line {
            values = List.copyOf(values);
        }
    }
}
