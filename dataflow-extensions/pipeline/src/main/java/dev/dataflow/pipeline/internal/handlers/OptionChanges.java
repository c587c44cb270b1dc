package dev.dataflow.pipeline.internal.handlers;

import dev.dataflow.pipeline.internal.YamlSetting;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Sets a connector's immutable options from the keys that are given. What the connector refuses is that key's problem. */
final class OptionChanges<O> {
    private final YamlSetting settings;
    private O options;

    OptionChanges(YamlSetting settings, O defaults) {
        this.settings = settings;
        this.options = defaults;
    }

    OptionChanges<O> text(String key, BiFunction<O, String, O> change) {
        return with(key, setting -> setting.as(text -> text), change);
    }

    OptionChanges<O> texts(String key, BiFunction<O, String[], O> change) {
        return with(key, setting -> Optional.of(setting.texts().toArray(String[]::new)), change);
    }

    OptionChanges<O> flag(String key, BiFunction<O, Boolean, O> change) {
        return with(key, setting -> Optional.of(setting.flag(false)), change);
    }

    OptionChanges<O> integer(String key, int least, BiFunction<O, Integer, O> change) {
        return with(key, setting -> setting.integer(least), change);
    }

    <V> OptionChanges<O> with(String key, Function<YamlSetting, Optional<V>> read, BiFunction<O, V, O> change) {
        YamlSetting setting = settings.get(key);
        if (setting.isPresent()) {
            options = setting.checked(() -> read.apply(setting)
                            .map(value -> change.apply(options, value))
                            .orElse(options))
                    .orElse(options);
        }
        return this;
    }

    O result() {
        return options;
    }
}
