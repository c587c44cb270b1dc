package dev.dataflow.job.internal;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/** Reads a job option that is a map. It takes any name, and keeps the order given. */
record MapKind(OptionKind member) implements OptionKind {

    @Override
    public String name() {
        return "map of " + member.name();
    }

    @Override
    public Bound bind(Object json, String option) {
        Map<Object, Object> values = new LinkedHashMap<>();
        Map<Object, Object> stored = new LinkedHashMap<>();
        boolean local = false;
        for (Map.Entry<?, ?> entry : OptionKind.object(json, option).entrySet()) {
            if (entry.getValue() != null) {
                Bound bound = member.bind(entry.getValue(), OptionKind.memberName(option, entry.getKey()));
                values.put(entry.getKey(), bound.value());
                stored.put(entry.getKey(), bound.stored());
                local |= bound.local();
            }
        }
        return new Bound(Collections.unmodifiableMap(values), stored, local);
    }
}
