package dev.dataflow.contracts;

import dev.dataflow.Guarantee;
import dev.dataflow.Writer;
import dev.dataflow.elasticsearch.Elasticsearch;
import dev.dataflow.elasticsearch.Operation;
import dev.dataflow.testing.SearchServer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AutoClose;

class ElasticsearchContractTest extends ArticleWriterContract {
    @AutoClose
    private final SearchServer search = new SearchServer();

    private final Elasticsearch server = Elasticsearch.at(search.url());
    private final String index = search.newIndex();

    /** Deleting documents is much quicker than making an index. */
    @Override
    protected void resetTarget() throws InterruptedException {
        server.send(Article.ALL.stream()
                .map(article -> new Operation(Operation.Kind.DELETE, index, "" + article.id(), Map.of()))
                .toList());
    }

    @Override
    protected Writer<Article> newWriter() {
        return server.write(article -> article.name() == null ? "Not an index" : index, "id");
    }

    @Override
    protected List<Article> readTarget() {
        return search.documents(index).values().stream()
                .map(fields -> new Article((int) fields.get("id"), (String) fields.get("name")))
                .toList();
    }

    @Override
    protected Guarantee guarantee() {
        return Guarantee.AT_LEAST_ONCE;
    }

    @Override
    protected Optional<Article> refusedItem() {
        return NAMELESS;
    }
}
