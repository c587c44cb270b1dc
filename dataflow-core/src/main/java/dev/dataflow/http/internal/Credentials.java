package dev.dataflow.http.internal;

import dev.dataflow.DataflowException;
import dev.dataflow.RunContext;
import dev.dataflow.http.Auth;

/** Gives the Authorization header of each call, and perhaps another once a server has refused it. */
public interface Credentials extends Auth {
    String header(CallSettings options, RunContext context);

    /** Drops a header that a server has refused, and says whether another can be had. */
    default boolean renew(String refused) {
        return false;
    }

    static Credentials fixed(String header) {
        return (options, context) -> header;
    }

    static String bearerHeader(String token) {
        // A token from a file often ends with a line break.
        String bare = token.strip();
        if (bare.isEmpty() || !RequestSpec.fitsHeader(bare)) {
            throw new DataflowException("The bearer token is empty or is not printable ASCII. Check where it is set.");
        }
        return "Bearer " + bare;
    }
}
