package dev.dataflow.http;

import dev.dataflow.DataflowException;
import dev.dataflow.RunContext;
import dev.dataflow.http.internal.BasicAuth;
import dev.dataflow.http.internal.ClientCredentials;
import java.util.Map;

/** The credentials for an API. They go only to the origin that the request names, and appear in no message. */
public abstract class Auth {
    public Auth() {}

    public static Auth bearer(String token) {
        return new Fixed(bearerHeader(token));
    }

    public static Auth basic(String user, String password) {
        return new Fixed(BasicAuth.header(user, password));
    }

    /** OAuth 2 client credentials. The token is shared by all that use this object, and renewed when it runs out. */
    public static Auth clientCredentials(String tokenUrl, String clientId, String clientSecret) {
        return clientCredentials(tokenUrl, clientId, clientSecret, Map.of());
    }

    /** As {@link #clientCredentials(String, String, String)}, with further form fields such as {@code scope}. */
    public static Auth clientCredentials(
            String tokenUrl, String clientId, String clientSecret, Map<String, String> fields) {
        return new ClientCredentials(tokenUrl, clientId, clientSecret, fields);
    }

    /** The value of the Authorization header. */
    public abstract String header(HttpOptions options, RunContext context);

    /** Drops a header that a server has refused, and says whether another can be had. */
    public abstract boolean renew(String refused);

    public static String bearerHeader(String token) {
        // A token from a file often ends with a line break.
        String bare = token.strip();
        if (bare.isEmpty() || !Request.fitsHeader(bare)) {
            throw new DataflowException("The bearer token is empty or is not printable ASCII. Check where it is set.");
        }
        return "Bearer " + bare;
    }

    private static final class Fixed extends Auth {
        private final String header;

        Fixed(String header) {
            this.header = header;
        }

        @Override
        public String header(HttpOptions options, RunContext context) {
            return header;
        }

        @Override
        public boolean renew(String refused) {
            return false;
        }
    }
}
