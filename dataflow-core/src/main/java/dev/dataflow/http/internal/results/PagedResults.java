package dev.dataflow.http.internal.results;

import dev.dataflow.DataflowException;
import dev.dataflow.Header;
import dev.dataflow.RejectedItemException;
import dev.dataflow.Row;
import dev.dataflow.SourceObserver;
import dev.dataflow.http.internal.PagingRule;
import dev.dataflow.http.internal.RequestSpec;
import dev.dataflow.http.internal.RetryAfter;
import dev.dataflow.http.internal.RetryingCaller;
import dev.dataflow.http.internal.ServerResponse;
import dev.dataflow.value.Values;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/**
 * Iterates over all the results of an HTTP request, fetching page after page. A fault of a call or a body is thrown as
 * {@link RejectedItemException}, which a source turns into a failure.
 */
final class PagedResults implements AutoCloseable {
    private static final Header SINGLE_VALUE = Header.of("result");
    private static final Row NOTHING = Header.of().row();

    private final RetryingCaller caller;
    private final RequestSpec first;
    private final @Nullable PagingRule paging;
    private final @Nullable Pager pager;
    private final ObjectRows rows;
    private final boolean ofItem;
    private final CompletenessCheck completeness;
    private final SourceObserver watermark;
    private final PagingLoopCheck loops = new PagingLoopCheck();
    private @Nullable Object token;
    private @Nullable ServerResponse response;
    private @Nullable ResultPage page;
    private @Nullable Row inPlaceOfJson;
    private long number = 1;
    private long onPage;
    private Anchor anchor = Anchor.START;
    private long sinceAnchor;
    private boolean ended;

    /** The latest page that can be asked for again from what may be stored: its number, its bookmark, and what came before it. */
    record Anchor(long page, String bookmark, CompletenessCheck.Tally tally) {
        static final Anchor START =
                new Anchor(1, "", new CompletenessCheck.Tally(CompletenessCheck.UNKNOWN, CompletenessCheck.UNKNOWN));
    }

    /** @param ofItem whether the call is made for an item, which goes on even if the answer is empty or plain text */
    PagedResults(RetryingCaller caller, RequestSpec first, ObjectRows rows, boolean ofItem) {
        this.caller = caller;
        this.first = first;
        this.rows = rows;
        this.ofItem = ofItem;
        this.paging = caller.options().paging;
        this.pager = paging == null ? null : new Pager(paging, first);
        this.completeness = new CompletenessCheck(caller, ofItem, pager == null ? 0 : pager.passedOver());
        this.watermark = ofItem
                ? SourceObserver.NONE
                : SourceObserver.of(caller.context().job().watermark());
        this.token = pager == null ? null : pager.firstToken();
    }

    void startAt(Anchor stored) {
        anchor = stored;
        number = stored.page();
        if (!stored.bookmark().isEmpty()) {
            token = PageTokenCodec.token(stored.bookmark(), first);
            completeness.resume(stored.tally());
        }
    }

    /** Fetches the current page, if that has not been done. */
    ServerResponse fetch() {
        if (response == null) {
            response = caller.call(pager == null ? first : pager.request(token));
            if (watermark.needsClock()) {
                RetryAfter.sentAt(response.headers()).ifPresent(now -> watermark.clockShows(now, List.of()));
            }
        }
        return response;
    }

    @Nullable
    Row next() {
        while (!ended) {
            ServerResponse answer = fetch();
            try {
                ResultPage current = page == null ? open(answer) : page;
                if (inPlaceOfJson != null) {
                    close();
                    return inPlaceOfJson;
                }
                if (current.advance()) {
                    if (paging != null && number > paging.maxPages()) {
                        throw tooManyPages(paging);
                    }
                    Object value = current.current();
                    Row row = value instanceof Map<?, ?> object ? rows.row(object) : SINGLE_VALUE.row(value);
                    loops.saw(row);
                    completeness.saw(row, number);
                    onPage++;
                    sinceAnchor++;
                    return row;
                }
                turn(current);
            } catch (IOException | JacksonException e) {
                throw ResultPage.unreadable(answer, e);
            }
        }
        return null;
    }

