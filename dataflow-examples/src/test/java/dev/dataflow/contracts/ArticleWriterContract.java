package dev.dataflow.contracts;

import dev.dataflow.test.WriterContract;
import java.util.List;
import java.util.Optional;

/** For a target that takes {@link Article#ALL}, and perhaps refuses one with no name. */
abstract class ArticleWriterContract extends WriterContract<Article> {
    static final Optional<Article> NAMELESS = Optional.of(new Article(9, null));

    @Override
    protected List<Article> items() {
        return Article.ALL;
    }
}
