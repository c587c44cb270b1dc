package dev.dataflow.staging.internal;

import dev.dataflow.UsageException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A user's SQL, cut before its last statement, because the driver prepares only the first and drops the rest unseen.
 *
 * @param leading the statements before the last; may be empty
 */
public record SqlScript(String leading, String last, List<@Nullable Object> parameters, List<SqlWords> statements) {
    private static final Pattern TOKEN = Pattern.compile("(?s)'[^']*+'|`(?:[^`]++|``)*+`|\\[[^]]*+]"
            + "|(?<comment>--[^\\n]*+|/\\*.*?\\*/)|\"(?<name>(?:[^\"]++|\"\")*+)\"|[\\w$\\P{ASCII}]++|\\S");

    public static SqlScript of(String sql, List<@Nullable Object> parameters) {
        StringBuilder text = new StringBuilder();
        List<List<String>> statements = new ArrayList<>();
        int lastStart = -1;
        boolean ended = true;
        Matcher token = TOKEN.matcher(sql);
        while (token.find()) {
            token.appendReplacement(text, "");
            // SQLite takes a mistyped "name" for a string, and would put it into every row. A mistyped `name` fails.
            String name = token.group("name");
            String word = name == null ? token.group() : quote(name.replace("\"\"", "\""));
            if (word.equals(";")) {
                ended = true;
            } else if (token.group("comment") == null) {
                if (ended) {
                    ended = false;
                    lastStart = text.length();
                    statements.add(new ArrayList<>());
                }
                statements.get(statements.size() - 1).add(word);
            }
            text.append(word);
        }
        if (lastStart < 0) {
            throw new UsageException("The SQL for staging is empty. Give a statement, such as SELECT * FROM input.");
        }
        return new SqlScript(
                text.substring(0, lastStart),
                text.substring(lastStart),
                parameters,
                statements.stream().map(SqlWords::new).toList());
    }

    static String quote(String name) {
        return "`" + name.replace("`", "``") + "`";
    }

    String whole() {
        return leading + last;
    }

    boolean names(String table) {
        return statements.stream().anyMatch(statement -> statement.names(table));
    }

    boolean mayRewrite(String table, String column) {
        return statements.stream().anyMatch(statement -> statement.mayRewrite(table, column));
    }
}
