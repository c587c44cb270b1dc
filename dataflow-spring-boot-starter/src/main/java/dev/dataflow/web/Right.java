package dev.dataflow.web;

/** What a caller may do. Each right includes those before it. */
enum Right {
    NONE,
    READ,
    ACT;

    boolean includes(Right other) {
        return compareTo(other) >= 0;
    }
}
