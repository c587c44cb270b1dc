package dev.dataflow.pipeline.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.dataflow.Rejection;
import dev.dataflow.Result;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FilterTest {
    private static String pipeline(String expression) {
        return """
                handlers:
                  my-row: {type: given}
                  test:
                    type: filter
                    filter:
                      expression: >-
                        %s
                """.formatted(expression.replaceAll("@(\\w+)", "{{ my-row.$1 }}"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            @ten > 9                                      ; true
            @ten > "9"                                    ; false
            @ten > @nine                                  ; true
            @ten == 10.00 && @five == "5"                 ; true
            @agent == "7"                                 ; false
            @agent == 7                                   ; true
            @big > 9007199254740992                       ; true
            @tenth == 0.1 && @tenth < 0.10000000000000001 ; true
            @five>-1&&@five<=5&&@five>=5&&@five!=6        ; true
            "1.250" == 1.25                               ; true
            @word == 5                                    ; false
            "caf\u00e9" == "cafe\u0301"                   ; true
            @word != 5                                    ; true
            "@word" == 'new' && "is @word" == "is new"    ; true
            @word == "old" && @five == 1 || true          ; true
            @word == "old" && (@five == 1 || true)        ; false
            @yes == true && @yes && !(@five < 0)          ; true
            @empty == null && @empty == ""                ; true
            @empty > 0 || @empty <= 0                     ; false
            @time > "2030-01-01T08:30:00Z"                ; false
            @day > "2030-01-05"                           ; true
            @quote == "say \\"#1\\" && go"                ; true
            @ten > ${LEAST} && @word == "${STATUS}"       ; true
            """)
    void compares(String expression, boolean holds) {
        Map<String, Object> row = new HashMap<>(Map.of(
                "ten",
                "10",
                "nine",
                "9",
                "five",
                5,
                "agent",
                "007",
                "big",
                "9007199254740993",
                "tenth",
                0.1,
                "word",
                "new",
                "yes",
                "TRUE",
                "empty",
                ""));
        row.putAll(Map.of("time", "2030-01-01T10:00:00+02:00", "day", "20.01.2030", "quote", "say \"#1\" && go"));

        Result result =
                new Bench().given(row).with("LEAST", 9).with("STATUS", "new").run(pipeline(expression));

        assertThat(result.written()).isEqualTo(holds ? 1 : 0);
        assertThat(result.rejected()).isZero();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "T(java.lang.String) == 1",
                "new String('a') == 'a'",
                "@a.length() > 1",
                "@a.class == 1",
                "#root == 1",
                "#v0 == @a",
                "&factory == 1",
                "@a = 1",
                "@a + 1 > 2",
                "@a matches 'x'",
                "@a ? true : false",
                "@a[0] == 1",
                "@a == new_ticket",
                "(@a > 1",
                "@a == \"open",
                "@a > 1 > 0",
                "@a & 1"
            })
    void refusesAllButComparisons(String expression) {
        assertThat(new Bench().problems(pipeline(expression)))
                .singleElement()
                .asString()
                .startsWith("p.yaml:6:");
    }

    @Test
    void aMissingFieldOrTextThatIsNoNumberRejectsThatItem() {
        Result result = new Bench()
                .given(Map.of("rank", 3), Map.of("rang", 3), Map.of("rank", "high"), Map.of("rank", 1))
                .run(pipeline("@rank <= 2") + "      expect_false: true");

        assertThat(List.of(result.written(), result.filtered())).containsExactly(1L, 1L);
        assertThat(result.rejections())
                .extracting(Rejection::stage, Rejection::item)
                .containsExactly(tuple("test", "{\"rang\":3}"), tuple("test", "{\"rank\":\"high\"}"));
        assertThat(result.rejections().get(0).reason()).contains("'my-row.rank' is missing", "'rang'");
        assertThat(result.rejections().get(1).reason()).contains("my-row.rank", "'high'");
    }
}
