package dev.dataflow.folder.internal;

import dev.dataflow.DataflowException;
import dev.dataflow.Position;

/**
 * A drop folder's checkpoint: all of the job's files before this one are read, and so many items of this one.
 *
 * @param stamp shows that the file is unchanged
 */
record DropFolderPosition(String owner, long file, long items, boolean atEnd, String stamp) implements Position {

    static DropFolderPosition start(String owner) {
        return new DropFolderPosition(owner, 0, 0, true, "");
    }

    static DropFolderPosition decode(String text) {
        if (!text.matches("\\d{8}T\\d{6}-\\w+/\\d+/\\d+/\\w+/.*")) {
            throw new DataflowException("The job's checkpoint is not one of a drop folder. Retry it from the start.");
        }
        String[] parts = text.split("/", -1);
        return new DropFolderPosition(
                parts[0], Long.parseLong(parts[1]), Long.parseLong(parts[2]), Boolean.parseBoolean(parts[3]), parts[4]);
    }

    @Override
    public String encode() {
        return owner + "/" + file + "/" + items + "/" + atEnd + "/" + stamp;
    }

    boolean isPast(ClaimedFile other) {
        return other.number() < file || (other.number() == file && atEnd);
    }
}
