package dev.dataflow.pipeline.internal.handlers;

import static java.util.Objects.requireNonNull;

import dev.dataflow.Reader;
import dev.dataflow.Row;
import dev.dataflow.Step;
import dev.dataflow.Writer;
import dev.dataflow.Writers;
import dev.dataflow.handler.Handler;
import dev.dataflow.handler.Item;
import dev.dataflow.pipeline.internal.PlaceholderScope;
import dev.dataflow.pipeline.internal.YamlSetting;
import dev.dataflow.value.FromRow;
import dev.dataflow.value.Names;
import dev.dataflow.value.ToRow;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.config.ConfigurableBeanFactory;
import org.springframework.core.ResolvableType;
import org.springframework.util.function.SingletonSupplier;

/** The handler that names the application's own reader, step or writer. */
record BeanHandler(ListableBeanFactory beans) {

    Handler configure(YamlSetting settings, boolean first) {
        YamlSetting setting = settings.get("name");
        String bean = setting.text();
        PlaceholderScope scope = settings.scope();
        if (!first && is(bean, Writer.class)) {
            return new Handler.Sink((name, job) ->
                    Writers.converting(name, input(bean, Writer.class, scope), this.<Writer<Object>>get(bean)));
        }
        Class<?> wanted = first ? Reader.class : Step.class;
        if (!is(bean, wanted)) {
            List<String> known = List.of(beans.getBeanNamesForType(wanted, true, false));
            setting.problem("There is no %s bean of this name. %sThe application has %s."
                    .formatted(first ? "Reader" : "Step or Writer", Names.hint(bean, known), known));
        } else if (first && beans.isSingleton(bean)) {
            setting.problem("A reader is spent after one job. Give the bean @Scope(\"prototype\").");
        }
        if (first) {
            return new Handler.Source(job -> this.<Reader<?>>get(bean));
        }
        return new Handler.Steps((flow, name, job) -> {
            Step<Object, ?> step = get(bean);
            Step<Item, Object> input = input(bean, Step.class, scope);
            return flow.step(new StepWrapper<>(step, scope, item -> {
                Object result = step.apply(requireNonNull(input.apply(item)));
                return result == null ? null : item.with(name, result);
            }));
        });
    }

    private boolean is(String bean, Class<?> type) {
        return beans.containsBean(bean) && beans.isTypeMatch(bean, type);
    }

    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"
    }) // Its kind was checked, and it gets what it declares.
    private <T> T get(String bean) {
        return (T) beans.getBean(bean);
    }

    /** Gives the bean what it declares that it takes: the whole item, or the latest result as a row, a map or a record. */
    private Step<Item, Object> input(String bean, Class<?> kind, PlaceholderScope scope) {
        Class<?> taken = declaredType(bean).as(kind).getGeneric(0).toClass();
        ToRow rows = new ToRow();
        Supplier<FromRow<?>> typed = SingletonSupplier.of(() -> FromRow.byTitleOrName(taken, scope.run()));
        return item -> {
            if (taken == Item.class) {
                return item;
            }
            if (taken.isInstance(item.result())) {
                return item.result();
            }
            Row row = rows.apply(item.result());
            return taken == Map.class ? row.toMap() : typed.get().apply(row);
        };
    }

    /** A lambda's class has lost its type arguments, which the method that makes the bean still has. */
    private ResolvableType declaredType(String bean) {
        if (beans instanceof ConfigurableBeanFactory factory && beans.containsBeanDefinition(bean)) {
            ResolvableType declared = factory.getMergedBeanDefinition(bean).getResolvableType();
            if (declared.hasGenerics()) {
                return declared;
            }
        }
        return ResolvableType.forClass(beans.getType(bean));
    }
}
