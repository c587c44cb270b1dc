package dev.dataflow.cli;

/** The application's services. Each is made when a command first asks for it, so a command pays only for its own. */
public interface Beans {
    <T> T get(Class<T> type);
}
