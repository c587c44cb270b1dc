package dev.dataflow.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.value.JsonText;
import java.math.BigDecimal;
import java.sql.Date;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JsonTextTest {
    @ParameterizedTest
    @CsvSource({"1E+2,100", "1.0E-7,0.00000010", "19.90,19.90", "1E+5000,1E+5000", "-1E-20000,-1E-20000"})
    void aDecimalIsPlainUnlessParsersWouldRefuseItsLength(BigDecimal number, String json) {
        assertThat(JsonText.write(List.of(number))).isEqualTo("[" + json + "]");
    }

    record Payment(BigDecimal amount, OffsetDateTime at) {}

    @Test
    void whatWasWrittenIsReadBackUnchanged() {
        Payment payment = new Payment(
                new BigDecimal("7".repeat(3_000) + ".10"), OffsetDateTime.parse("2030-01-31T23:30:00-05:00"));

        assertThat(JsonText.tryRead(JsonText.write(payment), Payment.class)).isEqualTo(payment);
    }

    @Test
    void textThatIsNotOneSuchValueReadsAsNull() {
        assertThat(JsonText.tryRead("[1]|[2]", Object.class)).isNull();
        assertThat(JsonText.tryRead("1.5", Long.class)).isNull();
    }

    record Legacy(Date day, Timestamp at) {}

    @Test
    void jdbcsOwnTypesKeepTheirDayAndTheirDigits() {
        Legacy legacy =
                new Legacy(Date.valueOf("2030-01-31"), Timestamp.from(Instant.parse("2030-01-31T00:30:00.123456Z")));

        assertThat(JsonText.write(legacy)).isEqualTo("{\"day\":\"2030-01-31\",\"at\":\"2030-01-31T00:30:00.123456Z\"}");
        assertThat(JsonText.tryRead(JsonText.write(legacy), Legacy.class)).isEqualTo(legacy);
    }
}
