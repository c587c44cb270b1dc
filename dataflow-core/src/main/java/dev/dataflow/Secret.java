package dev.dataflow;

/**
 * An option that names a secret: in Spring Boot, a property under {@code dataflow.secrets.}.
 * Only the name is stored and shown; {@link JobContext#reveal} gives the value while the job runs.
 */
public record Secret(String name) {}
