package dev.dataflow.value;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.DataflowBuilder;
import dev.dataflow.Result;
import dev.dataflow.csv.Csv;
import dev.dataflow.file.FileSource;
import dev.dataflow.file.ReadOptions;
import java.io.ByteArrayInputStream;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class SpellingTest {
    private static final ReadOptions DEFAULTS = ReadOptions.defaults();

    record Amount(BigDecimal v) {}

    record Day(LocalDate v) {}

    /** The column's values, and then "rejected" with the line of each rejection. */
    private static String read(Class<?> type, ReadOptions options, String rows) {
        byte[] csv = ("v;other\n" + rows.replace(" / ", ";\n") + (rows.contains(";") ? "" : ";")).getBytes(UTF_8);
        List<String> values = new ArrayList<>();
        Result result = DataflowBuilder.from(
                        Csv.read(FileSource.of("in.csv", new ByteArrayInputStream(csv)), type, options))
                .writer(item -> values.add(Values.text(new ToRow().apply(item).get(0))))
                .build()
                .run();
        result.rejections().forEach(rejection -> values.add("rejected " + rejection.line()));
        return String.join(" / ", values);
    }

    @Test
    void aColumnShowsItsDecimalMark() {
        assertThat(read(Amount.class, DEFAULTS, "1.234 / 2")).isEqualTo("1.234 / 2");
        assertThat(read(Amount.class, DEFAULTS, "1.234 / 2,5")).isEqualTo("1234 / 2.5");
        assertThat(read(Amount.class, DEFAULTS, "1,234 / 2.5")).isEqualTo("1234 / 2.5");
        assertThat(read(Amount.class, DEFAULTS, "1,234 / 0,125")).isEqualTo("1.234 / 0.125");
        assertThat(read(Amount.class, DEFAULTS, "1.5 / 2.5 / 3,5 / 1,234"))
                .isEqualTo("1.5 / 2.5 / rejected 4 / rejected 5");
    }

    @Test
    void otherNumericColumnsShowItToo() {
        assertThat(read(Amount.class, DEFAULTS, "1.234;2,50")).isEqualTo("1234");
    }

    @Test
    void anAmbiguousNumberNeedsALocale() {
        assertThatThrownBy(() -> read(Amount.class, DEFAULTS, "1,234 / 5"))
                .hasMessageContainingAll("'v'", "1,234", "locale");
        assertThat(read(Amount.class, DEFAULTS.withLocale("en_US"), "1,234")).isEqualTo("1234");
        assertThat(read(Amount.class, DEFAULTS.withLocale("de"), "1,234 / 1.5")).isEqualTo("1.234 / rejected 3");
    }

    @Test
    void aValueAfterTheFirstRowsCannotChangeTheSpelling() {
        assertThat(read(Amount.class, DEFAULTS, "1 / ".repeat(1500) + "1,234")).endsWith("1 / rejected 1502");
        assertThat(read(Day.class, DEFAULTS, "13/01/2024 / ".repeat(1500) + "01/13/2024"))
                .endsWith("rejected 1502");
    }

    @Test
    void aColumnShowsWhetherTheDayComesFirst() {
        assertThat(read(Day.class, DEFAULTS, "01/02/2024 / 13/02/2024")).isEqualTo("2024-02-01 / 2024-02-13");
        assertThat(read(Day.class, DEFAULTS, "1/2/2024 / 2/13/2024")).isEqualTo("2024-01-02 / 2024-02-13");
    }

    @Test
    void anAmbiguousDateNeedsAnOption() {
        for (String rows : List.of("01/02/2024", "01/02/2024 / 13/02/2024 / 02/13/2024", "13/02/24")) {
            assertThatThrownBy(() -> read(Day.class, DEFAULTS, rows)).hasMessageContainingAll("'v'", "dateFormat");
        }
        assertThat(read(Day.class, DEFAULTS.withLocale("en-US"), "01/02/2024")).isEqualTo("2024-01-02");
        assertThat(read(Day.class, DEFAULTS.withLocale("de"), "01/02/2024 / 3. März 2024"))
                .isEqualTo("2024-02-01 / 2024-03-03");
        assertThat(read(Day.class, DEFAULTS.withDateFormat("dd/MM/yy"), "01/02/24 / 2024-03-04 / 31/04/24"))
                .isEqualTo("2024-02-01 / 2024-03-04 / rejected 4");
    }

    public static final class Bean {
        private int v;
        private String note = "kept";

        public int getV() {
            return v;
        }

        public void setV(int v) {
            if (v < 0) {
                throw new IllegalArgumentException("negative");
            }
            this.v = v;
        }

        public String getNote() {
            return note;
        }

        public void setNote(String note) {
            this.note = note;
        }
    }

    @Test
    void beansAreReadAndWrittenLikeRecords() {
        assertThat(read(Bean.class, DEFAULTS, "1 / -2 / 3")).isEqualTo("1 / 3 / rejected 3");
        assertThat(new ToRow().apply(new Bean())).hasToString("{v=0, note=kept}");
    }
}
