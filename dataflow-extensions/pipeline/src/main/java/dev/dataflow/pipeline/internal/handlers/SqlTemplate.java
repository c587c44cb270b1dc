package dev.dataflow.pipeline.internal.handlers;

import dev.dataflow.handler.Item;
import dev.dataflow.handler.Template;
import dev.dataflow.pipeline.internal.YamlSetting;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** SQL whose placeholders are bound as parameters. */
record SqlTemplate(String sql, Template template) {
    private static final Pattern QUOTED_OR_COMMENT =
            Pattern.compile("'[^']*'|\"[^\"]*\"|`[^`]*`|--[^\\n]*|/\\*.*?\\*/", Pattern.DOTALL);

    static SqlTemplate of(YamlSetting setting, Function<YamlSetting, Template> reading) {
        Template template = reading.apply(setting);
        String marked = String.join("\0", template.literals());
        if (QUOTED_OR_COMMENT
                .matcher(marked)
                .results()
                .anyMatch(span -> span.group().contains("\0"))) {
            setting.problem(
                    "A placeholder in SQL is bound as a parameter, so it cannot stand in quotes or in a comment."
                            + " Remove the quotes around it.");
        }
        return new SqlTemplate(String.join("?", template.literals()), template);
    }

    @Nullable
    Object[] parameters(Item item) {
        return template.values(item).toArray();
    }
}
