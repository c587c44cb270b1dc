package dev.dataflow.dashboard.autoconfigure;

import dev.dataflow.DataflowException;
import dev.dataflow.dashboard.internal.DashboardAccess;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The settings of the dashboard and its API.
 *
 * @param enabled whether the dashboard and its API are served
 * @param path where they are served, under the application's context path
 * @param token a token that lets its holder read and act
 * @param readToken a token that lets its holder read
 * @param role a Spring Security role that may read and act
 * @param readRole a Spring Security role that may read
 */
@ConfigurationProperties("dataflow.dashboard")
record DataflowDashboardProperties(
        @DefaultValue("false") boolean enabled,
        @DefaultValue("/dataflow") String path,
        @DefaultValue("") String token,
        @DefaultValue("") String readToken,
        @DefaultValue("") String role,
        @DefaultValue("") String readRole) {

    DashboardAccess access() {
        return new DashboardAccess(token, readToken, role, readRole);
    }

    String urlPattern() {
        if (!path.matches("(/\\w[\\w.-]*)+/?")) {
            throw new DataflowException(
                    "dataflow.dashboard.path is '%s'. Give the dashboard a path of its own, such as /admin/dataflow."
                            .formatted(path));
        }
        return path + (path.endsWith("/") ? "*" : "/*");
    }

    @Override
    public String toString() {
        return "DataflowDashboardProperties[path=%s]".formatted(path);
    }
}
