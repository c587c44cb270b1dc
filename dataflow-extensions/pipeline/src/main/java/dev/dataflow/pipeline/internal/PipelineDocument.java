package dev.dataflow.pipeline.internal;

import java.io.StringReader;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.StreamSupport;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.reader.ReaderException;

/** A pipeline's file as a tree of nodes that know their places, and what has been found wrong in it. */
final class PipelineDocument {

    private static final int MAX_NODES = 50_000;
    private static final int MAX_DEPTH = 50;

    private static final Pattern PASTED_SPACE = Pattern.compile("(?m)^ *+(?:[\\w-]++:)?\\x{A0}");

    private final String file;
    private final String text;
    private final Set<PipelineProblem> problems = new LinkedHashSet<>();
    private int nodes;

    PipelineDocument(String file, String text) {
        this.file = file;
        this.text = text;
    }

    /** The file's one node; empty, with a problem, if it is no YAML that can be used. */
    Optional<Node> parse() {
        LoaderOptions limits = new LoaderOptions();

        limits.setNestingDepthLimit(MAX_DEPTH);
        try {
            List<Node> roots = StreamSupport.stream(
                            new Yaml(limits).composeAll(new StringReader(text)).spliterator(), false)
                    .filter(node -> !node.getTag().equals(Tag.NULL))
                    .toList();
            if (roots.isEmpty()) {
                report(1, 1, "The file is empty. A pipeline needs 'handlers:'.");
            } else if (roots.size() > 1) {
                report(roots.get(1), "A second document begins here. Give each pipeline a file of its own.");
            } else if (!isBounded(roots.get(0), 0)) {
                String message = "The file's aliases repeat without end, or it holds more than %d values.";
                report(1, 1, message.formatted(MAX_NODES));
            } else {
                return Optional.of(roots.get(0));
            }
        } catch (MarkedYAMLException e) {
            Mark mark = e.getProblemMark();
            report(mark.getLine() + 1, mark.getColumn() + 1, explain(e));
        } catch (ReaderException e) {
            int index = Math.max(0, text.indexOf(e.getCodePoint()));
            reportAt(index, "YAML cannot hold the character U+%04X. Remove it.".formatted(e.getCodePoint()));
        } catch (YAMLException e) {
            report(1, 1, "This is not YAML that can be used: " + e.getMessage());
        }
        return Optional.empty();
    }

    /** The parser's own message quotes the line, which may hold a password. */
    private static String explain(MarkedYAMLException e) {
        String problem = String.valueOf(e.getProblem());
        if (problem.contains("TAB")) {
            return "YAML is indented with spaces. Replace this tab.";
        }
        Mark begun = e.getContextMark();
        String context = begun == null ? "" : " (%s from line %d)".formatted(e.getContext(), begun.getLine() + 1);
        String mend = problem.contains("escape")
                ? "Put text that holds a backslash in single quotes."
                : "Check the indentation, and put quotes around text that holds {{, ${, *, ': ' or ' #'.";
        return "This is not valid YAML: %s%s. %s".formatted(problem, context, mend);
    }

    private boolean isBounded(Node node, int depth) {
        if (++nodes > MAX_NODES || depth > MAX_DEPTH) {
            return false;
        }
        if (node instanceof MappingNode mapping) {
            return mapping.getValue().stream().allMatch(member -> isBounded(member.getValueNode(), depth + 1));
        }
        return !(node instanceof SequenceNode list)
                || list.getValue().stream().allMatch(element -> isBounded(element, depth + 1));
    }

    void report(Node node, String message) {
        report(node.getStartMark().getLine() + 1, node.getStartMark().getColumn() + 1, message);
    }

    /** Reports at the piece of a scalar that is at fault, or else at its start, if escapes hide the piece. */
    void report(Node node, String piece, String message) {
        int index = text.indexOf(
                piece, text.offsetByCodePoints(0, node.getStartMark().getIndex()));
        if (index >= 0 && text.codePointCount(0, index) < node.getEndMark().getIndex()) {
            reportAt(index, message);
        } else {
            report(node, message);
        }
    }

    private void reportAt(int index, String message) {
        List<String> lines = (text.substring(0, index) + "|").lines().toList();
        String last = lines.get(lines.size() - 1);
        report(lines.size(), last.codePointCount(0, last.length()), message);
    }

    private void report(int line, int column, String message) {
        problems.add(new PipelineProblem(file, line, column, message));
    }

    List<PipelineProblem> problems() {
        // Text pasted from a web page: the cause cannot be seen, and the other problems only follow from it.
        Matcher space = PASTED_SPACE.matcher(text);
        if (!problems.isEmpty() && space.find()) {
            reportAt(
                    space.end() - 1,
                    "This is a no-break space, which YAML takes for a letter. Replace each with a plain space.");
        }
        return problems.stream()
                .sorted(Comparator.comparingInt(PipelineProblem::line).thenComparingInt(PipelineProblem::column))
                .toList();
    }
}
