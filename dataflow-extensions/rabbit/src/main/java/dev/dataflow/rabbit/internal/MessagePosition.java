package dev.dataflow.rabbit.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.rabbitmq.client.Delivery;
import dev.dataflow.Position;
import java.util.Arrays;
import java.util.Base64;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.util.DigestUtils;

/**
 * A RabbitMQ reader's position after one message. Its checkpoint holds a fingerprint of each message that is committed with it and not yet
 * acknowledged, so that an attempt which follows a crash knows them when the broker delivers them again.
 */
final class MessagePosition implements Position {
    private static final int FINGERPRINT_BYTES = 12;

    private final long tag;
    private final String fingerprint;
    private final String inherited;
    private volatile @Nullable MessagePosition earlier;

    /** @param inherited the fingerprints from an earlier attempt whose messages may still come */
    MessagePosition(long tag, String fingerprint, String inherited, @Nullable MessagePosition earlier) {
        this.tag = tag;
        this.fingerprint = fingerprint;
        this.inherited = inherited;
        this.earlier = earlier;
    }

    /** Empty for a message without an id, which cannot be told from another with the same body. */
    static String fingerprintOf(Delivery message) {
        String id = message.getProperties().getMessageId();
        if (id == null || id.isEmpty()) {
            return "";
        }
        byte[] digest =
                DigestUtils.md5Digest((id + " " + DigestUtils.md5DigestAsHex(message.getBody())).getBytes(UTF_8));
        return Base64.getEncoder().encodeToString(Arrays.copyOf(digest, FINGERPRINT_BYTES));
    }

    static Set<String> decode(String position) {
        return Pattern.compile(" ")
                .splitAsStream(position)
                .filter(one -> !one.isEmpty())
                .collect(Collectors.toSet());
    }

    long tag() {
        return tag;
    }

    /** Lets go of the messages before this one, which the broker will not deliver again. */
    void acknowledged() {
        earlier = null;
    }

    @Override
    public String encode() {
        StringBuilder text = new StringBuilder(inherited);
        for (MessagePosition one = this; one != null; one = one.earlier) {
            if (!one.fingerprint.isEmpty()) {
                text.append(' ').append(one.fingerprint);
            }
        }
        return text.toString();
    }
}
