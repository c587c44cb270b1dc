package dev.dataflow.http;

/** The method of a call. Any but GET and HEAD has effects, unless {@link HttpOptions#withoutEffects} says otherwise. */
public enum Method {
    GET,
    HEAD,
    POST,
    PUT,
    PATCH,
    DELETE;

    /** Whether HTTP defines it as safe. */
    public boolean onlyReads() {
        return this == GET || this == HEAD;
    }

    /** Whether HTTP defines a repeated call to do no more than one. */
    public boolean isIdempotent() {
        return this != POST && this != PATCH;
    }
}
