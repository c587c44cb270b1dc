package dev.dataflow.file.internal;

import java.io.InputStream;
import java.util.function.BooleanSupplier;
import org.apache.commons.io.input.ProxyInputStream;

/** Fails at its end if its source has changed. It asks only once, since asking may be a request to a server. */
public final class ChangeCheckingStream extends ProxyInputStream {
    private final String name;
    private final BooleanSupplier unchanged;
    private boolean checked;

    public ChangeCheckingStream(String name, InputStream content, BooleanSupplier unchanged) {
        super(content);
        this.name = name;
        this.unchanged = unchanged;
    }

    @Override
    protected void afterRead(int count) {
        if (count < 0 && !checked) {
            if (!unchanged.getAsBoolean()) {
                throw WatchedFile.changed(name);
            }
            checked = true;
        }
    }
}
