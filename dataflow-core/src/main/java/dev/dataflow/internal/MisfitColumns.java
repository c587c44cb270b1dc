package dev.dataflow.internal;

/** The columns that a rejected row gets if it has too many fields or too few. Each holds a list. */
public final class MisfitColumns {
    public static final String SURPLUS = "surplus_fields";
    public static final String MISSING = "missing_fields";

    private MisfitColumns() {}
}
