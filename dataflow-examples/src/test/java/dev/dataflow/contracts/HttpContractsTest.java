package dev.dataflow.contracts;

import dev.dataflow.Guarantee;
import dev.dataflow.Reader;
import dev.dataflow.Writer;
import dev.dataflow.Writers;
import dev.dataflow.http.Http;
import dev.dataflow.http.HttpOptions;
import dev.dataflow.http.Method;
import dev.dataflow.http.Paging;
import dev.dataflow.http.Request;
import dev.dataflow.testing.Reply;
import dev.dataflow.testing.TestServer;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.function.Executable;

class HttpContractsTest {
    @Nested
    class PagedReading extends ArticleReaderContract {
        private volatile boolean gone;

        @AutoClose
        final TestServer server = TestServer.start(call -> {
            int from = Integer.parseInt(Objects.requireNonNullElse(call.query("offset"), "0"));
            return gone
                    ? Reply.status(404)
                    : Reply.json(
                            Article.JSON.stream().skip(from).limit(2).toList().toString());
        });

        @Override
        protected void resetSource() {
            gone = false;
        }

        @Override
        protected Reader<Article> newReader() {
            return Http.read(
                    server.url("/articles"),
                    Article.class,
                    HttpOptions.defaults().withPaging(Paging.offset("offset")));
        }

        @Override
        protected Optional<Executable> sourceLoss() {
            return Optional.of(() -> gone = true);
        }
    }

    @Nested
    class Posting extends ArticleWriterContract {
        private final List<Article> received = new CopyOnWriteArrayList<>();

        @AutoClose
        final TestServer server = TestServer.start(call -> {
            Article article = Article.ofJson(call.body());
            if (article.name() == null) {
                return Reply.status(422);
            }
            received.add(article);
            return Reply.status(200);
        });

        @Override
        protected void resetTarget() {
            received.clear();
        }

        @Override
        protected Writer<Article> newWriter() {
            return writer(Method.POST);
        }

        Writer<Article> writer(Method method) {
            return Http.write(
                    method, article -> Request.to(server.url("/articles")).json(article), HttpOptions.defaults());
        }

        @Override
        protected List<Article> readTarget() {
            return received;
        }

        @Override
        protected Guarantee guarantee() {
            return Guarantee.NEVER_RERUN;
        }

        @Override
        protected Optional<Article> refusedItem() {
            return NAMELESS;
        }
    }

    @Nested
    class IdempotentPutting extends Posting {
        @Override
        protected Writer<Article> newWriter() {
            return Writers.idempotent(writer(Method.PUT));
        }

        @Override
        protected Guarantee guarantee() {
            return Guarantee.AT_LEAST_ONCE;
        }
    }
}
