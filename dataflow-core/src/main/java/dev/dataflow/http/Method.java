package dev.dataflow.http;

/** The method of a call. Any but GET and HEAD has effects, unless {@link HttpOptions#withoutEffects} says otherwise. */
public enum Method {
    GET,
    HEAD,
    POST,
    PUT,
    PATCH,
    DELETE;

    public boolean onlyReads() {
        return this == GET || this == HEAD;
    }

    public boolean isIdempotent() {
        return this != POST && this != PATCH;
    }
}
