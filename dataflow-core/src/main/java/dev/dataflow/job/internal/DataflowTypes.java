package dev.dataflow.job.internal;

import dev.dataflow.DataflowException;
import dev.dataflow.DataflowType;
import dev.dataflow.UsageException;
import dev.dataflow.job.BuiltInType;
import dev.dataflow.value.Names;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;

/** The dataflow types of an application, found by name, alias, class name or label. */
public final class DataflowTypes {
    private final List<RegisteredType> types;
    private final Map<String, RegisteredType> byName = new HashMap<>();

    private DataflowTypes(List<RegisteredType> types) {
        this.types = types;
        for (RegisteredType type : types) {
            register(type.name(), type);
            type.aliases().forEach(alias -> register(alias, type));
        }
    }

    /** @throws DataflowException if two types share a name or an alias, or a type's options cannot be bound */
    public static DataflowTypes of(Collection<? extends DataflowType<?>> types) {
        return of(types, any -> true);
    }

    /** @param secretIsSet whether a secret of this name exists; options that name another are refused */
    public static DataflowTypes of(Collection<? extends DataflowType<?>> types, Predicate<String> secretIsSet) {
        return new DataflowTypes(types.stream()
                .map(type -> new RegisteredType(type, secretIsSet))
                .sorted(Comparator.comparing(RegisteredType::name))
                .toList());
    }

    /**
     * The application's own types, and those of the offered ones that it has turned on and has none of its own for.
     *
     * @throws DataflowException if a name that is turned on is not offered
     */
    public static List<DataflowType<?>> withBuiltIn(
            List<DataflowType<?>> own, List<String> turnedOn, Iterable<BuiltInType> offered) {
        if (turnedOn.isEmpty()) {
            return own;
        }
        Map<String, DataflowType<?>> known = new TreeMap<>();
        offered.forEach(builtIn -> known.put(builtIn.type().name(), builtIn.type()));
        List<DataflowType<?>> all = new ArrayList<>(own);
        for (String name : turnedOn) {
            DataflowType<?> builtIn = known.get(name);
            if (builtIn == null) {
                throw new DataflowException("dataflow.types.built-in lists '%s', which is no built-in type. %s%s"
                        .formatted(
                                name,
                                Names.hint(name, known.keySet()),
                                known.isEmpty()
                                        ? "There are none without dev.dataflow:dataflow-pipeline."
                                        : "They are: " + String.join(", ", known.keySet()) + "."));
            }
            if (all.stream()
                    .noneMatch(
                            type -> type.name().equals(name) || type.aliases().contains(name))) {
                all.add(builtIn);
            }
        }
        return all;
    }

    /** All types, by name. */
    public List<RegisteredType> all() {
        return types;
    }

    /** The name of each type. */
    public List<String> names() {
        return types.stream().map(RegisteredType::name).toList();
    }

    /** The type of this name or alias; else the only one of this class name (full or simple) or label. */
    public Optional<RegisteredType> find(String name) {
        return Optional.ofNullable(byName.get(name))
                .or(() -> only(type -> type.hasClassName(name)))
                .or(() -> only(type -> type.label().equalsIgnoreCase(name)));
    }

    /** As {@link #find}, but refuses an unknown name with a {@link UsageException} that suggests the nearest. */
    public RegisteredType get(String name) {
        return find(name).orElseThrow(() -> unknown(name));
    }

    private UsageException unknown(String name) {
        String known = types.isEmpty()
                ? "This application has none: declare a bean that implements DataflowType."
                : "The types are: " + String.join(", ", names()) + ".";
        String hint = Names.hint(name, new TreeMap<>(byName).keySet());
        return new UsageException("There is no dataflow type '%s'. %s%s".formatted(name, hint, known));
    }

    private Optional<RegisteredType> only(Predicate<RegisteredType> test) {
        List<RegisteredType> matches = types.stream().filter(test).toList();
        return matches.size() == 1 ? Optional.of(matches.get(0)) : Optional.empty();
    }

    private void register(String name, RegisteredType type) {
        if (name.isBlank()) {
            throw new DataflowException(
                    "The dataflow type %s has an empty name or alias. Override name().".formatted(type.className()));
        }
        RegisteredType other = byName.putIfAbsent(name, type);
        if (other != null && !other.equals(type)) {
            throw new DataflowException(
                    "Two dataflow types are named '%s': %s and %s. Change name() or aliases() in one of them."
                            .formatted(name, other.className(), type.className()));
        }
    }
}
