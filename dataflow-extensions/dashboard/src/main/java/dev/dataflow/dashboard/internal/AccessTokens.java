package dev.dataflow.dashboard.internal;

import jakarta.servlet.http.Cookie;
import jakarta.servlet.http.HttpServletRequest;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.Clock;
import java.time.Duration;
import java.util.Arrays;
import java.util.Base64;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/**
 * Recognises a dashboard's access token, or the cookie that a browser was given for one. The cookie is an expiry signed
 * with the token: it holds no token, needs no session, is good on every instance, and dies when the token changes.
 */
public final class AccessTokens {

    public static final Duration COOKIE_LIFE = Duration.ofHours(12);

    private static final String COOKIE = "dataflow-dashboard";
    private static final String ALGORITHM = "HmacSHA256";
    private static final Pattern BEARER = Pattern.compile("(?i)Bearer +(.+)");
    private static final Pattern PASS = Pattern.compile("(\\d{1,12})\\..+");

    private final Map<AccessRight, String> tokens = new HashMap<>();
    private final Clock clock;

    public AccessTokens(DashboardAccess access, Clock clock) {
        this.clock = clock;
        tokens.put(AccessRight.READ, access.readToken());
        tokens.put(AccessRight.ACT, access.token());
        tokens.values().removeIf(String::isEmpty);
    }

    AccessRight rightOfHeader(HttpServletRequest request) {
        Matcher bearer = BEARER.matcher(Objects.requireNonNullElse(request.getHeader("Authorization"), ""));
        return bearer.matches() ? rightOf(bearer.group(1).strip(), token -> token) : AccessRight.NONE;
    }

    AccessRight rightOfCookie(HttpServletRequest request) {
        return Arrays.stream(Objects.requireNonNullElse(request.getCookies(), new Cookie[0]))
                .filter(cookie -> cookie.getName().equals(COOKIE))
                .map(cookie -> rightOfPass(cookie.getValue()))
                .max(Comparator.naturalOrder())
                .orElse(AccessRight.NONE);
    }

    public AccessRight rightOfPass(String pass) {
        Matcher parts = PASS.matcher(pass);
        long expiry = parts.matches() ? Long.parseLong(parts.group(1)) : 0;
        return expiry > clock.instant().getEpochSecond()
                ? rightOf(pass, token -> pass(token, expiry))
                : AccessRight.NONE;
    }

    public String passFor(AccessRight right) {
        return pass(
                Objects.requireNonNull(tokens.get(right)),
                clock.instant().plus(COOKIE_LIFE).getEpochSecond());
    }

    /** It has no path, so that the browser keeps it for the folder that it sees, whatever proxy lies between. */
    static String cookie(String pass, Duration life, boolean secure) {
        return "%s=%s; Max-Age=%d; HttpOnly; SameSite=Lax%s"
                .formatted(COOKIE, pass, life.toSeconds(), secure ? "; Secure" : "");
    }

    private AccessRight rightOf(String given, Function<String, String> expectedOfToken) {
        AccessRight found = AccessRight.NONE;
        for (Map.Entry<AccessRight, String> entry : tokens.entrySet()) {
            // The time that isEqual takes depends only on the length of its first argument.
            if (MessageDigest.isEqual(bytes(given), bytes(expectedOfToken.apply(entry.getValue())))) {
                found = entry.getKey();
            }
        }
        return found;
    }

    private static String pass(String token, long expiry) {
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(new SecretKeySpec(bytes(token), ALGORITHM));
            byte[] signature = mac.doFinal(bytes(COOKIE + expiry));
            return expiry + "." + Base64.getUrlEncoder().withoutPadding().encodeToString(signature);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every Java platform has " + ALGORITHM, e);
        }
    }

    private static byte[] bytes(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }
}
