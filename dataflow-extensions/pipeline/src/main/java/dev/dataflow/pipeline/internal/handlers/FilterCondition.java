package dev.dataflow.pipeline.internal.handlers;

import dev.dataflow.UsageException;
import dev.dataflow.handler.Item;
import dev.dataflow.pipeline.internal.PlaceholderScope;
import dev.dataflow.pipeline.internal.TextTemplate;
import dev.dataflow.pipeline.internal.YamlSetting;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.expression.ExpressionException;
import org.springframework.expression.spel.SpelNode;
import org.springframework.expression.spel.ast.OpAnd;
import org.springframework.expression.spel.ast.OpOr;
import org.springframework.expression.spel.ast.Operator;
import org.springframework.expression.spel.ast.OperatorNot;
import org.springframework.expression.spel.ast.VariableReference;
import org.springframework.expression.spel.standard.SpelExpressionParser;

/**
 * Compiles a filter's expression. Every value in it becomes a variable, Spring's parser makes the tree, and each of the
 * few allowed kinds of node becomes a predicate. Spring never evaluates it, so it can reach no class, method or bean.
 */
final class FilterCondition {
    private static final Pattern VALUE = Pattern.compile(
            "\\{\\{[^{}]*(}})?|\\$\\{[^{}]*}?"
                    + "|(?<quoted>\"(?:[^\"\\\\]++|\\\\.)*+\"|'(?:[^'\\\\]++|\\\\.)*+')"
                    + "|(?<![\\w.])(?:(?<number>-?\\d+(?:\\.\\d+)?(?:[eE][+-]?\\d{1,3})?)|(?<word>(?i:true|false|null)))(?![\\w.])|#");
    private static final String ALLOWED =
            "Compare {{ placeholders }}, numbers and \"quoted text\" with == != > >= < <=, and join them with && || ! and parentheses.";
    private static final int MAX_LENGTH = 10_000;

    private final YamlSetting setting;
    private final Map<String, Operand> variables = new HashMap<>();

    private FilterCondition(YamlSetting setting) {
        this.setting = setting;
    }

    static Predicate<Item> of(YamlSetting setting) {
        FilterCondition condition = new FilterCondition(setting);
        return setting.checked(condition::compile).orElse(item -> false);
    }

    private Predicate<Item> compile() {
        String written = setting.written();
        if (written.isBlank() || written.length() > MAX_LENGTH) {
            throw new UsageException("It must have 1 to %d characters. %s".formatted(MAX_LENGTH, ALLOWED));
        }
        String bound = VALUE.matcher(written).replaceAll(value -> bind((Matcher) value));
        try {
            return predicate(new SpelExpressionParser().parseRaw(bound).getAST());
        } catch (ExpressionException | IllegalStateException | StackOverflowError e) {
            throw new UsageException(
                    "An operator, a value, a quote or a parenthesis is missing or out of place. " + ALLOWED);
        }
    }

    private String bind(Matcher value) {
        String name = "#v" + variables.size();
        variables.put(name, operand(value));
        return " " + name + " ";
    }

    private Operand operand(Matcher value) {
        PlaceholderScope scope = setting.scope();
        String token = value.group();
        if (token.equals("#")) {
            throw new UsageException("'#' cannot be used. " + ALLOWED);
        }
        if (value.group("quoted") != null) {
            String text = token.substring(1, token.length() - 1).replaceAll("\\\\([\\\\\"'])", "$1");
            return Operand.of(scope, TextTemplate.of(setting, text), true);
        }
        if (value.group("number") == null && value.group("word") == null) {
            return Operand.of(scope, TextTemplate.of(setting, token), false);
        }
        Object constant = value.group("word") == null
                ? new BigDecimal(token)
                : token.equalsIgnoreCase("null") ? null : Boolean.valueOf(token);
        return new Operand(scope, item -> constant, false);
    }

    private Predicate<Item> predicate(SpelNode node) {
        if (node instanceof OpAnd) {
            return predicate(node.getChild(0)).and(predicate(node.getChild(1)));
        }
        if (node instanceof OpOr) {
            return predicate(node.getChild(0)).or(predicate(node.getChild(1)));
        }
        if (node instanceof OperatorNot) {
            return predicate(node.getChild(0)).negate();
        }
        if (node instanceof Operator operator) {
            return comparison(operator);
        }
        Operand flag = operand(node);
        return item -> Boolean.TRUE.equals(flag.convert(flag.valueIn(item), Boolean.class, item));
    }

    private Predicate<Item> comparison(Operator operator) {
        Function<Comparison, Predicate<Item>> test = switch (operator.getOperatorName()) {
            case "==" -> sides -> sides::isEqual;
            case "!=" -> sides -> item -> !sides.isEqual(item);
            case ">" -> ordered(order -> order > 0);
            case ">=" -> ordered(order -> order >= 0);
            case "<" -> ordered(order -> order < 0);
            case "<=" -> ordered(order -> order <= 0);
            default ->
                throw new UsageException("'%s' cannot be used. %s".formatted(operator.getOperatorName(), ALLOWED));
        };
        return test.apply(new Comparison(operand(operator.getChild(0)), operand(operator.getChild(1))));
    }

    private static Function<Comparison, Predicate<Item>> ordered(IntPredicate wanted) {
        return sides -> item -> {
            Integer order = sides.order(item);
            return order != null && wanted.test(order);
        };
    }

    private Operand operand(SpelNode node) {
        Operand operand = node instanceof VariableReference ? variables.get(node.toStringAST()) : null;
        if (operand == null) {
            throw new UsageException(
                    "'%s' cannot be used. %s".formatted(node.toStringAST().replaceAll("#v\\d+", "…"), ALLOWED));
        }
        return operand;
    }
}
