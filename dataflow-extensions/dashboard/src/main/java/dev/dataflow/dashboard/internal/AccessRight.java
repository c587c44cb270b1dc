package dev.dataflow.dashboard.internal;

/** What a caller of the dashboard may do. Each right includes those before it. */
public enum AccessRight {
    NONE,
    READ,
    ACT;

    boolean includes(AccessRight other) {
        return compareTo(other) >= 0;
    }
}
