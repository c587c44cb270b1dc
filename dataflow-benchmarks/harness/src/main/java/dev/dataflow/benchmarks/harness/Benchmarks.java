package dev.dataflow.benchmarks.harness;

import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "dataflow-benchmarks/run",
        showDefaultValues = true,
        sortOptions = false,
        description =
                "Times Dataflow beside its peers and the floors. Exits with 1 if a turn failed or a server is missing.",
        footer =
                "%n  dataflow-benchmarks/run load csv-csv --only dataflow --rounds 1 --jfr%n  dataflow-benchmarks/run engine")
public final class Benchmarks implements Callable<Integer> {
    @Parameters(
            paramLabel = "CASE",
            description = "Names of cases, in which * is any text, or the suites main, more and wide.")
    private List<String> names = List.of("main");

    @Option(names = "--only", split = ",", paramLabel = "NAME", description = "The contestants to run.")
    private List<String> only = List.of("dataflow", "spring-batch", "duckdb", "db-scheduler", "one-by-one", "floor");

    @Option(names = "--rows", description = "Rows or jobs, instead of each case's own number.")
    private @Nullable Long rows;

    @Option(names = "--scale", description = "Multiplies the number of rows, which stays at least 10.")
    private double scale = 1;

    @Option(names = "--rounds", description = "Turns for each contestant.")
    private int rounds = 3;

    @Option(
            names = "--jvm",
            paramLabel = "FLAG",
            description = "A flag for each timed JVM, as --jvm=-Xmx2g; {name} in it is the case, contestant and size.")
    private List<String> jvm = List.of();

    @Option(names = "--jfr", description = "Keeps a flight recording of each contestant's last turn, among the logs.")
    private boolean jfr;

    @Option(names = "--work", paramLabel = "FOLDER", description = "Holds the generated data and the logs.")
    private Path work = App.BENCHMARKS.resolve("target");

    @Option(names = "--list", description = "Lists the cases.")
    private boolean list;

    @Option(names = "--help", usageHelp = true, description = "Shows this.")
    boolean help;

    private boolean failed;

    public static void main(String[] args) {
        System.setOut(new PrintStream(System.out, true, StandardCharsets.UTF_8));
        System.exit(new CommandLine(new Benchmarks()).execute(args));
    }

    @Override
    public Integer call() throws Exception {
        Map<String, List<Case>> suites =
                new TreeMap<>(Map.of("main", MainCases.all(), "more", MoreCases.all(), "wide", WideCases.all()));
        if (list) {
            suites.forEach((suite, cases) -> cases.forEach(each -> System.out.printf(
                    "%-6s %-20s %,10d  %s%n",
                    suite,
                    each.name(),
                    each.rows(),
                    each.contestants().stream().map(Contestant::name).toList())));
            return 0;
        }
        Set<Case> chosen = new LinkedHashSet<>();
        for (String name : names) {
            List<Case> named = suites.entrySet().stream()
                    .flatMap(suite -> suite.getValue().stream()
                            .filter(each -> suite.getKey().equals(name) || matches(each, name)))
                    .filter(each -> !contestants(each).isEmpty())
                    .toList();
            if (named.isEmpty()) {
                System.err.printf("No case '%s' has one of the contestants %s. See --list.%n", name, only);
                return 2;
            }
            chosen.addAll(named);
        }
        if (rounds < 1) {
            System.err.println("Give --rounds 1 or more.");
            return 2;
        }
        work = work.toAbsolutePath();
        Tables tables = new Tables();
        for (Case each : chosen) {
            run(each, tables);
        }
        System.out.printf(
                "Java %s on %d cores, %s %s. Medians of %d.%n",
                Runtime.version(),
                Runtime.getRuntime().availableProcessors(),
                System.getProperty("os.name"),
                System.getProperty("os.arch"),
                rounds);
        tables.print();
        return failed ? 1 : 0;
    }

    private static boolean matches(Case each, String name) {
        return each.name().matches("\\Q" + name.replace("*", "\\E.*\\Q") + "\\E");
    }

    private List<Contestant> contestants(Case each) {
        return each.contestants().stream()
                .filter(contestant -> only.contains(contestant.name()))
                .toList();
    }

    private void run(Case each, Tables tables) throws Exception {
        if (!each.server().available()) {
            System.err.printf(
                    "%s: not run. Set %s to a JDBC URL with a user who may create databases.%n",
                    each.name(), each.server().variable());
            failed = true;
            return;
        }
        long size = Math.max(10, Math.round((rows == null ? each.rows() : rows) * scale));
        Case.Target target = each.target();
        if (target == null) {
            tables.growth(
                    each.name(),
                    play(each, size, "-Xmx128m").get(0),
                    play(each, size * 10, "-Xmx128m").get(0));
        } else {
            tables.compare(each.name(), target, play(each, size));
        }
    }

    private List<Score> play(Case each, long size, String... heap) throws Exception {
        List<String> flags = new ArrayList<>(List.of(heap));
        if (jfr) {
            flags.add("-XX:StartFlightRecording=settings=profile,filename=" + work.resolve("logs/{name}.jfr"));
        }
        flags.addAll(jvm);
        Inputs inputs = new Inputs(work.resolve("data"));
        List<Score> scores = contestants(each).stream()
                .map(contestant -> new Score(contestant, size))
                .toList();
        List<Arena> arenas = new ArrayList<>();
        try {
            for (Score score : scores) {
                arenas.add(new Arena(
                        String.join("-", each.name(), score.contestant.name(), Long.toString(size)),
                        each.server(),
                        size,
                        inputs,
                        work,
                        flags));
            }
            for (int turn = 0; turn < rounds * scores.size(); turn++) {
                // Each round begins with the next contestant, so that none always follows the same one.
                int next = (turn + turn / scores.size()) % scores.size();
                Score score = scores.get(next);
                if (!score.failed()) {
                    System.err.printf(
                            "%s, %,d, %s: %s%n",
                            each.name(), size, score.contestant.name(), score.play(each.task(), arenas.get(next)));
                    failed |= score.failed();
                }
            }
        } finally {
            arenas.forEach(Arena::close);
        }
        return scores;
    }
}
