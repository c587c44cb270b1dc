package dev.dataflow.folder.internal;

import java.nio.file.FileSystem;
import java.nio.file.Path;
import java.time.Duration;

/** Where a drop folder is, which of its files are taken, and where they go afterwards. */
public record DropSettings(Path folder, String glob, Duration quiet, Path archive, Path quarantine) {

    public DropSettings {
        if (archive.equals(folder) || quarantine.equals(folder) || quarantine.equals(archive)) {
            throw new IllegalArgumentException(
                    "The drop folder %s, its archive and its quarantine must be three folders.".formatted(folder));
        }
        if (quiet.isNegative()) {
            throw new IllegalArgumentException("The quiet time %s is negative. Give zero or more.".formatted(quiet));
        }
    }

    boolean matches(String name) {
        FileSystem files = folder.getFileSystem();
        return files.getPathMatcher("glob:" + glob).matches(files.getPath(name));
    }
}
