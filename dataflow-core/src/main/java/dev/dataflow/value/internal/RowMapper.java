package dev.dataflow.value.internal;

import dev.dataflow.DataflowException;
import dev.dataflow.Header;
import dev.dataflow.RejectedItemException;
import dev.dataflow.Row;
import dev.dataflow.RunContext;
import dev.dataflow.value.Converter;
import dev.dataflow.value.FromRow;
import dev.dataflow.value.internal.BeanShape.Property;
import dev.dataflow.value.internal.ColumnMatch.Naming;
import dev.dataflow.value.internal.validation.Constraints;
import dev.dataflow.value.internal.validation.ItemValidator;
import dev.dataflow.value.internal.validation.Violation;
import java.lang.reflect.Constructor;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Binds the columns of a row to the components of a record or the properties of a bean, nested or not. */
public final class RowMapper<T> implements FromRow<T> {

    private final Class<T> type;
    private final @Nullable RunContext context;
    private final String path;
    private final List<Property> properties;
    private final @Nullable Constructor<?> constructor;
    private final boolean isRecord;
    private final Naming naming;
    private final @Nullable ItemValidator validator;
    private final @Nullable SourceColumn outer;
    private final @Nullable RecordNotices notices;
    private RecordNotices.@Nullable Watch watch;
    private @Nullable Header header;
    private Binding[] bindings = {};

    /** @param outer the column that holds the record, if it is nested */
    RowMapper(
            Class<T> type,
            Naming naming,
            @Nullable RunContext context,
            @Nullable SourceColumn outer,
            @Nullable RecordNotices notices) {
        this.path = outer == null ? "" : outer.name() + ".";
        this.outer = outer;
        this.naming = naming;
        this.notices = notices;
        this.type = type;
        this.context = context;
        this.isRecord = type.isRecord();
        this.properties = type == Row.class ? List.of() : settable(type);
        this.constructor = type == Row.class ? null : BeanShape.of(type).constructor();
        // A nested object is validated with the one that holds it.
        this.validator =
                type == Row.class || context == null || outer != null ? null : Constraints.validatorFor(type, context);
    }

    public static <T> FromRow<T> of(Class<T> type, Naming naming, RunContext context) {
        return new RowMapper<>(type, naming, context, null, new RecordNotices(type, "", context));
    }

    /** Every title that a file may have for this type. */
    public static List<String> titlesOf(Class<?> type) {
        return type == Row.class
                ? List.of()
                : settable(type).stream()
                        .flatMap(property -> property.titles().stream())
                        .toList();
    }

    public static List<String> columnsOf(Class<?> type) {
        return type == Row.class
                ? List.of()
                : settable(type).stream().map(Property::name).toList();
    }

    private static List<Property> settable(Class<?> type) {
        return BeanShape.of(type).properties().stream()
                .filter(property -> type.isRecord() || property.setter() != null)
                .toList();
    }

    @Override
    public void prepare(Header next) {
        prepare(next, /* asRead= */ true);
    }

    /** @param asRead whether no step can have changed what the header's first rows show */
    private void prepare(Header next, boolean asRead) {
        if (constructor == null) {
            return;
        }
        ColumnMatch match = ColumnMatch.of(properties, next.names(), naming);
        List<Integer> missing = missingIn(match);
        if (!missing.isEmpty()) {
            throw new DataflowException(
                    ("The source has no column for %s of %s. Its columns are %s. %sAdd or rename the"
                                    + " column, or give the component a @Default%s.")
                            .formatted(
                                    missing.stream().map(match::label).toList(),
                                    type.getSimpleName(),
                                    next,
                                    match.hints(missing, next.names()),
                                    naming == Naming.NAMES ? "" : " or the column's @Title"));
        }
        if (!match.rivals().isEmpty()) {
            String ambiguous =
                    "The columns '%s' and '%s' are titles of the same component of %s, so it is ambiguous which to read. Remove one from the source or from the @Title."
                            .formatted(match.rivals().get(0), match.rivals().get(1), type.getSimpleName());
            throw asRead && outer == null ? new DataflowException(ambiguous) : new RejectedItemException(ambiguous);
        }
        int[] columns = match.columns();
        Binding[] bound = new Binding[columns.length];
        for (int i = 0; i < columns.length; i++) {
            bound[i] = bind(properties.get(i), next, columns[i], match.label(i), asRead);
            if (naming == Naming.TITLES
                    && context != null
                    && columns[i] >= 0
                    && properties.get(i).titles().size() > 1) {
                String title = bound[i].name;
                context.settle(
                        SourceColumn.titleOf(
                                properties.get(i).name(), properties.get(i).title()),
                        () -> title);
            }
        }
        bindings = bound;
        header = next;
        watch = notices == null ? null : notices.new Watch(next, properties, match);
    }

    /** The required columns that the header lacks. */
    List<String> missingIn(Header given) {
        ColumnMatch match = ColumnMatch.of(properties, given.names(), naming);
        return missingIn(match).stream().map(match::label).toList();
    }

    private List<Integer> missingIn(ColumnMatch match) {
        int[] columns = match.columns();
        // A nested object may well be empty, but a source with none of the columns is the wrong source.
        boolean wrongSource = outer == null && Arrays.stream(columns).allMatch(column -> column < 0);
        return IntStream.range(0, columns.length)
                .filter(i -> columns[i] < 0 && (wrongSource || properties.get(i).required()))
                .boxed()
                .toList();
    }

