package dev.dataflow.dashboard.internal;

/** What a caller may do. Each right includes those before it. */
public enum AccessRight {
    NONE,
    READ,
    ACT;

    boolean includes(AccessRight other) {
        return compareTo(other) >= 0;
    }
}
