package dev.dataflow.pipeline.internal.handlers;

import dev.dataflow.handler.Item;
import dev.dataflow.handler.Setting;
import dev.dataflow.handler.Template;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** SQL whose placeholders are bound as parameters. */
record SqlTemplate(Template template) {
    private static final Pattern QUOTED_OR_COMMENT =
            Pattern.compile("'[^']*'|\"[^\"]*\"|`[^`]*`|--[^\\n]*|/\\*.*?\\*/", Pattern.DOTALL);

    static SqlTemplate of(Setting setting, Template template) {
        String marked = String.join("\0", template.literals());
        if (QUOTED_OR_COMMENT
                .matcher(marked)
                .results()
                .anyMatch(span -> span.group().contains("\0"))) {
            setting.problem(
                    "A placeholder in SQL is bound as a parameter, so it cannot stand in quotes or in a comment."
                            + " Remove the quotes around it.");
        }
        return new SqlTemplate(template);
    }

    String sql() {
        return String.join("?", template.literals());
    }

    @Nullable
    Object[] parameters(Item item) {
        return template.values(item).toArray();
    }
}
