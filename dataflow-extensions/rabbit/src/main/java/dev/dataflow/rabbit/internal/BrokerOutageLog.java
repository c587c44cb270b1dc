package dev.dataflow.rabbit.internal;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs a failure to reach the broker when it begins and when it ends, not at each try. */
final class BrokerOutageLog {
    private static final Logger LOG = LoggerFactory.getLogger(BrokerOutageLog.class);

    private final String what;
    private boolean ongoing;

    BrokerOutageLog(String what) {
        this.what = what;
    }

    synchronized void began(String reason) {
        if (!ongoing) {
            LOG.warn("{} failed: {}. No job is lost: workers find them by polling the database.", what, reason);
        }
        ongoing = true;
    }

    synchronized void ended() {
        if (ongoing) {
            LOG.info("{} works again", what);
        }
        ongoing = false;
    }
}
