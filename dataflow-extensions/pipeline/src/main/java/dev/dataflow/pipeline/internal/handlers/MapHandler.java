package dev.dataflow.pipeline.internal.handlers;

import dev.dataflow.handler.Handler;
import dev.dataflow.handler.HandlerType;
import dev.dataflow.handler.Setting;
import dev.dataflow.pipeline.internal.YamlSetting;

/** {@code map}: gives a result made of the named values. */
public final class MapHandler implements HandlerType {
    @Override
    public String name() {
        return "map";
    }

    @Override
    public Handler configure(Setting settings, boolean first) {
        RowTemplate mapping = new RowTemplate(settings.get("fields"));
        YamlSetting.of(settings).scope().promise(mapping.columns());
        return new Handler.Steps((flow, name, job) -> flow.step(item -> item.with(name, mapping.apply(item))));
    }
}
