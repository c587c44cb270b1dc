package dev.dataflow.xlsx.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The leading zeros that a format such as {@code 00000} or {@code 000\-00\-0000} gives a whole number. */
record ZeroPadding(List<Section> sections) {
    private static final Pattern CONDITION = Pattern.compile("\\[([<>]=?|=)(\\d{1,18})]");
    private static final Pattern LITERAL_ZEROS = Pattern.compile("^(?:\\\\0|\"0+\")+");
    private static final Pattern DECORATION = Pattern.compile("\"[^\"]*\"|[\\\\_*].|\\[[^]]*]");
    private static final Pattern PLACES = Pattern.compile("[0#\\-() +]+");

    /**
     * The part of a format that serves the numbers from one bound to the other.
     *
     * @param prefix zeros that stand before any number
     * @param places a {@code 0} or {@code #} for each digit
     */
    private record Section(long min, long max, String prefix, String places) {}

    /** Null if the format pads nothing. */
    static @Nullable ZeroPadding of(String code) {
        List<Section> sections = new ArrayList<>();
        for (String section : code.split(";", -1)) {
            Matcher condition = CONDITION.matcher(section);
            String operator = condition.find() ? condition.group(1) : "";
            long bound = operator.isEmpty() ? 0 : Long.parseLong(condition.group(2));
            long step = operator.endsWith("=") ? 0 : 1;
            long min = operator.isEmpty() || operator.startsWith("<") ? 0 : bound + step;
            long max = operator.isEmpty() || operator.startsWith(">") ? Long.MAX_VALUE : bound - step;
            String format = condition.replaceAll("");
            Matcher zeros = LITERAL_ZEROS.matcher(format);
            String places = DECORATION.matcher(format).replaceAll("");
            if (!PLACES.matcher(places).matches()) {
                return null;
            }
            String prefix = zeros.find() ? zeros.group().replaceAll("[^0]", "") : "";
            sections.add(new Section(min, max, prefix, places.replaceAll("[^0#]", "")));
            if (operator.isEmpty()) {
                break;
            }
        }
        boolean pads =
                sections.stream().anyMatch(section -> !section.prefix.isEmpty() || section.places.matches(".*0.+"));
        return pads ? new ZeroPadding(sections) : null;
    }

    /** The digits alone, which still convert to a number. */
    String apply(long whole) {
        String digits = Long.toString(whole);
        for (Section section : sections) {
            if (whole >= section.min && whole <= section.max) {
                String unused = section.places.substring(0, Math.max(0, section.places.length() - digits.length()));
                return section.prefix + unused.replace("#", "") + digits;
            }
        }
        return digits;
    }
}
