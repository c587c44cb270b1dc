package dev.dataflow.elasticsearch.internal;

import dev.dataflow.DataflowException;
import dev.dataflow.TransientException;
import dev.dataflow.http.internal.BasicAuth;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.TrustManager;
import org.jspecify.annotations.Nullable;

/** Posts requests to the bulk API of one Elasticsearch or OpenSearch server. */
public final class BulkEndpoint {
    private static final String BULK = "/_bulk?filter_path=errors,error,items.*.status,items.*.error";
    private static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(90);
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);

    private final String url;
    private final @Nullable String authorization;
    private final @Nullable SSLContext tls;
    private final Duration timeout;
    private @Nullable HttpClient client;

    private BulkEndpoint(String url, @Nullable String authorization, @Nullable SSLContext tls, Duration timeout) {
        this.url = url;
        this.authorization = authorization;
        this.tls = tls;
        this.timeout = timeout;
    }

    public static BulkEndpoint at(String url) {
        URI uri;
        try {
            uri = new URI(url.strip()).parseServerAuthority();
        } catch (URISyntaxException e) {
            throw badUrl(e.getReason());
        }
        if (uri.getHost() == null || !String.valueOf(uri.getScheme()).matches("(?i)https?")) {
            throw badUrl("It does not begin with http:// or https:// and a host");
        }
        String plain = uri.getScheme() + "://" + uri.getHost() + (uri.getPort() < 0 ? "" : ":" + uri.getPort())
                + uri.getRawPath().replaceFirst("/+$", "");
        return new BulkEndpoint(
                plain, uri.getUserInfo() == null ? null : BasicAuth.header(uri.getUserInfo()), null, DEFAULT_TIMEOUT);
    }

    /** Leaves the URL out, because it may hold a password. */
    private static DataflowException badUrl(String cause) {
        return new DataflowException(
                "The search server's URL cannot be used: %s. Give one such as http://localhost:9200.".formatted(cause));
    }

    public BulkEndpoint withAuthorization(String header) {
        return new BulkEndpoint(url, header, tls, timeout);
    }

    public BulkEndpoint withTls(SSLContext context) {
        return new BulkEndpoint(url, authorization, context, timeout);
    }

    public BulkEndpoint withTimeout(Duration longest) {
        return new BulkEndpoint(url, authorization, tls, longest);
    }

    BulkReply post(byte[] body) throws InterruptedException {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url + BULK))
                .header("Content-Type", "application/x-ndjson")
                .POST(HttpRequest.BodyPublishers.ofByteArray(body));
        if (authorization != null) {
            request.header("Authorization", authorization);
        }
        // The client's own timeout ends with the reply's headers, and would let a stalled body wait for ever.
        Future<HttpResponse<String>> reply = client().sendAsync(request.build(), HttpResponse.BodyHandlers.ofString());
        try {
            return new BulkReply(this, reply.get(timeout.toMillis(), TimeUnit.MILLISECONDS));
        } catch (TimeoutException e) {
            throw new TransientException("%s gave no answer within %d ms.".formatted(this, timeout.toMillis()), e);
        } catch (ExecutionException e) {
            throw failure(Objects.requireNonNullElse(e.getCause(), e));
        } finally {
            reply.cancel(true);
        }
    }

    private RuntimeException failure(Throwable cause) {
        if (cause instanceof SSLHandshakeException) {
            return new DataflowException(
                    "%s could not be reached over TLS: %s. Trust its certificate, or correct the URL."
                            .formatted(this, cause.getMessage()),
                    cause);
        }
        String why = Objects.requireNonNullElse(cause.getMessage(), "no connection");
        return new TransientException(
                "%s could not be reached: %s. Check that it is running, and its URL.".formatted(this, why), cause);
    }

    private synchronized HttpClient client() {
        if (client == null) {
            HttpClient.Builder builder =
                    HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(CONNECT_TIMEOUT);
            if (url.startsWith("http:")) {
                builder.sslContext(trustingNobody()).sslParameters(new SSLParameters());
            } else if (tls != null) {
                builder.sslContext(tls);
            }
            client = builder.build();
        }
        return client;
    }

    /** The default context takes a tenth of a second to read its certificates. Redirects are not followed, so plain HTTP needs none. */
    private static SSLContext trustingNobody() {
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(new KeyManager[0], new TrustManager[0], null);
            return context;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public String toString() {
        return "The search server at " + url;
    }
}
