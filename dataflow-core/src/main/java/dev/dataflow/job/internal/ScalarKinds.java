package dev.dataflow.job.internal;

import dev.dataflow.Secret;
import dev.dataflow.UsageException;
import dev.dataflow.file.FileSource;
import dev.dataflow.job.internal.OptionKind.Bound;
import java.lang.invoke.MethodType;
import java.math.BigDecimal;
import java.net.URI;
import java.net.URL;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.IllformedLocaleException;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The table of Java types that a single-valued job option can have, each with its parser. */
final class ScalarKinds {
    private static final String CLASSPATH = "classpath:";

    private ScalarKinds() {}

    static @Nullable OptionKind of(Class<?> type) {
        if (type.isEnum()) {
            return choice(type.getEnumConstants());
        }
        // By name, so that a command links only the parsers that its types use.
        return switch (MethodType.methodType(type).wrap().returnType().getName()) {
            case "java.lang.Object" -> new AnyKind();
            case "java.lang.String" -> bound("text", "text, in quotes", text -> new Bound(text, text, false));
            case "java.lang.Character" -> bound("character", "one character, or tab", ScalarKinds::character);
            case "java.lang.Boolean" -> literal("boolean", "true or false", Boolean.class, ScalarKinds::flag);
            case "java.lang.Integer" -> literal("integer", "a whole number", Number.class, Integer::valueOf);
            case "java.lang.Long" -> literal("integer", "a whole number", Number.class, Long::valueOf);
            case "java.lang.Double" -> literal("decimal", "a number such as 1.5", Number.class, ScalarKinds::finite);
            case "java.math.BigDecimal" -> literal("decimal", "a number such as 1.5", Number.class, BigDecimal::new);
            case "java.nio.file.Path" -> bound("path", aPath(), ScalarKinds::path);
            case "dev.dataflow.file.FileSource" ->
                bound("file", aPath() + " or an existing classpath:NAME", ScalarKinds::file);
            case "java.time.Duration" -> spelt("duration", "a duration such as 30s, 5m or 2h", DurationText::parse);
            case "java.time.LocalDate" -> spelt("date", "a date such as 2030-03-31", LocalDate::parse);
            case "java.time.YearMonth" -> spelt("month", "a month such as 2030-03", YearMonth::parse);
            case "java.time.LocalTime" -> spelt("time", "a time such as 06:30", LocalTime::parse);
            case "java.time.LocalDateTime" -> spelt("date-time", "like 2030-03-31T06:30", LocalDateTime::parse);
            case "java.time.Instant" -> spelt("instant", "like 2030-03-31T06:30:00Z", Instant::parse);
            case "java.time.OffsetDateTime" -> spelt("instant", "like 2030-03-31T06:30+02:00", OffsetDateTime::parse);
            case "java.time.ZonedDateTime" -> spelt("instant", "like 2030-03-31T06:30+02:00", ZonedDateTime::parse);
            case "java.time.ZoneId" -> spelt("zone", "a time zone such as Europe/Paris", ZoneId::of);
            case "java.nio.charset.Charset" -> spelt("encoding", "an encoding such as windows-1252", Charset::forName);
            case "java.util.Locale" -> bound("locale", "a locale such as de-DE", ScalarKinds::locale);
            case "java.util.UUID" -> spelt("uuid", "a UUID", UUID::fromString);
            case "java.net.URI" -> spelt("uri", "a URI with no password in it (use a Secret)", ScalarKinds::uri);
            case "dev.dataflow.Secret" ->
                bound(
                        "secret",
                        "the name of a secret (in Spring Boot, under dataflow.secrets), not its value",
                        ScalarKinds::secret);
            default -> null;
        };
    }

    private record AnyKind() implements OptionKind {
        @Override
        public String name() {
            return "any";
        }

        @Override
        public Bound bind(Object json, String option) {
            return new Bound(json, json, false);
        }
    }

    private static OptionKind bound(String name, String expected, Function<String, Bound> parser) {
        return new ScalarKind(name, expected, String.class, List.of(), parser);
    }

    /** A value that is stored as its own text. */
    private static OptionKind spelt(String name, String expected, Function<String, Object> parser) {
        return literal(name, expected, String.class, parser);
    }

    private static OptionKind literal(String name, String expected, Class<?> json, Function<String, Object> parser) {
        return new ScalarKind(name, expected, json, List.of(), text -> {
            Object value = parser.apply(text.strip());
            return new Bound(value, value, false);
        });
    }

