package dev.dataflow.dashboard.internal;

import jakarta.servlet.http.HttpServletRequest;
import java.util.Objects;

/** What the sender of a dashboard request may do, and how they proved it. */
record RequestSender(AccessRight right, Proof proof) {

    enum Proof {
        NONE,
        TOKEN,
        COOKIE,
        USER
    }

    static RequestSender of(HttpServletRequest request, AccessTokens tokens, DashboardAccess access) {
        AccessRight byToken = tokens.rightOfHeader(request);
        if (byToken != AccessRight.NONE) {
            return new RequestSender(byToken, Proof.TOKEN);
        }
        AccessRight byCookie = tokens.rightOfCookie(request);
        if (byCookie != AccessRight.NONE) {
            return new RequestSender(byCookie, Proof.COOKIE);
        }
        boolean user = access.hasRoles() && request.getUserPrincipal() != null;
        return user
                ? new RequestSender(access.rightOfUser(request), Proof.USER)
                : new RequestSender(AccessRight.NONE, Proof.NONE);
    }

    void require(AccessRight needed) {
        if (right.includes(needed)) {
            return;
        }
        if (proof == Proof.NONE) {
            throw new HttpStatusException(401, "Sign in, or send the header 'Authorization: Bearer TOKEN'.");
        }
        throw new HttpStatusException(
                403,
                right == AccessRight.READ
                        ? "You may read here, but not act. That takes dataflow.dashboard.token or .role."
                        : "Your account lacks the role that dataflow.dashboard.role or .read-role names.");
    }

    /**
     * A browser adds cookies and passwords to whatever request any site has it make. Another site can add a header of
     * its own only after a preflight, which is never granted here.
     */
    void refuseCrossSite(HttpServletRequest request, boolean changes) {
        if (proof == Proof.TOKEN) {
            return;
        }
        String site = Objects.requireNonNullElse(request.getHeader("Sec-Fetch-Site"), "none");
        boolean foreign = !site.equals("none") && !site.equals("same-origin");
        boolean followedLink = !changes && "navigate".equals(request.getHeader("Sec-Fetch-Mode"));
        if (foreign && !followedLink) {
            throw new HttpStatusException(403, "This request came from another site. Use the dashboard's own pages.");
        }
        if (changes && request.getHeader("X-Requested-With") == null) {
            throw new HttpStatusException(
                    403, "An action needs a token, or else the header X-Requested-With, with any value.");
        }
    }
}
