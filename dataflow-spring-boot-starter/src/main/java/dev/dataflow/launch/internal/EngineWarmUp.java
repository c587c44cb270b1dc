package dev.dataflow.launch.internal;

import dev.dataflow.DataflowBuilder;
import dev.dataflow.csv.Csv;
import dev.dataflow.file.FileSource;
import dev.dataflow.file.FileTarget;
import java.io.ByteArrayInputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;

/**
 * Has the JVM load and link the engine while Spring starts the application, which it does on one core. It copies one row of
 * CSV in memory.
 */
final class EngineWarmUp {
    private static final byte[] SAMPLE = "id,name\n1,a\n".getBytes(StandardCharsets.UTF_8);

    private EngineWarmUp() {}

    static void start() {
        Thread thread = new Thread(EngineWarmUp::run, "dataflow-warm-up");
        thread.setDaemon(true);
        thread.start();
    }

    private static void run() {
        DataflowBuilder.from(Csv.read(FileSource.of("warm-up.csv", new ByteArrayInputStream(SAMPLE))))
                .writer(Csv.write(FileTarget.of("warm-up.csv", OutputStream.nullOutputStream())))
                .run();
    }
}
