package dev.dataflow.dashboard.internal;

import dev.dataflow.UsageException;
import dev.dataflow.job.JobJson;
import dev.dataflow.job.Jobs;
import dev.dataflow.job.NumberedRejection;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.util.FileSystemUtils;
import org.springframework.util.StreamUtils;

/** The dashboard's endpoints that show and export a job's rejections, and queue their replay. */
record RejectionRoutes(Jobs jobs) {

    private static final int MAX_UPLOAD_BYTES = 256 << 20;

    List<HttpRoute> routes() {
        return List.of(
                HttpRoute.get("/api/jobs/{id}/rejections", this::list, "after", "limit"),
                HttpRoute.get("/api/jobs/{id}/reasons", this::reasons),
                HttpRoute.get("/api/jobs/{id}/rejections.csv", call -> withFile(call, this::export)),
                HttpRoute.post("/api/jobs/{id}/replay", call -> withFile(call, this::replay)));
    }

    private void list(HttpExchange call) throws IOException {
        long id = JobRoutes.jobOf(call, jobs).id();
        long after = Objects.requireNonNullElse(call.query().number("after", 0, Long.MAX_VALUE), 0L);
        int limit = call.query().limit(100, 500);
        call.json(jobs.rejections(id, after, limit).stream()
                .map(RejectionRoutes::json)
                .toList());
    }

    private static Map<String, @Nullable Object> json(NumberedRejection numbered) {
        Map<String, @Nullable Object> json = JobJson.of(numbered.rejection());
        json.put("number", numbered.number());
        json.put("replayedBy", numbered.replayedBy());
        return json;
    }

    private void reasons(HttpExchange call) throws IOException {
        call.json(HttpStatusException.as(404, () -> jobs.rejectionSummary(call.id())));
    }

    private void export(HttpExchange call, long id, Path file) throws IOException {
        jobs.exportRejections(id, file);
        call.response().setContentType("text/csv;charset=UTF-8");
        call.response().setContentLengthLong(Files.size(file));
        call.response().setHeader("Content-Disposition", "attachment; filename=job-%d-rejections.csv".formatted(id));
        Files.copy(file, call.response().getOutputStream());
    }

    private void replay(HttpExchange call, long id, Path file) throws IOException {
        // An empty file is still a correction: it must not replay every row uncorrected.
        boolean corrected = receive(call, file) > 0
                || Objects.requireNonNullElse(call.request().getContentType(), "")
                        .startsWith("text/csv");
        try {
            call.queued(jobs.get(corrected ? jobs.addReplay(id, file) : jobs.addReplay(id)));
        } catch (UsageException e) {
            throw new HttpStatusException(409, String.valueOf(e.getMessage()).replace(file.toString(), "The file"));
        }
    }

    private static long receive(HttpExchange call, Path file) throws IOException {
        long size = call.request().getContentLengthLong();
        if (size <= MAX_UPLOAD_BYTES) {
            try (OutputStream out = Files.newOutputStream(file)) {
                size = StreamUtils.copyRange(call.request().getInputStream(), out, 0, MAX_UPLOAD_BYTES);
            }
        }
        if (size > MAX_UPLOAD_BYTES) {
            throw new HttpStatusException(
                    413, "The file is larger than 256 MiB. Split it, or use the command job:replay.");
        }
        return size;
    }

    private interface FileWork {
        void run(HttpExchange call, long jobId, Path file) throws IOException;
    }

    /** A temporary folder is its owner's alone, so the rows are shown to no other user of the machine. */
    private void withFile(HttpExchange call, FileWork work) throws IOException {
        long id = JobRoutes.jobOf(call, jobs).id();
        Path folder = Files.createTempDirectory("dataflow-rejections");
        try {
            work.run(call, id, folder.resolve("rejections.csv"));
        } finally {
            FileSystemUtils.deleteRecursively(folder);
        }
    }
}
