package dev.dataflow.benchmarks.easybatch;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.writer.CsvWriter;
import dev.dataflow.benchmarks.orders.Order;
import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.jeasy.batch.core.job.JobBuilder;
import org.jeasy.batch.core.job.JobReport;
import org.jeasy.batch.core.job.JobStatus;
import org.jeasy.batch.core.processor.RecordProcessor;
import org.jeasy.batch.core.reader.RecordReader;
import org.jeasy.batch.core.record.Batch;
import org.jeasy.batch.core.record.GenericRecord;
import org.jeasy.batch.core.record.Header;
import org.jeasy.batch.core.record.Record;
import org.jeasy.batch.core.writer.RecordWriter;
import org.jspecify.annotations.Nullable;

/** Copies FROM to TO, through records and the step if OWN is true, and prints the milliseconds in the job's report. */
public final class EasyCopy {
    private EasyCopy() {}

    public static void main(String[] args) {
        var job = new JobBuilder<List<String>, List<String>>()
                .batchSize(1_000)
                .reader(new In(Path.of(args[0])))
                .writer(new Out(Path.of(args[1])));
        if (Boolean.parseBoolean(args[2])) {
            RecordProcessor<List<String>, List<String>> step = row -> new GenericRecord<>(
                    row.getHeader(), Order.parse(row.getPayload()).inCapitals().cells());
            job = job.processor(step);
        }
        JobReport report = job.build().call();
        System.out.println(report.getMetrics().getDuration().toMillis());
        System.exit(report.getStatus() == JobStatus.COMPLETED ? 0 : 1);
    }

    /** Easy Batch's own reader breaks quoted line ends. */
    private static final class In implements RecordReader<List<String>> {
        private final Path file;
        private final LocalDateTime opened = LocalDateTime.now(ZoneOffset.UTC);
        private @Nullable CsvReader<CsvRecord> csv;
        private Iterator<CsvRecord> records = Collections.emptyIterator();
        private long number;

        In(Path file) {
            this.file = file;
        }

        @Override
        public void open() throws IOException {
            csv = CsvReader.builder().ofCsvRecord(file);
            csv.skipLines(1);
            records = csv.iterator();
        }

        @Override
        public @Nullable Record<List<String>> readRecord() {
            return records.hasNext()
                    ? new GenericRecord<>(
                            new Header(++number, "in", opened), records.next().getFields())
                    : null;
        }

        @Override
        public void close() throws IOException {
            Objects.requireNonNull(csv).close();
        }
    }

    private static final class Out implements RecordWriter<List<String>> {
        private final Path file;
        private @Nullable CsvWriter csv;

        Out(Path file) {
            this.file = file;
        }

        @Override
        public void open() throws IOException {
            csv = CsvWriter.builder().build(file).writeRecord(Order.COLUMNS);
        }

        @Override
        public void writeRecords(Batch<List<String>> batch) {
            for (Record<List<String>> row : batch) {
                Objects.requireNonNull(csv).writeRecord(row.getPayload());
            }
        }

        @Override
        public void close() throws IOException {
            Objects.requireNonNull(csv).close();
        }
    }
}
