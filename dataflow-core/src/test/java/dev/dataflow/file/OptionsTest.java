package dev.dataflow.file;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class OptionsTest {

    @Test
    void eachReadOptionCanBeSet() {
        ReadOptions options = ReadOptions.defaults()
                .withEncoding("latin1")
                .withDelimiter("tab")
                .withQuote("'")
                .withHeaderLine(2)
                .withFooterLines(3)
                .withHeaders("a")
                .withTrim(false)
                .withKeepBlankRows(true)
                .withLocale("de")
                .withDateFormat("d.M.y")
                .withSheet("s")
                .withEscapeFormulas(false)
                .withFormat("csv")
                .withZone("UTC")
                .withNulls("-")
                .withEscape("\\")
                .withFillMerged(true)
                .withFileColumn("file")
                .withFormatOption("own", "1");

        assertThat(options)
                .isEqualTo(new ReadOptions(
                        "latin1",
                        "\t",
                        "'",
                        2,
                        3,
                        List.of("a"),
                        false,
                        true,
                        "de",
                        "d.M.y",
                        "s",
                        false,
                        "csv",
                        "UTC",
                        List.of("-"),
                        "\\",
                        true,
                        Map.of("own", "1"),
                        "file"));
    }

    @Test
    void eachWriteOptionCanBeSet() {
        WriteOptions options = WriteOptions.defaults()
                .withDelimiter(";")
                .withQuote("'")
                .withEscape("\\")
                .withEncoding("UTF-16LE")
                .withBom(true)
                .withHeaders("a")
                .withWriteHeaders(false)
                .withAppend(true)
                .withListSeparator("+")
                .withEscapeFormulas(false)
                .withSheet("s")
                .withFormat("csv")
                .withZone("UTC")
                .withLocale("de")
                .withDateFormat("d.M.y")
                .withFormatOption("own", "1");

        assertThat(options)
                .isEqualTo(new WriteOptions(
                        ";",
                        "'",
                        "\\",
                        "UTF-16LE",
                        true,
                        List.of("a"),
                        false,
                        true,
                        "+",
                        false,
                        "s",
                        "csv",
                        "UTC",
                        "de",
                        "d.M.y",
                        Map.of("own", "1")));
    }
}
