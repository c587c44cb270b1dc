package dev.dataflow.runtime.internal.worker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.Rejection;
import dev.dataflow.Secret;
import dev.dataflow.runtime.internal.attempt.AttemptSecrets;
import dev.dataflow.value.Values;
import org.junit.jupiter.api.Test;

class SecretsTest {
    private static final String TOKEN = "tok_" + "0123456789".repeat(20);

    @Test
    void aSecretIsHiddenEvenWhereAMessageCutItShort() {
        AttemptSecrets secrets = new AttemptSecrets(name -> TOKEN);
        secrets.reveal(new Secret("api"));

        Rejection hidden = secrets.hide(
                new Rejection(1, 2, "writer", "tok_x: " + Values.quote(TOKEN) + " is long", '"' + TOKEN + '"', ""));

        assertThat(hidden.reason())
                .startsWith("tok_x: '***…")
                .endsWith(" is long")
                .doesNotContain("0123");
        assertThat(hidden.item()).isEqualTo('"' + Rejection.HIDDEN_SECRET + '"');
    }
}
