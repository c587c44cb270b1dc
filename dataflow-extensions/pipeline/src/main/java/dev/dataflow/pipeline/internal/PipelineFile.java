package dev.dataflow.pipeline.internal;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import java.util.List;
import org.springframework.core.io.Resource;
import org.yaml.snakeyaml.reader.UnicodeReader;

/**
 * The text of a pipeline.
 *
 * @param path what messages call the file
 */
record PipelineFile(String path, String text) {
    private static final int MAX_BYTES = 1 << 20;

    /** @throws BrokenPipelineException if it cannot be read as text */
    static PipelineFile read(String path, Resource resource) {
        String problem;
        try (InputStream stream = resource.getInputStream()) {
            byte[] bytes = stream.readNBytes(MAX_BYTES + 1);
            if (bytes.length <= MAX_BYTES) {
                StringWriter text = new StringWriter();
                new UnicodeReader(new ByteArrayInputStream(bytes)).transferTo(text);
                return new PipelineFile(path, text.toString());
            }
            problem = "The file is larger than 1 MB. Keep data in a file of its own, and read it with a handler.";
        } catch (CharacterCodingException e) {
            problem = "The file is not UTF-8. Save it again with that encoding.";
        } catch (IOException e) {
            problem = resource.exists() ? "The file cannot be read: " + e : "There is no such file or folder.";
        }
        throw new BrokenPipelineException(List.of(new PipelineProblem(path, 0, 0, problem)));
    }

    /** The name of a file's type: its own, without the ending. */
    static String nameOf(String path) {
        return path.replaceFirst("^.*[/\\\\]", "").replaceFirst("(?<=.)\\.[^.]*$", "");
    }
}
