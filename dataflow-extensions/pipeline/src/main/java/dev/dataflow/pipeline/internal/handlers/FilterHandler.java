package dev.dataflow.pipeline.internal.handlers;

import dev.dataflow.handler.Handler;
import dev.dataflow.handler.HandlerType;
import dev.dataflow.handler.Item;
import dev.dataflow.handler.Setting;
import dev.dataflow.pipeline.internal.YamlSetting;
import java.util.function.Predicate;

/** {@code filter}: lets the items go on for which an expression holds. */
public final class FilterHandler implements HandlerType {
    @Override
    public String name() {
        return "filter";
    }

    @Override
    public Handler configure(Setting settings, boolean first) {
        Predicate<Item> condition = FilterCondition.of(YamlSetting.of(settings.get("expression")));
        return new Handler.Filter(settings.get("expect_false").flag(false) ? condition.negate() : condition);
    }
}
