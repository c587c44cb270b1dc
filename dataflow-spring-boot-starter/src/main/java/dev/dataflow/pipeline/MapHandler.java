package dev.dataflow.pipeline;

import dev.dataflow.handler.Handler;
import dev.dataflow.handler.HandlerType;
import dev.dataflow.handler.Setting;

/** {@code map}: gives a result made of the named values. */
final class MapHandler implements HandlerType {
    @Override
    public String name() {
        return "map";
    }

    @Override
    public Handler configure(Setting settings, boolean first) {
        Mapping mapping = new Mapping(settings.get("fields"));
        YamlSetting.of(settings).scope().promise(mapping.columns());
        return new Handler.Steps((flow, name, job) -> flow.step(item -> item.with(name, mapping.apply(item))));
    }
}
