package dev.dataflow.internal.group;

import dev.dataflow.DataflowException;
import dev.dataflow.GroupKey;
import dev.dataflow.Row;
import dev.dataflow.Step;
import dev.dataflow.internal.engine.RunLimits;
import dev.dataflow.internal.engine.StepPlan;
import dev.dataflow.value.ToRow;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * How a dataflow groups its lines.
 *
 * @param step the index of the step that combines a group's lines
 * @param fields the fields that the key consists of; none if it may be worked out in any way
 */
public record Grouping(int step, GroupKey<Object> key, List<String> fields, int maxLines) {
    private static final int DEFAULT_MAX_LINES = 10_000;
    private static final long BYTES_PER_LINE = 800;

    @SuppressWarnings("unchecked") // It is given lines of the builder's type only.
    public static Grouping by(GroupKey<?> key, List<StepPlan> before) {
        List<String> fields = key instanceof ColumnKey columns ? columns.names : componentOf(key);
        return new Grouping(after(before), (GroupKey<Object>) key, fields, DEFAULT_MAX_LINES);
    }

    private static int after(List<StepPlan> before) {
        for (StepPlan step : before) {
            if (step.hasEffects()) {
                throw new IllegalStateException(
                        "'%s' has effects, which the replay of a rejected group would repeat for its good lines. Move it after the grouping."
                                .formatted(step.name()));
            }
            if (step.shape() == StepPlan.Shape.EXPAND) {
                throw new IllegalStateException(
                        "'%s' makes several lines of one item, which could then be neither resumed nor replayed by groups. Move it after the grouping."
                                .formatted(step.name()));
            }
        }
        return before.size();
    }

    /** The record component, if the key is a reference to its accessor. */
    private static List<String> componentOf(GroupKey<?> key) {
        try {
            Method describe = key.getClass().getDeclaredMethod("writeReplace");
            if (describe.trySetAccessible()
                    && describe.invoke(key) instanceof SerializedLambda lambda
                    && lambda.getCapturedArgCount() == 0) {
                Class<?> owner = Class.forName(
                        lambda.getImplClass().replace('/', '.'),
                        false,
                        key.getClass().getClassLoader());
                for (RecordComponent component :
                        owner.isRecord() ? owner.getRecordComponents() : new RecordComponent[0]) {
                    if (component.getName().equals(lambda.getImplMethodName())
                            && lambda.getImplMethodSignature().startsWith("()")) {
                        return List.of(component.getName());
                    }
                }
            }
            return List.of();
        } catch (ReflectiveOperationException noLambda) {
            return List.of();
        }
    }

    /** Combines lines into the first of them, with the list of all in a further column. */
    public static <T> Step<List<T>, Row> listingIn(String column) {
        ThreadLocal<ToRow> converters = ThreadLocal.withInitial(ToRow::new);
        return lines -> {
            ToRow rows = converters.get();
            List<Row> all = new ArrayList<>(lines.size());
            lines.forEach(line -> all.add(rows.apply(line)));
            if (all.get(0).header().indexOf(column) >= 0) {
                throw new DataflowException(
                        "The lines have a column '%s' already. Give their list another name.".formatted(column));
            }
            return all.get(0).with(column, Collections.unmodifiableList(all));
        };
    }

    public Grouping withMaxLines(int lines) {
        RunLimits.requirePositive(lines, "size of a group");
        return new Grouping(step, key, fields, lines);
    }

    long maxBytes() {
        return Math.max(maxLines, DEFAULT_MAX_LINES) * BYTES_PER_LINE;
    }
}
