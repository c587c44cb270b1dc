package dev.dataflow.cli.internal.render;

import org.jspecify.annotations.Nullable;

/** Text that has a colour on a terminal. The colour only ever repeats what the words say. */
public record StyledText(String text, Style style) {

    public enum Style {
        PLAIN(0),
        BOLD(1),
        RED(31),
        GREEN(32),
        YELLOW(33),
        CYAN(36);

        private final int code;

        Style(int code) {
            this.code = code;
        }
    }

    public StyledText {
        text = DisplayText.harmless(text);
    }

    public static StyledText of(@Nullable Object value) {
        return value instanceof StyledText styled
                ? styled
                : new StyledText(value == null ? "" : value.toString(), Style.PLAIN);
    }

    public static StyledText bold(String text) {
        return new StyledText(text, Style.BOLD);
    }

    public String render(boolean colour) {
        return colour && style != Style.PLAIN && !text.isEmpty()
                ? "\u001b[" + style.code + "m" + text + "\u001b[0m"
                : text;
    }
}
