package dev.dataflow.xlsx;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Makes workbooks from XML as other programs write it. */
final class Workbooks {
    /** The cell styles, by index: general, short date, date and time, time, elapsed, padded, "days" and USD as units, a Thai date, and a Chinese time. */
    private static final String STYLES = """
            <styleSheet><numFmts><numFmt numFmtId="164" formatCode="[$-407]dd\\.mm\\.yyyy\\ hh:mm;@"/>
            <numFmt numFmtId="165" formatCode="00000"/><numFmt numFmtId="166" formatCode="[Red]0.0 &quot;days&quot;"/>
            <numFmt numFmtId="167" formatCode="#,##0.00 USD"/>
            </numFmts><cellStyleXfs><xf numFmtId="14"/></cellStyleXfs><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/>
            <xf numFmtId="164"/><xf numFmtId="21"/><xf numFmtId="46"/><xf numFmtId="165"/><xf numFmtId="166"/>
            <xf numFmtId="167"/><xf numFmtId="71"/><xf numFmtId="34"/></cellXfs>
            </styleSheet>""";

    private Workbooks() {}

    static Path write(Path file, String properties, Stream<String> strings, Stream<String> rows) throws IOException {
        try (ZipOutputStream zip = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(file)))) {
            zip.setLevel(1);
            part(zip, "xl/data.xml", "<worksheet><sheetData>", rows, "</sheetData></worksheet>");
            part(zip, "xl/strings.xml", "<sst>", strings, "</sst>");
            part(zip, "xl/styles.xml", STYLES, Stream.of(), "");
            relations(zip, "_rels/.rels", Stream.of("officeDocument:xl/workbook.xml"));
            relations(
                    zip,
                    "xl/_rels/workbook.xml.rels",
                    Stream.of("worksheet:/xl/data.xml", "sharedStrings:strings.xml", "styles:styles.xml"));
            part(
                    zip,
                    "xl/workbook.xml",
                    "<workbook xmlns:r='r'><workbookPr " + properties + "/><sheets>",
                    Stream.of("<sheet name='Data' r:id='worksheet'/>"),
                    "</sheets></workbook>");
        }
        return file;
    }

    private static void relations(ZipOutputStream zip, String name, Stream<String> typesAndTargets) throws IOException {
        Stream<String> relations = typesAndTargets.map(
                pair -> pair.replaceAll("(.*):(.*)", "<Relationship Id='$1' Type='x/$1' Target='$2'/>"));
        part(zip, name, "<Relationships>", relations, "</Relationships>");
    }

    private static void part(ZipOutputStream zip, String name, String start, Stream<String> body, String end)
            throws IOException {
        zip.putNextEntry(new ZipEntry(name));
        Writer text = new OutputStreamWriter(zip, StandardCharsets.UTF_8).append(start);
        for (var pieces = body.iterator(); pieces.hasNext(); ) {
            text.write(pieces.next());
        }
        text.append(end).flush();
    }
}
