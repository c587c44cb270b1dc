package dev.dataflow.examples.scenarios;

import dev.dataflow.Dataflow;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.DataflowType;
import dev.dataflow.JobContext;
import dev.dataflow.Reader;
import dev.dataflow.csv.Csv;
import dev.dataflow.file.WriteOptions;
import dev.dataflow.jdbc.Jdbc;
import dev.dataflow.xlsx.Xlsx;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.YearMonth;
import java.time.ZoneId;
import org.springframework.context.annotation.Profile;
import org.springframework.stereotype.Component;

/** Writes the invoices of the month before the job's slot, as the clocks of the slot's zone count it. */
@Profile("scenarios")
@Component
class MonthEndExport implements DataflowType<MonthEndExport.Options> {
    record Options(Path folder) {}

    record Invoice(String number, String customer, Instant issuedAt, BigDecimal amount) {}

    record Line(String number, String customer, LocalDateTime issued, BigDecimal amount) {}

    @Override
    public Dataflow build(Options options, JobContext job) {
        ZoneId zone = job.slot().getZone();
        YearMonth month = YearMonth.from(job.slot()).minusMonths(1);
        Instant start = month.atDay(1).atStartOfDay(zone).toInstant();
        Instant end = month.plusMonths(1).atDay(1).atStartOfDay(zone).toInstant();

        Reader<Invoice> invoices = Jdbc.read(job.dataSource(), "invoices", Invoice.class)
                .where("issued_at >= ? AND issued_at < ?", start, end);
        WriteOptions columns = WriteOptions.defaults().withHeaders("Number", "Customer", "Issued", "Amount");
        return DataflowBuilder.from(invoices)
                .step(it ->
                        new Line(it.number(), it.customer(), LocalDateTime.ofInstant(it.issuedAt(), zone), it.amount()))
                .writer(Csv.write(options.folder().resolve("invoices-" + month + ".csv"), columns))
                .writer(Xlsx.write(options.folder().resolve("invoices-" + month + ".xlsx"), columns))
                .maxRejections(0)
                .build();
    }
}
