package dev.dataflow.cli;

import org.jspecify.annotations.Nullable;

/** Text that has a colour on a terminal. The colour only ever repeats what the words say. */
record Styled(String text, Style style) {

    enum Style {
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

    Styled {
        text = Texts.harmless(text);
    }

    static Styled of(@Nullable Object value) {
        return value instanceof Styled styled ? styled : new Styled(value == null ? "" : value.toString(), Style.PLAIN);
    }

    static Styled bold(String text) {
        return new Styled(text, Style.BOLD);
    }

    String render(boolean colour) {
        return colour && style != Style.PLAIN && !text.isEmpty()
                ? "\u001b[" + style.code + "m" + text + "\u001b[0m"
                : text;
    }
}
