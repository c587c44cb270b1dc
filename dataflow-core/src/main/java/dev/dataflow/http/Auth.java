package dev.dataflow.http;

import dev.dataflow.http.internal.BasicAuth;
import dev.dataflow.http.internal.ClientCredentials;
import dev.dataflow.http.internal.Credentials;
import java.util.Map;

/** The credentials for an API. They go only to the origin that the request names, and appear in no message. */
public interface Auth {
    static Auth bearer(String token) {
        return Credentials.fixed(Credentials.bearerHeader(token));
    }

    static Auth basic(String user, String password) {
        return Credentials.fixed(BasicAuth.header(user, password));
    }

    /** OAuth 2 client credentials. The token is shared by all that use this object, and renewed when it runs out. */
    static Auth clientCredentials(String tokenUrl, String clientId, String clientSecret) {
        return clientCredentials(tokenUrl, clientId, clientSecret, Map.of());
    }

    /** As {@link #clientCredentials(String, String, String)}, with further form fields such as {@code scope}. */
    static Auth clientCredentials(String tokenUrl, String clientId, String clientSecret, Map<String, String> fields) {
        return new ClientCredentials(tokenUrl, clientId, clientSecret, fields);
    }
}
