package dev.dataflow.staging;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.dataflow.DataflowBuilder;
import dev.dataflow.Header;
import dev.dataflow.Reader;
import dev.dataflow.Row;
import dev.dataflow.format.SmallJvm;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StagingScaleTest {
    private static final long ROWS = Long.getLong("dataflow.test.stagedRows", 80_000);

    @Test
    void sortsMoreThanTheHeapHoldsAndLeavesNoFileWhenKilled(@TempDir Path folder) throws Exception {
        Process process = SmallJvm.start(
                "48m", Map.of("SQLITE_TMPDIR", folder.toString()), StagingScaleTest.class, Long.toString(ROWS));
        try {
            assertThat(process.inputReader().readLine()).isEqualTo("sorted " + ROWS);
            Path descriptors = Path.of("/proc/" + process.pid() + "/fd");
            assumeTrue(Files.isDirectory(descriptors), "Open files are listed on Linux only.");
            try (Stream<Path> open = Files.list(descriptors)) {
                assertThat(open.map(link ->
                                Uncheck.get(() -> Files.readSymbolicLink(link).toString())))
                        .anyMatch(file -> file.startsWith(folder.toString()));
            }
        } finally {
            process.destroyForcibly().waitFor();
        }
        assertThat(folder).isEmptyDirectory();
    }

    public static void main(String[] arguments) {
        long rows = Long.parseLong(arguments[0]);
        Header header = Header.of("n", "text");
        AtomicLong left = new AtomicLong(rows);
        Reader<Row> descending = () -> left.get() == 0 ? null : header.row(left.getAndDecrement(), "x".repeat(1_000));
        AtomicLong inOrder = new AtomicLong();
        DataflowBuilder.from(Staging.of("t", descending).read("SELECT * FROM t ORDER BY n"))
                .writer(row -> {
                    if (row.get("n").equals(inOrder.get() + 1) && inOrder.incrementAndGet() == rows) {
                        System.out.println("sorted " + rows);
                        System.in.read();
                    }
                })
                .run();
    }
}
