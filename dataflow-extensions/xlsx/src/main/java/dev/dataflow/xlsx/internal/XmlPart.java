package dev.dataflow.xlsx.internal;

import com.fasterxml.aalto.stax.InputFactoryImpl;
import dev.dataflow.DataflowException;
import dev.dataflow.value.RecordLimit;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.ProxyInputStream;
import org.apache.commons.io.input.ReadAheadInputStream;
import org.jspecify.annotations.Nullable;

/** One XML file inside a workbook, read element by element within the limits that keep memory and time bounded. */
final class XmlPart implements AutoCloseable {
    private static final int MAX_RECORD_BYTES = 16 << 20;
    private static final long FREE_BYTES = 64 << 20;
    private static final int MAX_EXPANSION = 200;
    private static final int MAX_DEPTH = 100;
    private static final int AHEAD_BYTES = 1 << 18;
    private static final long AHEAD_FROM = 4 << 20;

    private final ZipEntry entry;
    private final CheckedInputStream bytes;
    private final XMLStreamReader xml;
    private final List<String> pieces = new ArrayList<>();
    private Supplier<String> place;
    private long read;
    private long recordStart;
    private int depth;

    XmlPart(String source, ZipFile zip, ZipEntry entry) throws IOException, XMLStreamException {
        this.place = () -> source + ", " + entry.getName();
        this.entry = entry;
        if (entry.getSize() > FREE_BYTES && entry.getSize() / MAX_EXPANSION > entry.getCompressedSize()) {
            throw new DataflowException(("%s: %s unpacks to %d MiB, which is more than the limit of %d times its packed"
                            + " size. If the workbook is sound, save the sheet as CSV.")
                    .formatted(source, entry.getName(), entry.getSize() >> 20, MAX_EXPANSION));
        }
        InputStream unpacked = zip.getInputStream(entry);
        if (entry.getSize() > AHEAD_FROM) {
            // Unpacking is a fifth of the work of reading a sheet, and another core can do it.
            unpacked = ReadAheadInputStream.builder()
                    .setInputStream(unpacked)
                    .setBufferSize(AHEAD_BYTES)
                    .get();
        }
        bytes = new CheckedInputStream(unpacked, new CRC32());
        XMLInputFactory factory = new InputFactoryImpl();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        try {
            xml = factory.createXMLStreamReader(new ProxyInputStream(bytes) {
                @Override
                protected void afterRead(int count) throws IOException {
                    check(count);
                }
            });
        } catch (XMLStreamException | RuntimeException e) {
            IOUtils.closeQuietly(bytes);
            throw e;
        }
    }

    /** The JDK checks neither the size nor the checksum that the archive states. */
    private void check(int count) throws IOException {
        read += Math.max(count, 0);
        if (read > entry.getSize()
                || (read == entry.getSize() && bytes.getChecksum().getValue() != entry.getCrc())) {
            throw new IOException(entry.getName() + " does not match its checksum");
        }
        if (read - recordStart > MAX_RECORD_BYTES) {
            throw tooLong(place.get());
        }
    }

    /** The failure to report for anything that went wrong inside a workbook. */
    static DataflowException explain(String source, Exception failure) {
        Throwable cause = failure;
        while (!(cause instanceof DataflowException) && cause.getCause() != null) {
            cause = cause.getCause();
        }
        if (cause instanceof DataflowException told) {
            return told;
        }
        String reason = String.valueOf(cause.getMessage()).replaceAll("\\s+", " ");
        return new DataflowException(
                "%s cannot be read as a workbook: %s. Get the file again, or save it again as .xlsx."
                        .formatted(source, reason),
                failure);
    }

    static DataflowException tooLong(String place) {
        return new DataflowException("%s: a row or a text is longer than the limit of %s. Shorten it."
                .formatted(place, RecordLimit.describe()));
    }

    /** Has failures name this place instead of the part. */
    void locateBy(Supplier<String> current) {
        place = current;
    }

    /** Moves to the next element, at any depth, and gives its name; null at the end. A record begins there. */
    @Nullable
    String next() throws XMLStreamException {
        recordStart = read;
        return nextInside(0);
    }

    /** Moves to the next element inside the one that is open at this depth; null where that one ends. */
    @Nullable
    String nextInside(int parent) throws XMLStreamException {
        while (depth >= parent && xml.hasNext()) {
            if (step() == XMLStreamConstants.START_ELEMENT) {
                return xml.getLocalName();
            }
        }
        return null;
    }

    private int step() throws XMLStreamException {
        int event = xml.next();
        if (event == XMLStreamConstants.END_ELEMENT) {
            depth--;
        } else if (event == XMLStreamConstants.START_ELEMENT && ++depth > MAX_DEPTH) {
            throw new XMLStreamException("its elements are nested more than " + MAX_DEPTH + " deep");
        }
        return event;
    }

    int depth() {
        return depth;
    }

    @Nullable
    String attribute(String name) {
        for (int i = xml.getAttributeCount() - 1; i >= 0; i--) {
            if (xml.getAttributeLocalName(i).equals(name)) {
                return xml.getAttributeValue(i);
            }
        }
        return null;
    }

    boolean flag(String name) {
        String value = attribute(name);
        return "1".equals(value) || "true".equals(value);
    }

    /** An attribute that numbers an entry of some list; the first, if it is absent or empty. */
    static int index(@Nullable String value) {
        return value == null || value.isBlank() ? 0 : Integer.parseInt(value.strip());
    }

    /** The text of the current element, which it reads to its end. */
    String text() throws XMLStreamException {
        for (int element = depth; depth >= element; ) {
            int event = step();
            if (event == XMLStreamConstants.CHARACTERS || event == XMLStreamConstants.CDATA) {
                pieces.add(xml.getText());
            }
        }
        return joined(pieces);
    }

    /** A growing buffer would take several times the memory of a long text. */
    private static String joined(List<String> texts) {
        String text = texts.size() == 1 ? texts.get(0) : String.join("", texts);
        texts.clear();
        return text;
    }

    /** The text of a string item: its runs joined, without the pronunciation that Japanese versions add. */
    String richText() throws XMLStreamException {
        List<String> runs = new ArrayList<>(1);
        int item = depth;
        for (String name = nextInside(item); name != null; name = nextInside(item)) {
            if (name.equals("t")) {
                runs.add(CellEscapes.unescape(text()));
            } else if (name.equals("rPh")) {
                for (int phonetic = depth; depth >= phonetic; ) {
                    step();
                }
            }
        }
        return joined(runs);
    }

    @Override
    public void close() throws IOException {
        bytes.close();
    }
}