    private static OptionKind choice(Object[] constants) {
        List<String> names = Arrays.stream(constants)
                .map(constant -> ((Enum<?>) constant).name())
                .toList();
        return new ScalarKind("choice", "one of " + String.join(", ", names), String.class, names, text -> {
            String typed = text.strip().replace('-', '_');
            String name = names.contains(typed)
                    ? typed
                    : names.stream().filter(typed::equalsIgnoreCase).findFirst().orElse("");
            require(!name.isEmpty());
            return new Bound(constants[names.indexOf(name)], name, false);
        });
    }

    private static Bound character(String text) {
        String character = text.equals("\\t") || text.equalsIgnoreCase("tab") ? "\t" : text;
        require(character.length() == 1);
        return new Bound(character.charAt(0), character, false);
    }

    private static Boolean flag(String text) {
        require(text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false"));
        return Boolean.valueOf(text);
    }

    private static Double finite(String text) {
        double number = new BigDecimal(text).doubleValue();
        require(Double.isFinite(number));
        return number;
    }

    private static Bound path(String text) {
        require(!text.isBlank());
        // A shell does not expand ~ inside JSON or quotes.
        Path given = Path.of(text.startsWith("~/") ? System.getProperty("user.home") + text.substring(1) : text);
        // Removing ".." would change the place where it follows a symbolic link.
        Path absolute = text.contains("..")
                ? given.toAbsolutePath()
                : given.toAbsolutePath().normalize();
        return new Bound(absolute, absolute.toString(), !given.isAbsolute());
    }

    /** Under cron's locale, Java cannot name a file with an accent. */
    private static String aPath() {
        return "UTF-8".equals(System.getProperty("sun.jnu.encoding"))
                ? "a path"
                : "a path (for accents in it, set LC_ALL=C.UTF-8)";
    }

    private static Bound file(String text) {
        if (!text.startsWith(CLASSPATH)) {
            Bound path = path(text);
            return new Bound(FileSource.of((Path) path.value()), path.stored(), path.local());
        }
        String name = text.substring(CLASSPATH.length()).replaceFirst("^/", "");
        URL resource = Thread.currentThread().getContextClassLoader().getResource(name);
        if (resource == null) {
            throw new IllegalArgumentException();
        }
        return new Bound(new ClasspathFile(text, resource::openStream), text, false);
    }

    private static Bound locale(String text) {
        try {
            Locale locale = new Locale.Builder()
                    .setLanguageTag(text.strip().replace('_', '-'))
                    .build();
            // An unknown language would silently read numbers and dates as the root locale does.
            require(List.of(Locale.getISOLanguages()).contains(locale.getLanguage())
                    || List.of(Locale.getAvailableLocales()).contains(locale));
            return new Bound(locale, locale.toLanguageTag(), false);
        } catch (IllformedLocaleException e) {
            throw new IllegalArgumentException(e);
        }
    }

    private static URI uri(String text) {
        URI uri = URI.create(text);
        String authority = uri.getRawAuthority();
        require(authority == null || !authority.matches(".*:.*@.*"));
        return uri;
    }

    private static Bound secret(String name) {
        require(name.matches("[A-Za-z][A-Za-z0-9._-]{0,99}"));
        return new Bound(new Secret(name), new SecretName(name), false);
    }

    private static void require(boolean valid) {
        if (!valid) {
            throw new IllegalArgumentException();
        }
    }

    /**
     * Reads an option of a dataflow type that is a single value, such as a number, a date or a path.
     *
     * @param expected what a right value looks like, to follow "must be"
     * @param literal the JSON value that may stand for its text: a number or a boolean; or {@code String} for none
     */
    private record ScalarKind(
            String name, String expected, Class<?> literal, List<String> choices, Function<String, Bound> parser)
            implements OptionKind {
        private static final int LONGEST_SHOWN = 60;

        @Override
        public Bound bind(Object json, String option) {
            try {
                if (json instanceof String || literal.isInstance(json)) {
                    return parser.apply(json.toString());
                }
            } catch (IllegalArgumentException | ArithmeticException | DateTimeException | UsageException e) {
                // The parser's own message is left out: it may repeat a secret.
                throw mistyped(json, option);
            }
            throw mistyped(json, option);
        }

        private UsageException mistyped(Object json, String option) {
            String shown = PlainJson.write(json);
            boolean mayBeSecret = name.equals("secret") || name.equals("uri");
            if (shown.length() > LONGEST_SHOWN) {
                shown = shown.substring(0, LONGEST_SHOWN) + "...";
            }
            return new UsageException(
                    "The option '%s' must be %s%s.".formatted(option, expected, mayBeSecret ? "" : ", not " + shown));
        }
    }
}
