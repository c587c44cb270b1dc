package dev.dataflow.shipper.autoconfigure;

import dev.dataflow.DataflowException;
import dev.dataflow.elasticsearch.Elasticsearch;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.util.unit.DataSize;

/**
 * The properties {@code dataflow.shipper.elasticsearch.*}: the server of the shipper's default subscriber.
 *
 * @param url the search server; without it, changes stay queued
 * @param index the name of a model's index, in which {model} stands for the model's
 * @param username the user for basic authentication
 * @param password that user's password
 * @param apiKey an API key in its encoded form, in place of a user
 * @param sslBundle the name of a bundle under spring.ssl.bundle
 * @param timeout how long one request may take; by default 90s
 * @param maxRequestSize how large one request may be; by default 5MB
 */
record ElasticsearchProperties(
        @DefaultValue("") String url,
        @DefaultValue("{model}") String index,
        @DefaultValue("") String username,
        @DefaultValue("") String password,
        @DefaultValue("") String apiKey,
        @DefaultValue("") String sslBundle,
        @Nullable @DurationUnit(ChronoUnit.SECONDS) Duration timeout,
        @Nullable DataSize maxRequestSize) {

    ElasticsearchProperties {
        if (!apiKey.isBlank() && !username.isBlank()) {
            throw new DataflowException(
                    "dataflow.shipper.elasticsearch has both a username and an api-key. Remove one.");
        }
    }

    Optional<Elasticsearch> server(ObjectProvider<SslBundles> bundles) {
        if (url.isBlank()) {
            return Optional.empty();
        }
        Elasticsearch server = Elasticsearch.at(url);
        if (!username.isBlank()) {
            server = server.withBasicAuth(username, password);
        }
        if (!apiKey.isBlank()) {
            server = server.withApiKey(apiKey);
        }
        if (!sslBundle.isBlank()) {
            server = server.withTls(bundles.getObject().getBundle(sslBundle).createSslContext());
        }
        if (timeout != null) {
            server = server.withTimeout(timeout);
        }
        if (maxRequestSize != null) {
            server = server.withMaxRequestBytes(Math.toIntExact(maxRequestSize.toBytes()));
        }
        return Optional.of(server);
    }

    /** Without the credentials. */
    @Override
    public String toString() {
        return "ElasticsearchProperties[index=" + index + "]";
    }
}