    private ResultPage open(ServerResponse answer) throws IOException {
        ResultPage opened = new ResultPage(answer, caller.options());
        page = opened;
        boolean plain = ofItem && paging == null && caller.options().resultsAt == null;
        String text = plain && !answer.type().contains("json") ? answer.text() : null;
        if (text != null
                && !text.isBlank()
                && "{[\uFEFF".indexOf(text.stripLeading().charAt(0)) < 0) {
            if (answer.isUnaskedHtml(text)) {
                throw opened.fault(
                        "is a web page. Check the URL and the credentials, or ask for HTML in an Accept header."
                                + answer.quote());
            }
            inPlaceOfJson = SINGLE_VALUE.row(text);
            return opened;
        }
        opened.start();
        completeness.opened(opened);
        if (ofItem && paging == null && opened.shape() == ResultPage.Shape.EMPTY_BODY) {
            completeness.ended(opened, number, Pager.End.UNSTATED);
            inPlaceOfJson = NOTHING;
        }
        if (paging != null && loops.repeatsBody(answer)) {
            throw loop("is the same as the page before");
        }
        return opened;
    }

    private void turn(ResultPage finished) {
        completeness.finished(finished, onPage);
        if (pager == null || paging == null) {
            completeness.ended(finished, number, Pager.End.UNSTATED);
            close();
            return;
        }
        if (loops.endPage(onPage) && paging.counts()) {
            throw loop("has the same results as the page before");
        }
        Object next = pager.next(finished, token, onPage);
        // A feed that has nothing new answers with no results and the cursor that it was given.
        if (next == null || (onPage == 0 && next.equals(token) && !paging.counts() && !pager.promisesMore(finished))) {
            completeness.ended(finished, number, pager.end(finished));
            close();
            return;
        }
        if (next.equals(token) || loops.repeatsToken(next)) {
            throw loop("points to a page that was read already");
        }
        // Counting finds its end only by asking for one page more, which must then be empty.
        if (number - (paging.counts() ? 1 : 0) >= paging.maxPages()) {
            throw tooManyPages(paging);
        }
        String bookmark = ofItem ? null : PageTokenCodec.of(next, first, finished.response.authorization());
        release();
        watermark.pageTurns();
        token = next;
        number++;
        onPage = 0;
        if (bookmark != null) {
            anchor = new Anchor(number, bookmark, completeness.tally());
            sinceAnchor = 0;
        }
    }

    private DataflowException tooManyPages(PagingRule limited) {
        return new DataflowException("%s has more pages than the limit of %d. Raise the limit, or ask for larger pages."
                .formatted(first, limited.maxPages()));
    }

    private DataflowException loop(String what) {
        return new DataflowException(("Page %d from %s %s, so the paging would never end. Check the name of its"
                        + " parameter, or state the flag that marks the last page.")
                .formatted(number, first, what));
    }

    /** Rejects the last result if it has a key twice, so that one of its values would be lost. */
    void checkKeys() {
        String key = page == null ? null : page.repeatedKey();
        if (key != null) {
            throw new RejectedItemException(
                    "A result from %s has the key %s twice.".formatted(first, Values.quote(key)));
        }
    }

    int size() {
        return page == null ? 0 : page.size();
    }

    long pageNumber() {
        return number;
    }

    Anchor anchor() {
        return anchor;
    }

    long sinceAnchor() {
        return sinceAnchor;
    }

    private void release() {
        if (page != null) {
            page.close();
        }
        if (response != null) {
            response.close();
        }
        page = null;
        response = null;
    }

    @Override
    public void close() {
        ended = true;
        release();
    }
}
