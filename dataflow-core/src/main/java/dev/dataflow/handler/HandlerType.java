package dev.dataflow.handler;

/** A kind of handler for YAML pipelines, such as {@code http} or {@code file}. Declare one as a bean, and pipelines can name it as a handler's {@code type}. */
public interface HandlerType {
    /** The word after {@code type:}, which is also the key that the handler's settings stand under. */
    String name();

    /**
     * Reads one handler's settings. It is called when the pipeline is checked and again for each attempt of a job, so
     * the handler may hold the state of a run. It asks for every key that it knows, reports what is wrong through
     * {@link Setting#problem}, and opens nothing. If there was a problem, the handler is never used.
     *
     * @param first whether this is the pipeline's first handler, which has to be a {@link Handler.Source}
     */
    Handler configure(Setting settings, boolean first);
}
