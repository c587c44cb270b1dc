package dev.dataflow.jdbc.internal.standard;

/** The databases without a dialect that are known to depart from standard SQL or JDBC somewhere. */
public enum Vendor {
    DERBY,
    HSQLDB,
    ORACLE,
    SQL_SERVER,
    OTHER;

    public static Vendor named(String product) {
        return switch (product) {
            case "Apache Derby" -> DERBY;
            case "HSQL Database Engine" -> HSQLDB;
            case "Oracle" -> ORACLE;
            case "Microsoft SQL Server" -> SQL_SERVER;
            default -> OTHER;
        };
    }
}
