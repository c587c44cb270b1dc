package dev.dataflow.http.internal.results;

import dev.dataflow.Row;
import dev.dataflow.SourceObserver;
import dev.dataflow.http.Method;
import dev.dataflow.http.internal.PagingRule;
import dev.dataflow.http.internal.RequestSpec;
import dev.dataflow.http.internal.RetryingCaller;
import dev.dataflow.value.JsonText;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Makes sure that a request's answers hold all its results: they end only on a sign that is understood. */
final class CompletenessCheck {
    static final long UNKNOWN = -1;
    private static final int NO_CONTENT = 204;

    private final RetryingCaller caller;
    private final @Nullable PagingRule paging;
    private final boolean ofItem;
    private final MovedResultCheck moves = new MovedResultCheck();
    private Tally tally;
    private Set<String> earlierKeys = Set.of();

    /**
     * Either may be {@link #UNKNOWN}.
     *
     * @param read the results of the pages that have been read
     * @param total the least that any of them stated, since results may be added meanwhile
     */
    record Tally(long read, long total) {}

    CompletenessCheck(RetryingCaller caller, boolean ofItem, long passedOver) {
        this.caller = caller;
        this.paging = caller.options().paging;
        this.ofItem = ofItem;
        this.tally = new Tally(passedOver, UNKNOWN);
    }

    Tally tally() {
        return tally;
    }

    void resume(Tally stored) {
        tally = stored;
    }

    /** Before any result of the page is handed on. */
    void opened(ResultPage page) {
        checkErrors(page, page.signs());
        page.requireResults();
    }

    void saw(Row result, long page) {
        if (paging != null && paging.counts()) {
            moves.saw(result, page);
        }
    }

    /** After the last result of the page, since errors may follow them. */
    void finished(ResultPage page, long results) {
        PageEnvelope signs = page.signs();
        checkErrors(page, signs);
        long stated = page.shape() == ResultPage.Shape.RECORDS
                ? UNKNOWN
                : signs.total(results).orElse(UNKNOWN);
        if (paging != null && paging.counts() && results > 0 && stated > results && stated < tally.total()) {
            shifted(page, "lost results");
        } else if (moves.any()) {
            shifted(page, "moved a result that changed to a later page");
        }
        tally = new Tally(
                tally.read() == UNKNOWN ? UNKNOWN : tally.read() + results,
                // An empty page may state a total of none.
                stated == UNKNOWN || (results == 0 && tally.total() != UNKNOWN && stated == 0)
                        ? tally.total()
                        : tally.total() == UNKNOWN ? stated : Math.min(stated, tally.total()));
        if (results > 0 && paging != null) {
            earlierKeys = Set.copyOf(page.envelope.keySet());
        }
    }

    private void shifted(ResultPage page, String sign) {
        SourceObserver.of(caller.context().job().watermark()).pagesShifted();
        String risk = " while its pages were read, so others may have moved to a page that was read already.";
        notice(page, "shifted", sign + risk + " Run the job again, or page by a cursor.");
    }

    private void checkErrors(ResultPage page, PageEnvelope signs) {
        // A step may be there to fetch a status, but GraphQL's errors are the call's own.
        boolean isResult = page.shape() == ResultPage.Shape.RECORDS
                && (!signs.isOnlyReport() || (ofItem && !(page.envelope.get("errors") instanceof List<?>)));
        if (!isResult && isSuccess(page)) {
            signs.error()
                    .map(error -> page.response.quote(JsonText.write(error)))
                    .ifPresent(quote -> incomplete(page, "errors", "reports an error." + quote));
        }
    }

    /** For the page after which no other is asked for. */
    void ended(ResultPage page, long number, Pager.End end) {
        PageEnvelope signs = page.signs();
        boolean unreached = tally.read() != UNKNOWN && tally.read() < tally.total();
        String shortfall = "ends after %d of the %d results that it stated.".formatted(tally.read(), tally.total());
        if (paging == null) {
            unpaged(page, signs, unreached);
        } else if (end == Pager.End.FLAG) {
            if (unreached) {
                notice(page, "total", shortfall);
            }
        } else if (signs.more().isPresent()) {
            String flag = signs.more().get();
            incomplete(
                    page,
                    "more",
                    "says in " + flag + " that there are more pages, and leads to none. Check the paging.");
        } else if (unreached) {
            incomplete(page, "total", shortfall + " Check the paging, or ask for fewer at a time.");
        } else {
            unconfirmed(page, signs, number, end, paging);
        }
    }