    /**
     * The row as a record or bean.
     *
     * @throws RejectedItemException if a value does not fit, the constructor or a setter refuses it, or it breaks a constraint
     */
    @SuppressWarnings("ReferenceEquality") // Equal headers of two files may differ in how they spell values.
    @Override
    public T apply(Row row) {
        if (constructor == null) {
            return type.cast(row);
        }
        if (row.header() != header) {
            // A replay gives an object the keys of the job's first file as gaps, and that may have had the other title.
            for (String rival : row.hasGaps()
                    ? ColumnMatch.of(properties, row.header().names(), naming).rivals()
                    : List.<String>of()) {
                if (!row.has(row.header().indexOf(rival))) {
                    return apply(row.without(rival));
                }
            }
            prepare(row.header(), /* asRead= */ false);
        }
        return validator == null ? make(constructor, row) : makeValid(constructor, validator, row);
    }

    private T makeValid(Constructor<?> create, ItemValidator checks, Row row) {
        T item;
        try {
            item = make(create, row);
        } catch (RejectedItemException first) {
            throw withOtherFaults(first, checks, row);
        }
        List<Violation> violations = checks.violations(item);
        if (violations.isEmpty()) {
            return item;
        }
        throw new RejectedItemException(String.join(" ", describe(violations, row)));
    }

    /** Without an object only its single components can be checked, but that spares a second round of corrections. */
    private RejectedItemException withOtherFaults(RejectedItemException first, ItemValidator checks, Row row) {
        Set<String> faults = new LinkedHashSet<>();
        for (int i = 0; i < bindings.length; i++) {
            try {
                Object value = bindings[i].valueIn(row);
                if (isRecord || bindings[i].isGivenIn(row)) {
                    faults.addAll(
                            describe(checks.violations(type, properties.get(i).name(), value), row));
                }
            } catch (RejectedItemException unfit) {
                faults.add(String.valueOf(unfit.getMessage()));
            }
        }
        faults.add(String.valueOf(first.getMessage()));
        return new RejectedItemException(String.join(" ", faults), first);
    }

    private List<String> describe(List<Violation> violations, Row row) {
        List<String> names = columnsOf(type);
        List<String> sentences = new ArrayList<>();
        for (Violation violation : violations) {
            int index = names.indexOf(violation.property());
            Binding binding = index < 0 ? null : bindings[index];
            Object cell = binding != null && binding.isGivenIn(row) ? row.get(binding.column) : violation.value();
            sentences.add(violation.describe(type, binding == null ? null : binding.name, cell));
        }
        return sentences;
    }

    private T make(Constructor<?> create, Row row) {
        @Nullable Object[] values = new Object[bindings.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = bindings[i].valueIn(row);
        }
        if (watch != null) {
            watch.see(row);
        }
        try {
            return type.cast(isRecord ? create.newInstance(values) : bean(create, values, row));
        } catch (ReflectiveOperationException e) {
            Throwable cause = BeanShape.causeOf(e);
            if (cause instanceof DataflowException || cause instanceof RejectedItemException) {
                throw (RuntimeException) cause;
            }
            throw new RejectedItemException(Objects.requireNonNullElseGet(cause.getMessage(), cause::toString), cause);
        }
    }

    private Object bean(Constructor<?> create, @Nullable Object[] values, Row row) throws ReflectiveOperationException {
        Object bean = create.newInstance();

        for (int i = 0; i < values.length; i++) {
            if (bindings[i].isGivenIn(row)) {
                Objects.requireNonNull(properties.get(i).setter()).invoke(bean, values[i]);
            }
        }
        return bean;
    }

    private Binding bind(Property property, Header source, int column, String label, boolean asRead) {
        boolean wrapped = Converters.boxed(property.type()) == Optional.class;
        Type wanted = wrapped ? Converters.argument(property.type()) : property.type();
        boolean primitive = wanted instanceof Class<?> plain && plain.isPrimitive();
        String title = column < 0 ? label : source.title(column);
        title = outer == null ? title : outer.title() + "." + title;
        Converter<Object> converter = value -> null;
        if (column >= 0) {
            Header.TextSource text = source.textSource(column).orElse(null);
            String name = path.concat(source.names().get(column));
            SourceColumn typed = outer == null
                    ? SourceColumn.of(name, title, text, context, null)
                    : new SourceColumn(name, title, text, context, outer.zone());
            converter = Converters.of(wanted, typed);
            if (asRead) {
                Converters.requireZone(wanted, typed, converter);
            }
        }
        boolean needsValue = primitive && column >= 0;
        return new Binding(
                title, column, converter, fallback(property, wanted), needsValue, property.required(), wrapped);
    }

    private @Nullable Object fallback(Property property, Type wanted) {
        if (property.fallback() == null) {
            return null;
        }
        try {
            return Converters.of(wanted, SourceColumn.plain(property.name())).convert(property.fallback());
        } catch (RejectedItemException e) {
            throw new DataflowException("A @Default of %s is wrong. %s".formatted(type.getName(), e.getMessage()), e);
        }
    }

    private record Binding(
            String name,
            int column,
            Converter<Object> converter,
            @Nullable Object fallback,
            boolean needsValue,
            boolean needsColumn,
            boolean wrapped) {

        boolean isGivenIn(Row row) {
            return column >= 0 && row.has(column);
        }

        @Nullable
        Object valueIn(Row row) {
            Object value = column < 0 ? null : converter.convert(row.get(column));
            if (value == null) {
                if (needsColumn && !row.has(column)) {
                    // As a null it would erase what an upsert finds.
                    throw new RejectedItemException(
                            "The key '" + name
                                    + "' is missing. Add it, give the component a @Default or mark it @Nullable, or read rows, whose gaps an upsert leaves alone.");
                }
                value = fallback;
                if (value == null && needsValue) {
                    throw new RejectedItemException("Column '" + name + "' is empty, but needs a value.");
                }
            }
            return wrapped ? Optional.ofNullable(value) : value;
        }
    }
}
