package dev.dataflow.job;

/** The SQL that makes the job tables, for a database's own client. No method here changes the database. */
public interface Schema {
    /** The whole schema, for the kind of database that is connected. */
    String dump();

    /**
     * The whole schema, without connecting to anything.
     *
     * @param dialect {@code postgresql}, {@code mariadb}, {@code mysql}, {@code sqlite} or {@code h2}
     */
    String dump(String dialect);

    /** Only what the connected database lacks; empty if it is up to date. */
    String dumpUpdate();
}