    private void unpaged(ResultPage page, PageEnvelope signs, boolean unreached) {
        // A result's own fields say nothing about pages.
        Optional<String> next = page.shape() == ResultPage.Shape.RECORDS
                ? Optional.ofNullable(LinkHeader.next(page.response)).map(link -> "its Link header")
                : signs.more().or(signs::next);
        next.map(place -> "points to a further page in " + place)
                .or(() -> unreached
                        ? Optional.of("gave %d of %d results".formatted(tally.read(), tally.total()))
                        : Optional.empty())
                .ifPresent(sign -> notice(
                        page,
                        "unpaged",
                        sign + ", and only its first page was read. Set the paging to read them all."));
        if (!ofItem || caller.options().resultsAt != null) {
            noteBlank(page);
        }
    }

    /** Judges an end that no flag confirms. */
    private void unconfirmed(ResultPage page, PageEnvelope signs, long number, Pager.End end, PagingRule pages) {
        ResultPage.Shape shape = page.shape();
        boolean listless = shape == ResultPage.Shape.EMPTY_BODY
                || shape == ResultPage.Shape.EMPTY_OBJECT
                || shape == ResultPage.Shape.NULL;
        boolean reached = tally.total() != UNKNOWN && tally.read() == tally.total();
        if (!isSuccess(page)
                || (reached && (pages.counts() || !listless))
                || (shape == ResultPage.Shape.NULL && end == Pager.End.STATED)) {
            return;
        }
        if (listless && number == 1) {
            noteBlank(page);
        } else if (listless) {
            // Nothing promised that a counted page exists. Go and others write an empty list as null.
            boolean plausible = reached
                    || (pages.counts()
                            && (page.response.status() == NO_CONTENT
                                    || (shape == ResultPage.Shape.NULL && !saysSomethingNew(page))));
            if (plausible) {
                notice(
                        page,
                        "end",
                        "gave no list of results on page %d, which was taken for the end.".formatted(number));
            } else {
                String quote = page.response.quote();
                incomplete(page, "end", "has no list of results, and no sign that the pages end." + quote);
            }
        } else if (end == Pager.End.UNSTATED && signs.next().isPresent()) {
            String place = signs.next().get();
            notice(page, "next", "points to a further page in " + place + ", which was not read. Check the paging.");
        } else if (end == Pager.End.UNSTATED
                && number == 1
                && tally.read() != 0
                && !pages.path().isEmpty()) {
            notice(
                    page,
                    "only",
                    "has no '%s' on its first page, which was taken for the only one. If there are more, check the paging."
                            .formatted(pages.path()));
        }
    }

    /** A field that the pages with results lacked may be an excuse. */
    private boolean saysSomethingNew(ResultPage page) {
        return page.envelope.entrySet().stream()
                .anyMatch(field -> field.getValue() != null && !earlierKeys.contains(field.getKey()));
    }

    private void noteBlank(ResultPage page) {
        boolean blank = page.shape() == ResultPage.Shape.EMPTY_BODY
                || page.shape() == ResultPage.Shape.EMPTY_OBJECT
                || (page.shape() == ResultPage.Shape.NULL && page.envelope.get("message") != null);
        if (blank && page.response.status() != NO_CONTENT && isSuccess(page) && caller.method() != Method.HEAD) {
            notice(
                    page,
                    "blank",
                    "answered %d with no list of results, and was taken to have none.%s"
                            .formatted(page.response.status(), page.response.quote()));
        }
    }

    /** Another status gets here only because the user expects it, along with whatever its body says. */
    private static boolean isSuccess(ResultPage page) {
        return page.response.status() / 100 == 2;
    }

    private void incomplete(ResultPage page, String topic, String what) {
        if (!caller.options().incompleteAllowed) {
            throw page.fault(what + " To go on with what came, use allow_incomplete or allowingIncomplete.");
        }
        notice(page, topic, "may have given too few results: its answer " + what);
    }

    private void notice(ResultPage page, String topic, String what) {
        RequestSpec request = page.response.request();
        caller.context().notice("http " + topic + " " + request, request + " " + what);
    }
}
