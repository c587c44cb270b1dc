package dev.dataflow.value.internal.validation;

import dev.dataflow.Header;
import dev.dataflow.RejectedItemException;
import dev.dataflow.RunContext;
import dev.dataflow.Step;
import dev.dataflow.value.ToRow;
import dev.dataflow.value.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Rejects the items that break their constraints. It is a filter that never drops, since it leaves items as they are. */
@SuppressWarnings("NullAway.Init") // Set by open, which the engine calls first.
public final class ValidationStep implements Step<Object, Boolean> {

    private final Class<?>[] groups;
    private RunContext context;
    private ItemValidator validator;
    private final Set<Class<?>> seen = ConcurrentHashMap.newKeySet();

    public ValidationStep(Class<?>... groups) {
        this.groups = groups.clone();
    }

    @Override
    public void open(RunContext run) {
        context = run;
        validator = Constraints.validator("The dataflow has the step validate", run);
        seen.clear();
    }

    @Override
    public Boolean apply(Object item) {
        Class<?> type = item.getClass();
        if (!seen.contains(type) && seen.add(type) && Constraints.validatorFor(type, context) == null) {
            context.notice("The step validate found no constraints on %s. Give it records or beans that have some."
                    .formatted(type.getSimpleName()));
        }
        List<Violation> violations = validator.violations(item, groups);
        if (violations.isEmpty()) {
            return true;
        }
        Header header = ToRow.headerOf(type);
        List<String> sentences = new ArrayList<>();
        for (Violation violation : violations) {
            int column = header.indexOf(violation.property());
            sentences.add(violation.describe(
                    type, column < 0 ? null : Values.title(header, column, context), violation.value()));
        }
        throw new RejectedItemException(String.join(" ", sentences));
    }

    @Override
    public String name() {
        return "validate";
    }
}
