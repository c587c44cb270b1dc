package dev.dataflow.elasticsearch;

import dev.dataflow.Writer;
import dev.dataflow.elasticsearch.internal.BulkEndpoint;
import dev.dataflow.elasticsearch.internal.BulkSender;
import dev.dataflow.elasticsearch.internal.IndexWriter;
import dev.dataflow.http.internal.BasicAuth;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import javax.net.ssl.SSLContext;

/**
 * An Elasticsearch or OpenSearch server. It is immutable, may be shared by threads, and connects on first use. Each
 * {@code with} method returns a changed copy.
 */
public final class Elasticsearch {
    private static final int DEFAULT_REQUEST_BYTES = 5 << 20;

    private final BulkEndpoint endpoint;
    private final int maxRequestBytes;

    private Elasticsearch(BulkEndpoint endpoint, int maxRequestBytes) {
        this.endpoint = endpoint;
        this.maxRequestBytes = maxRequestBytes;
    }

    /** The server at this URL. A user and password in the URL are sent as basic authentication. */
    public static Elasticsearch at(String url) {
        return new Elasticsearch(BulkEndpoint.at(url), DEFAULT_REQUEST_BYTES);
    }

    public Elasticsearch withBasicAuth(String user, String password) {
        return new Elasticsearch(endpoint.withAuthorization(BasicAuth.header(user, password)), maxRequestBytes);
    }

    /** Authenticates with an API key, in the form that the server calls {@code encoded}. */
    public Elasticsearch withApiKey(String key) {
        if (!key.strip().matches("[\\w+/=-]+")) {
            throw new IllegalArgumentException("The API key is not in Base64. Give the key's 'encoded' value.");
        }
        return new Elasticsearch(endpoint.withAuthorization("ApiKey " + key.strip()), maxRequestBytes);
    }

    /** Trusts, and presents, the certificates of this context in place of the JVM's. */
    public Elasticsearch withTls(SSLContext tls) {
        return new Elasticsearch(endpoint.withTls(tls), maxRequestBytes);
    }

    /** How long one request may take; by default 90 seconds, which outlasts the server's own wait for a shard. */
    public Elasticsearch withTimeout(Duration timeout) {
        if (timeout.toMillis() < 1) {
            throw new IllegalArgumentException("No request can end within %s. Give more time.".formatted(timeout));
        }
        return new Elasticsearch(endpoint.withTimeout(timeout), maxRequestBytes);
    }

    /** How large a request may be; by default 5 MB. A larger document goes in a request of its own. */
    public Elasticsearch withMaxRequestBytes(int bytes) {
        if (bytes < 1) {
            throw new IllegalArgumentException("A request of %d bytes holds nothing. Give more.".formatted(bytes));
        }
        return new Elasticsearch(endpoint, bytes);
    }

    /** A writer that sets the fields of each row, map, record or bean in its document, and creates a missing one. */
    public Writer<Object> write(String index, String idField) {
        return write(item -> index, idField);
    }

    /** As {@link #write(String, String)}, with an index that is computed from each item. */
    public <T> Writer<T> write(Function<? super T, String> index, String idField) {
        return new IndexWriter<>(endpoint, maxRequestBytes, index, idField);
    }

    /**
     * Applies the operations, those on one document in their order, and returns the ones that were refused. What the
     * server is too busy for is sent again a few times first, after the wait that it asks for.
     *
     * @throws dev.dataflow.TransientException if the server could not be reached or gave no answer; some operations
     *     may be applied
     * @throws dev.dataflow.DataflowException if it refused a whole request
     */
    public List<Refusal> send(List<Operation> operations) throws InterruptedException {
        return new BulkSender(endpoint, maxRequestBytes, BulkSender.Patience.BRIEF).send(operations);
    }

    @Override
    public String toString() {
        return endpoint.toString();
    }
}
