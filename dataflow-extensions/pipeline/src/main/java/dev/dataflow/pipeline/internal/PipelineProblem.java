package dev.dataflow.pipeline.internal;

/**
 * Something wrong in a pipeline's file.
 *
 * @param line from 1; 0 if the file as a whole is meant
 * @param column from 1
 */
record PipelineProblem(String file, int line, int column, String message) {
    @Override
    public String toString() {
        return line == 0 ? file + ": " + message : file + ":" + line + ":" + column + ": " + message;
    }
}
