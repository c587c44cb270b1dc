package dev.dataflow.examples.scenarios;

import dev.dataflow.Dataflow;
import dev.dataflow.DataflowBuilder;
import dev.dataflow.DataflowType;
import dev.dataflow.JobContext;
import dev.dataflow.Secret;
import dev.dataflow.http.Auth;
import dev.dataflow.http.Http;
import dev.dataflow.http.HttpOptions;
import dev.dataflow.http.Method;
import dev.dataflow.http.Paging;
import dev.dataflow.http.Request;
import dev.dataflow.jdbc.Jdbc;
import dev.dataflow.shipper.Shipper;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.context.annotation.Profile;
import org.springframework.stereotype.Component;

/** Copies the tickets that have changed from a help desk's API into a table, and queues them for the search index. */
@Profile("scenarios")
@Component
class TicketSync implements DataflowType<TicketSync.Options> {
    record Options(URI api, Secret token) {}

    record Ticket(long id, String subject, String status, Instant updatedAt) {}

    /** A provider, so that the other scenarios run without a shipper. */
    private final ObjectProvider<Shipper> shipper;

    TicketSync(ObjectProvider<Shipper> shipper) {
        this.shipper = shipper;
    }

    @Override
    public Dataflow build(Options options, JobContext job) {
        Instant since = job.watermark().since(Duration.ofMinutes(1)).orElse(Instant.EPOCH);
        job.watermark().set(job.slot().toInstant());

        Request changed = Request.to(options.api() + "/tickets").query("updated_since", since);
        HttpOptions http = HttpOptions.defaults()
                .withAuth(Auth.bearer(job.reveal(options.token())))
                .withResultsAt("data")
                .withPaging(Paging.cursor("after", "next"));
        return DataflowBuilder.from(Http.read(Method.GET, changed, Ticket.class, http))
                .writer(Jdbc.upsert(job.dataSource(), "tickets", "id").creatingTable())
                .writer(shipper.getObject().writer("ticket", "id"))
                .build();
    }
}
