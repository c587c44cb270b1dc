package dev.dataflow.job.internal;

import dev.dataflow.Dataflow;
import dev.dataflow.DataflowException;
import dev.dataflow.DataflowType;
import dev.dataflow.JobContext;
import dev.dataflow.JobPolicy;
import dev.dataflow.Partition;
import dev.dataflow.UsageException;
import dev.dataflow.job.DescribedOptions;
import dev.dataflow.job.JobRequest;
import dev.dataflow.job.OptionInfo;
import dev.dataflow.job.TypeInfo;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.type.TypeFactory;

/**
 * Wraps one of the application's dataflow types, to check its JSON options and to build its dataflow from them. An
 * unknown, missing or mistyped option is refused, by name, with a {@link UsageException}. Any option may also be given
 * as the text that a user would type.
 */
public final class RegisteredType {
    private final DataflowType<?> type;
    private final String name;
    private final OptionKind options;
    private final Predicate<String> secretIsSet;

    RegisteredType(DataflowType<?> type, Predicate<String> secretIsSet) {
        this.secretIsSet = secretIsSet;
        this.type = type;
        this.name = type.name();
        JavaType declared = optionsType(type);
        if (!declared.isRecordType() && !declared.hasRawClass(Map.class)) {
            throw new DataflowException(("The options of the dataflow type %s are not a record. Implement"
                            + " DataflowType<YourRecord> in a class (a lambda loses the type), or override optionsType().")
                    .formatted(className()));
        }
        this.options = OptionKind.of(declared, List.of());
    }

    /** The name under which its jobs and schedules are stored. */
    public String name() {
        return name;
    }

    public String label() {
        return type.label();
    }

    public List<String> aliases() {
        return type.aliases();
    }

    public TypeInfo info() {
        return new TypeInfo(name, aliases(), label(), options());
    }

    public JobPolicy policy() {
        return type.policy();
    }

    /** Its options, in the order declared; empty for a map that is not {@link DescribedOptions described}. */
    public List<OptionInfo> options() {
        return type instanceof DescribedOptions described ? described.options() : options.members();
    }

    /**
     * Checks the options and gives the JSON to store: members in the order declared, values in one spelling, paths
     * absolute, secrets by name. Defaults are left out, so that they follow the code, except those that hold a relative
     * path. Blank text stands for no options.
     */
    public String canonical(String json) {
        return PlainJson.write(bind(json, secretIsSet).stored());
    }

    /** The request with this type's own name, and with its options {@link #canonical(String) as they are stored}. */
    public JobRequest canonical(JobRequest it) {
        return new JobRequest(
                name,
                canonical(it.options()),
                it.at(),
                it.priority(),
                it.after(),
                it.slot(),
                it.limit(),
                it.dryRun(),
                it.key(),
                it.zone());
    }

    /** The type with these options, for one attempt. A secret that this worker lacks is named when the job asks for it. */
    @SuppressWarnings("unchecked") // The options are bound to the type's own O.
    public WithOptions with(String json) {
        return new WithOptions(
                (DataflowType<Object>) type, bind(json, any -> true).value());
    }

    public record WithOptions(DataflowType<Object> type, Object options) {
        public Dataflow build(JobContext job) throws Exception {
            return type.build(options, job);
        }

        public List<Partition> partitions(JobContext job) throws Exception {
            return type.partitions(options, job);
        }

        public Optional<DataflowType.FinalAction> finalAction(JobContext job) {
            return type.finalAction(options, job);
        }
    }

    String className() {
        return type.getClass().getName().replaceFirst("\\$\\$.*", "");
    }

    boolean hasClassName(String candidate) {
        return ("." + className().replace('$', '.')).endsWith("." + candidate.replace('$', '.'));
    }

    private OptionKind.Bound bind(String json, Predicate<String> isSet) {
        try {
            Map<String, ?> given = PlainJson.readOptions(json);
            if (type instanceof DescribedOptions described) {
                new OptionNames(described.options(), "").check(given);
            }
            OptionKind.Bound bound = options.bind(given, "");
            SecretName.requireSet(bound.stored(), "", isSet);
            return bound;
        } catch (UsageException e) {
            throw new UsageException(name + ": " + e.getMessage(), e);
        }
    }

    private static JavaType optionsType(DataflowType<?> type) {
        TypeFactory factory = TypeFactory.createDefaultInstance();
        Class<?> stated = type.optionsType();
        return stated != null
                ? factory.constructType(stated)
                : factory.constructType(type.getClass())
                        .findSuperType(DataflowType.class)
                        .containedTypeOrUnknown(0);
    }
}
