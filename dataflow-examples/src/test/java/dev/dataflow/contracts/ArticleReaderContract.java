package dev.dataflow.contracts;

import dev.dataflow.test.ReaderContract;
import java.util.List;

/** For a source that holds {@link Article#ALL} and one bad item. */
abstract class ArticleReaderContract extends ReaderContract<Article> {
    @Override
    protected List<Article> expectedItems() {
        return Article.ALL;
    }

    @Override
    protected int expectedRejections() {
        return 1;
    }
}
