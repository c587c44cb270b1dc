package dev.dataflow.value;

import com.fasterxml.jackson.annotation.JsonFormat;
import dev.dataflow.internal.JsonNumbers;
import java.math.BigDecimal;
import java.sql.Date;
import java.sql.Timestamp;
import java.time.Instant;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.util.JsonGeneratorDelegate;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.annotation.JsonDeserialize;
import tools.jackson.databind.annotation.JsonSerialize;
import tools.jackson.databind.cfg.DateTimeFeature;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.util.StdConverter;

/**
 * Values as JSON and back, with exact numbers and unchanged offsets. Starting a mapper is a large part of a short run,
 * so touch this class only once there is JSON to handle.
 */
public final class JsonText {
    /** For other settings, derive a {@code reader()} or a {@code writer()}, which share its caches. */
    public static final JsonMapper MAPPER = JsonMapper.builder(JsonFactory.builder()
                    // What could be written must be readable again.
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxStringLength(Integer.MAX_VALUE)
                            .maxNumberLength(Integer.MAX_VALUE)
                            .maxNameLength(Integer.MAX_VALUE)
                            .build())
                    .enable(StreamReadFeature.USE_FAST_BIG_NUMBER_PARSER)
                    .addDecorator((factory, generator) -> new PlainDecimals(generator))
                    .build())
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
            .disable(DateTimeFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE)
            // As instants in milliseconds, JDBC's date would fall on the day before, and its timestamp lose digits.
            .withConfigOverride(
                    Date.class,
                    date -> date.setFormat(
                            JsonFormat.Value.forPattern("yyyy-MM-dd").withTimeZone(TimeZone.getDefault())))
            .addMixIn(Timestamp.class, AsInstant.class)
            .build();

    private JsonText() {}

    /** @throws JacksonException if the value has no JSON form */
    public static String write(@Nullable Object value) {
        return MAPPER.writeValueAsString(value);
    }

    /** Returns null if the text is not the JSON of such a value. */
    public static <T> @Nullable T tryRead(String text, Class<T> type) {
        try {
            return MAPPER.readValue(text, type);
        } catch (JacksonException e) {
            return null;
        }
    }

    @JsonSerialize(converter = ToInstant.class)
    @JsonDeserialize(converter = FromInstant.class)
    private interface AsInstant {}

    private static final class ToInstant extends StdConverter<Timestamp, Instant> {
        @Override
        public Instant convert(Timestamp stamp) {
            return stamp.toInstant();
        }
    }

    private static final class FromInstant extends StdConverter<Instant, Timestamp> {
        @Override
        public Timestamp convert(Instant instant) {
            return Timestamp.from(instant);
        }
    }

    /** Jackson's own switch for plain decimals fails on a large exponent. */
    private static final class PlainDecimals extends JsonGeneratorDelegate {
        PlainDecimals(JsonGenerator generator) {
            super(generator, /* delegateCopyMethods= */ false);
        }

        @Override
        public JsonGenerator writeNumber(@Nullable BigDecimal number) {
            return number == null ? writeNull() : writeNumber(JsonNumbers.text(number));
        }
    }
}
