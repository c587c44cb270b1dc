package dev.dataflow.http;

import dev.dataflow.http.internal.CallSettings;
import java.net.http.HttpClient;
import java.time.Duration;

/** How calls are made and their answers read. Each {@code with} method returns a changed copy. */
public interface HttpOptions {
    static HttpOptions defaults() {
        return new CallSettings();
    }

    /** The time that one attempt may take, from connecting to the last byte of the body. The default is a minute. */
    HttpOptions withTimeout(Duration limit);

    /**
     * How often a call is tried again; 3 by default. Setting it also declares that a POST or PATCH which may have
     * arrived can be sent again, with the same {@code Idempotency-Key}.
     */
    HttpOptions withRetries(int times);

    /** The wait before the first retry, which doubles for each later one. The default is a second. */
    HttpOptions withRetryInterval(Duration firstWait);

    /** The most that doubling or a {@code Retry-After} header makes a retry wait. The default is five minutes. */
    HttpOptions withMaxRetryWait(Duration longest);

    /** The statuses that mean success, instead of any 2xx. */
    HttpOptions withExpectedStatus(int... statuses);

    /** Where in the body the results are, as keys joined by dots: {@code data.items}. */
    HttpOptions withResultsAt(String path);

    HttpOptions withPaging(Paging pages);

    HttpOptions withAuth(Auth credentials);

    /** Declares that the call only reads although it is no GET, as a search by POST does. */
    HttpOptions withoutEffects();

    /** Goes on, with a notice, where an answer reports errors, or the pages end short of their total or on no clear sign. */
    HttpOptions allowingIncomplete();

    /** Calls through this client, for its certificates or its proxy. */
    HttpOptions withClient(HttpClient own);
}
