package dev.dataflow.launch.internal;

import java.lang.reflect.Field;
import java.util.HashSet;
import java.util.Set;

/** Loads and links classes that will soon be needed, and with them those of their fields. It runs none of their code. */
final class ClassPreloader {
    private final ClassLoader loader;
    private final Set<Class<?>> seen = new HashSet<>();

    ClassPreloader(ClassLoader loader) {
        this.loader = loader;
    }

    /** Stays within the prefix. Returns false if a class is absent, as where the application has another pool or driver. */
    boolean load(String prefix, String... names) {
        try {
            for (String name : names) {
                follow(Class.forName(prefix + name, false, loader), prefix);
            }
            return true;
        } catch (ClassNotFoundException | LinkageError absent) {
            return false;
        }
    }

    private void follow(Class<?> type, String prefix) {
        if (!type.getName().startsWith(prefix) || !seen.add(type)) {
            return;
        }
        try {
            // To list a class's fields, the JVM links it.
            for (Field field : type.getDeclaredFields()) {
                follow(field.getType(), prefix);
            }
            for (Class<?> nested : type.getDeclaredClasses()) {
                follow(nested, prefix);
            }
        } catch (LinkageError absent) {
            // It refers to an optional library. If it is needed after all, its user reports that.
        }
    }
}
