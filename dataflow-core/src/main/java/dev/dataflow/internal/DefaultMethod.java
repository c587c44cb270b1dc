package dev.dataflow.internal;

/** A default method of an interface that does nothing, so that nothing need wait for it unless a class has its own. */
public final class DefaultMethod {
    private final ClassValue<Boolean> inherited;

    public DefaultMethod(Class<?> owner, String name, Class<?>... parameters) {
        this.inherited = new ClassValue<>() {
            @Override
            protected Boolean computeValue(Class<?> type) {
                try {
                    return type.getMethod(name, parameters).getDeclaringClass() == owner;
                } catch (NoSuchMethodException | LinkageError cannotTell) {
                    return false;
                }
            }
        };
    }

    public boolean isInheritedBy(Object instance) {
        return inherited.get(instance.getClass());
    }
}
