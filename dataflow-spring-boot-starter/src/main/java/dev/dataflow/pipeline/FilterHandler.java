package dev.dataflow.pipeline;

import dev.dataflow.handler.Handler;
import dev.dataflow.handler.HandlerType;
import dev.dataflow.handler.Item;
import dev.dataflow.handler.Setting;
import java.util.function.Predicate;

/** {@code filter}: lets the items go on for which an expression holds. */
final class FilterHandler implements HandlerType {
    @Override
    public String name() {
        return "filter";
    }

    @Override
    public Handler configure(Setting settings, boolean first) {
        Predicate<Item> condition = Condition.of(YamlSetting.of(settings.get("expression")));
        return new Handler.Filter(settings.get("expect_false").flag(false) ? condition.negate() : condition);
    }
}
