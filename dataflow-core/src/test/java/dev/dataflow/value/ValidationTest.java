package dev.dataflow.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.assertj.core.api.Assertions.tuple;

import dev.dataflow.Dataflow;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.Reader;
import dev.dataflow.Rejection;
import dev.dataflow.Result;
import dev.dataflow.Row;
import dev.dataflow.RunFailedException;
import dev.dataflow.RunOptions;
import dev.dataflow.Title;
import dev.dataflow.TransientException;
import dev.dataflow.csv.Csv;
import dev.dataflow.format.Runs;
import dev.dataflow.jdbc.Jdbc;
import dev.dataflow.json.JsonLines;
import dev.dataflow.testing.RecordingJournal;
import dev.dataflow.testing.TestDatabase;
import jakarta.validation.Constraint;
import jakarta.validation.ConstraintValidator;
import jakarta.validation.ConstraintValidatorContext;
import jakarta.validation.Payload;
import jakarta.validation.Valid;
import jakarta.validation.constraints.AssertTrue;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Pattern;
import jakarta.validation.constraints.Positive;
import java.io.File;
import java.io.IOException;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ValidationTest {

    @TempDir
    Path folder;

    record Line(
            @Title("Art.-Nr.") @NotBlank String sku,

            @Title({"Preis (netto)", "Nettopreis"}) @Positive
            BigDecimal netPrice) {}

    @Retention(RetentionPolicy.RUNTIME)
    @Constraint(validatedBy = OrderedValidator.class)
    @interface Ordered {
        String message() default "ends before it starts";

        Class<?>[] groups() default {};

        Class<? extends Payload>[] payload() default {};
    }

    public static final class OrderedValidator implements ConstraintValidator<Ordered, Span> {
        @Override
        public boolean isValid(Span span, ConstraintValidatorContext context) {
            if (span.from() == 99) {
                throw new TransientException("The calendar is down.");
            }
            return span.from() <= span.to();
        }
    }

    @Ordered
    record Span(Integer from, Integer to) {}

    record Order(
            @Title("Zeilen") List<@Valid Line> lines,
            @Title("Frist") @Valid Span span) {}

    interface Complete {}

    public static class Entity {
        @NotNull(groups = Complete.class)
        private Long id;

        @Positive
        private int amount = 1;

        public Long getId() {
            return id;
        }

        public void setId(Long id) {
            this.id = id;
        }

        public int getAmount() {
            return amount;
        }

        public void setAmount(int amount) {
            this.amount = amount;
        }

        @AssertTrue(message = "must be even")
        public boolean isEven() {
            return amount % 2 == 0;
        }
    }

    public static final class Product extends Entity {}

    /** A run fails if it rejects everything. */
    private static String onlyReason(DataflowBuilder<?> flow) {
        List<Rejection> rejections = catchThrowableOfType(RunFailedException.class, flow.writer(item -> {})::run)
                .result()
                .rejections();
        assertThat(rejections).hasSize(1);
        return rejections.get(0).reason();
    }

    private static String onlyReason(Reader<?> reader) {
        return onlyReason(DataflowBuilder.from(reader));
    }

    private Path file(String name, String content) throws IOException {
        return Files.writeString(folder.resolve(name), content);
    }

    @Test
    void oneRejectionHasAllViolationsAndConversionErrorsAsTheFileSpellsThem() throws IOException {
        Path file = file("a.csv", "Art.-Nr.;Nettopreis\nA;1,50\n;-1,50\n;teuer\n");

        Runs<Line> run = Runs.read(Csv.read(file, Line.class));

        assertThat(run.items()).containsExactly(new Line("A", new BigDecimal("1.50")));
        assertThat(run.rejections())
                .containsExactly(
                        "3: Column 'Art.-Nr.': '' must not be blank. Column 'Nettopreis': '-1,50' must be greater than 0.",
                        "4: Column 'Art.-Nr.': '' must not be blank. Column 'Nettopreis': 'teuer' is not a number.");
    }

    @Test
    void nestedObjectsAndWholeOnesAreChecked() throws IOException {
        Path file = file("a.jsonl", """
                {"Zeilen":[{"Art.-Nr.":"A","Preis (netto)":1},{"Art.-Nr.":" ","Preis (netto)":0}],"Frist":{"from":2,"to":1}}
                """);

        assertThat(onlyReason(JsonLines.read(file, Order.class)))
                .isEqualTo(
                        "Column 'Zeilen[1].Art.-Nr.': ' ' must not be blank."
                                + " Column 'Zeilen[1].Preis (netto)': '0' must be greater than 0. Column 'Frist': ends before it starts.");
        assertThat(Runs.read(JsonLines.read(file("b.jsonl", "{\"Zeilen\":[],\"Frist\":null}\n"), Order.class))
                        .result()
                        .notices())
                .isEmpty();
    }

    @Test
    void aForgottenValidIsNoticed() throws IOException {
        record Loose(List<Span> spans) {}

        assertThat(Runs.read(JsonLines.read(file("a.jsonl", "{\"spans\":[]}\n"), Loose.class))
                        .result()
                        .notices())
                .containsExactly(
                        "The constraints of Span are not checked in Loose. Mark its 'spans' @Valid to have them checked.");
    }

    @Test
    void constraintsAreFoundWhenRepeatedOnElementsOrInherited() throws IOException {
        record Repeated(
                @Pattern(regexp = "a.*") @Pattern(regexp = ".*z")
                String amount) {}
        record Elements(List<@Positive Integer> amount) {}
        Path file = file("a.csv", "amount\n-1\n");

        assertThat(onlyReason(Csv.read(file, Repeated.class))).contains("a.*", ".*z");
        assertThat(onlyReason(Csv.read(file, Elements.class)))
                .isEqualTo("Column 'amount[0]': '-1' must be greater than 0.");
        assertThat(onlyReason(Csv.read(file, Product.class)))
                .isEqualTo("Column 'amount': '-1' must be greater than 0. Product.even: must be even.");
    }

    @Test
    void aCheckThatThrowsRejectsItsRowUnlessTheFaultIsNotTheRows() throws IOException {
        record Wrong(@NotBlank int from) {}
        Path down = file("down.csv", "from,to\n99,1\n");

        assertThat(Runs.read(Csv.read(file("a.csv", "from,to\n2,1\n1,\n1,2\n"), Span.class))
                        .rejections())
                .satisfiesExactly(
                        first -> assertThat(first).isEqualTo("2: Span: ends before it starts."),
                        second -> assertThat(second).startsWith("3: Span: could not be checked: NullPointerException"));
        assertThatThrownBy(() -> Runs.read(Csv.read(down, Span.class)))
                .isInstanceOfSatisfying(
                        RunFailedException.class,
                        failure -> assertThat(failure.isTransient()).isTrue())
                .hasMessageContaining("The calendar is down.");
        assertThatThrownBy(() -> Runs.read(Csv.read(down, Wrong.class)))
                .hasMessageContainingAll("constraints of Wrong", "NotBlank");
    }

    @Test
    void aReplayValidatesAgain() throws IOException {
        Path file = file("a.csv", "Art.-Nr.;Nettopreis\nA;1,50\nB;-1,50\n");
        List<Line> lines = new ArrayList<>();
        Supplier<Dataflow> flow = () -> DataflowBuilder.from(Csv.read(file, Line.class))
                .writer(lines::add)
                .build();
        RecordingJournal journal = new RecordingJournal();
        Rejection rejected = flow.get()
                .run(RunOptions.defaults().withJournal(journal))
                .rejections()
                .get(0);

        Result replay = flow.get()
                .replaying(List.of(rejected, rejected.withItem(rejected.item().replace("-1,50", "1.500")))
                        .iterator())
                .run(RunOptions.defaults().withJournal(journal.forReplay()));

        assertThat(replay.rejections()).extracting(Rejection::reason).containsExactly(rejected.reason());
        assertThat(lines).last().isEqualTo(new Line("B", new BigDecimal("1500")));
    }

    @Test
    void aTablesRecordsAreValidatedByTheirNames() throws IOException {
        try (TestDatabase database = TestDatabase.create(TestDatabase.Kind.SQLITE)) {
            database.execute(
                    "create table lines (sku text primary key, net_price int)", "insert into lines values ('A', 0)");

            assertThat(onlyReason(Jdbc.read(database, "lines", Line.class)))
                    .isEqualTo("Column 'net_price': '0' must be greater than 0.");
        }
    }

    @Test
    void whatAStepMakesIsValidatedOnRequest() {
        List<Line> lines = new ArrayList<>();

        Result result = DataflowBuilder.from(List.of(1, 0))
                .step(price -> new Line("A", BigDecimal.valueOf(price)))
                .validate()
                .writer(lines::add)
                .run();

        assertThat(lines).hasSize(1);
        assertThat(result.rejections())
                .extracting(Rejection::stage, Rejection::reason)
                .containsExactly(tuple("validate", "Column 'Preis (netto)': '0' must be greater than 0."));
    }

    @Test
    void aGroupIsCheckedOnlyByTheStepThatNamesIt() throws IOException {
        Path file = file("a.csv", "amount\n2\n");

        assertThat(Runs.read(Csv.read(file, Product.class)).items()).hasSize(1);
        assertThat(onlyReason(DataflowBuilder.from(Csv.read(file, Product.class))
                        .validate(Complete.class)
                        .scale(2)))
                .isEqualTo("Column 'id': '' must not be null.");
    }

    @Test
    void validatingRowsIsNoticed() {
        Result result = DataflowBuilder.from(List.of(Row.of(Map.of("a", 1))))
                .validate()
                .writer(item -> {})
                .run();

        assertThat(result.notices()).singleElement().asString().contains("no constraints on Row");
    }

    @ParameterizedTest
    @ValueSource(strings = {"hibernate-validator", "hibernate-validator|jakarta.validation-api", "tomcat-embed-el"})
    void withoutAValidatorOnlyConstrainedTypesFail(String absent) throws Exception {
        String classPath = Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(entry -> !entry.matches(".*(" + absent + ").*"))
                .collect(Collectors.joining(File.pathSeparator));
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        classPath,
                        Bare.class.getName(),
                        file("a.csv", "sku\nA\n").toString())
                .redirectErrorStream(true)
                .start();

        assertThat(new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8))
                .contains(
                        "Plain[sku=A]", "spring-boot-starter-validation", "org.hibernate.validator:hibernate-validator")
                .doesNotContain("Checked[", "NoClassDefFoundError");
        assertThat(process.waitFor()).isZero();
    }

    static final class Bare {
        record Plain(String sku) {}

        record Checked(@NotBlank String sku) {}

        public static void main(String[] arguments) {
            for (Class<?> type : List.of(Plain.class, Checked.class)) {
                try {
                    System.out.println(
                            Runs.read(Csv.read(Path.of(arguments[0]), type)).items());
                } catch (RunFailedException e) {
                    System.out.println(e.getMessage());
                }
            }
        }
    }
}
