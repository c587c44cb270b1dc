package dev.dataflow.format.custom;

import dev.dataflow.Header;
import dev.dataflow.RejectedItemException;
import dev.dataflow.Row;
import dev.dataflow.RunContext;
import dev.dataflow.file.Format;
import dev.dataflow.file.RowDecoder;
import dev.dataflow.file.RowEncoder;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.LineNumberReader;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/** Lines such as {@code sku=a;qty=1}: the format that docs/formats.md adds. */
public record PairsFormat(String separator) implements Format {

    private static final Header MALFORMED = Header.of("malformed_line");

    public PairsFormat() {
        this(";");
    }

    @Override
    public List<String> names() {
        return List.of("pairs");
    }

    @Override
    public Format withOption(String name, String value) {
        return name.equals("separator") ? new PairsFormat(value) : Format.super.withOption(name, value);
    }

    @Override
    public RowDecoder decoder(Input input) {
        LineNumberReader lines = new LineNumberReader(
                new InputStreamReader(input.content(), input.options().charset().newDecoder()));
        return new RowDecoder() {
            private String text = "";

            @Override
            public Row next() throws IOException {
                String line = lines.readLine();
                if (line == null) {
                    return null;
                }
                text = line;
                return parse(line);
            }

            @Override
            public Header header() {
                return null;
            }

            @Override
            public Row malformed() {
                return MALFORMED.row(text);
            }

            @Override
            public long line() {
                return lines.getLineNumber();
            }

            @Override
            public int size() {
                return text.length();
            }
        };
    }

    @Override
    public Row restore(Row stored, RunContext context) {
        return stored.header().equals(MALFORMED) ? parse(stored.text("malformed_line")) : stored;
    }

    private Row parse(String line) {
        Map<String, String> values = new LinkedHashMap<>();
        for (String pair : line.split(Pattern.quote(separator), -1)) {
            String[] parts = pair.split("=", 2);
            if (parts.length < 2 || values.put(parts[0], parts[1]) != null) {
                throw new RejectedItemException(
                        "'%s' is no new pair. Write each name once, as name=value.".formatted(pair));
            }
        }
        return Header.of(List.copyOf(values.keySet())).row(values.values().toArray());
    }

    @Override
    public RowEncoder encoder(Output output) {
        return row -> {
            StringJoiner line = new StringJoiner(separator, "", "\n");
            for (String name : row.header().names()) {
                String pair = name + "=" + Objects.toString(row.text(name), "");
                if (pair.contains(separator) || pair.contains("\n") || pair.contains("\r")) {
                    throw new RejectedItemException(
                            "'%s' holds the separator or a line end. Remove it.".formatted(name));
                }
                line.add(pair);
            }
            output.stream().write(line.toString().getBytes(output.options().charset()));
        };
    }
}
