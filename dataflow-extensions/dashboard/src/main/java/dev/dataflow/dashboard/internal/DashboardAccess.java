package dev.dataflow.dashboard.internal;

import dev.dataflow.DataflowException;
import jakarta.servlet.http.HttpServletRequest;
import org.slf4j.LoggerFactory;

/**
 * The checked settings for who may use the dashboard: the holders of a token, and the users to whom the application's
 * Spring Security gives a role. Blank stands for not set.
 *
 * @param token lets its holder read and act
 * @param role lets its holder read and act
 */
public record DashboardAccess(String token, String readToken, String role, String readRole) {

    private static final int SAFE_LENGTH = 16;

    public DashboardAccess {
        token = checkedToken("token", token.strip());
        readToken = checkedToken("read-token", readToken.strip());
        role = role.strip();
        readRole = readRole.strip();
        if ((token + readToken + role + readRole).isEmpty()) {
            throw new DataflowException("The dashboard is enabled, but nobody could get in. Set dataflow.dashboard.role"
                    + " to a role under Spring Security, or dataflow.dashboard.token to a long random text.");
        }
        if (!token.isEmpty() && token.equals(readToken)) {
            throw new DataflowException(
                    "dataflow.dashboard.read-token is the same as the token, so readers could act. Change one of them.");
        }
    }

    private static String checkedToken(String property, String token) {
        // Spring leaves a placeholder that it cannot resolve as it is, which would make a token that anyone can guess.
        if (token.contains("${")) {
            throw new DataflowException(
                    "dataflow.dashboard.%s holds a placeholder that has no value. Set the variable that it names."
                            .formatted(property));
        }
        if (!token.matches("[ -~]*")) {
            throw new DataflowException(
                    "dataflow.dashboard.%s cannot be sent in a header. Use only printable ASCII characters."
                            .formatted(property));
        }
        if (!token.isEmpty() && token.length() < SAFE_LENGTH) {
            LoggerFactory.getLogger(DashboardAccess.class)
                    .warn(
                            "dataflow.dashboard.{} is short enough to guess. Use {} or more random characters.",
                            property,
                            SAFE_LENGTH);
        }
        return token;
    }

    boolean hasTokens() {
        return !token.isEmpty() || !readToken.isEmpty();
    }

    boolean hasRoles() {
        return !role.isEmpty() || !readRole.isEmpty();
    }

    AccessRight rightOfUser(HttpServletRequest request) {
        if (request.getUserPrincipal() == null) {
            return AccessRight.NONE;
        }
        if (!role.isEmpty() && request.isUserInRole(role)) {
            return AccessRight.ACT;
        }
        return !readRole.isEmpty() && request.isUserInRole(readRole) ? AccessRight.READ : AccessRight.NONE;
    }

    @Override
    public String toString() {
        return "Access[role=%s, readRole=%s]".formatted(role, readRole);
    }
}
