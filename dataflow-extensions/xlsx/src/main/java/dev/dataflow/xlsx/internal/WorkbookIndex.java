package dev.dataflow.xlsx.internal;

import dev.dataflow.DataflowException;
import dev.dataflow.value.Names;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import javax.xml.stream.XMLStreamException;
import org.apache.commons.io.FilenameUtils;
import org.jspecify.annotations.Nullable;

/** A workbook's table of contents: its sheets, and the texts and formats that their cells refer to. */
final class WorkbookIndex {
    /** Excel allows about 65,000 cell formats; sheets and relations are far fewer. */
    private static final int MAX_ENTRIES = 100_000;

    /** The version of the calculation engine that XlsxWriter, its ports and openpyxl state. None of them has one. */
    private static final String NO_ENGINE = "124519";

    private final String source;
    private final ZipFile zip;
    private final Map<String, Relation> relations;
    private final Map<String, String> sheets = new LinkedHashMap<>();
    private final @Nullable String properties;
    private @Nullable String firstVisible;
    private boolean from1904;
    private boolean asksForCalculation;
    private boolean calculated;

    private record Relation(String type, String path) {}

    WorkbookIndex(String source, ZipFile zip) throws IOException, XMLStreamException {
        this.source = source;
        this.zip = zip;
        Map<String, Relation> roots = relationsOf("");
        properties = pathOf(roots, "/extended-properties");
        String main = pathOf(roots, "/officeDocument");
        if (main == null) {
            throw new IOException("it holds no workbook");
        }
        relations = relationsOf(main);
        try (XmlPart part = open(main)) {
            for (String name = part.next(); name != null; name = part.next()) {
                if (name.equals("workbookPr") && part.attribute("date1904") != null) {
                    from1904 = part.flag("date1904");
                } else if (name.equals("calcPr")) {
                    asksForCalculation = part.flag("fullCalcOnLoad");
                    String engine = part.attribute("calcId");
                    calculated = engine != null && !engine.equals("0") && !engine.equals(NO_ENGINE);
                } else if (name.equals("sheet")) {
                    addSheet(part);
                }
            }
        }
    }

    private void addSheet(XmlPart part) throws IOException {
        Relation relation = relations.get(part.attribute("id"));
        if (relation != null && relation.type().endsWith("/worksheet")) {
            String name = CellEscapes.unescape(String.valueOf(part.attribute("name")));
            sheets.put(name, relation.path());
            limit(sheets.size());
            String state = part.attribute("state");
            if (firstVisible == null && (state == null || state.equals("visible"))) {
                firstVisible = name;
            }
        }
    }

    List<String> sheetNames() {
        return List.copyOf(sheets.keySet());
    }

    /** The name of the wanted sheet as the workbook spells it, or with none wanted, of the first that is visible. */
    String choose(@Nullable String wanted) {
        if (wanted == null && firstVisible != null) {
            return firstVisible;
        }
        int index = wanted == null ? -1 : Names.of(sheetNames()).indexOf(wanted);
        if (index < 0) {
            throw new DataflowException("%s has no %s. Set the option sheet to one of %s."
                    .formatted(source, wanted == null ? "visible sheet" : "sheet '" + wanted + "'", sheets.keySet()));
        }
        return sheetNames().get(index);
    }

    XmlPart openSheet(String name) throws IOException, XMLStreamException {
        return open(Objects.requireNonNull(sheets.get(name)));
    }

    boolean countsFrom1904() {
        return from1904;
    }

    boolean asksForCalculation() {
        return asksForCalculation;
    }

    /** Whether it names a program that works out formulas. */
    boolean wasCalculated() {
        return calculated;
    }

    /** Whether Dataflow wrote it, so that its numbers are a source's own and no results of a spreadsheet's arithmetic. */
    boolean isExport() throws IOException, XMLStreamException {
        if (properties == null || entry(properties) == null) {
            return false;
        }
        try (XmlPart part = open(properties)) {
            for (String name = part.next(); name != null; name = part.next()) {
                if (name.equals("Application")) {
                    return part.text().equals(SheetOutput.APPLICATION);
                }
            }
        }
        return false;
    }

    void readStrings(SharedStrings strings) throws IOException, XMLStreamException {
        String path = pathOf(relations, "/sharedStrings");
        if (path == null || entry(path) == null) {
            return;
        }
        try (XmlPart part = open(path)) {
            for (String name = part.next(); name != null; name = part.next()) {
                if (name.equals("si")) {
                    strings.add(part.richText());
                }
            }
        } catch (OutOfMemoryError e) {
            throw XmlPart.tooLong(source + ", " + path);
        }
    }

    /** The number style for each index that a cell may give. */
    List<NumberStyle> readStyles() throws IOException, XMLStreamException {
        List<NumberStyle> styles = new ArrayList<>();
        String path = pathOf(relations, "/styles");
        if (path == null) {
            return styles;
        }
        Map<Integer, NumberStyle> formats = new HashMap<>();
        try (XmlPart part = open(path)) {
            String section = "";
            for (String name = part.next(); name != null; name = part.next()) {
                section = part.depth() == 2 ? name : section;
                int id = XmlPart.index(part.attribute("numFmtId"));
                if (section.equals("numFmts") && name.equals("numFmt")) {
                    formats.put(id, NumberStyle.of(id, part.attribute("formatCode")));
                } else if (section.equals("cellXfs") && name.equals("xf")) {
                    styles.add(formats.computeIfAbsent(id, builtIn -> NumberStyle.of(builtIn, null)));
                }
                limit(Math.max(styles.size(), formats.size()));
            }
        }
        return styles;
    }

    private Map<String, Relation> relationsOf(String owner) throws IOException, XMLStreamException {
        String folder = FilenameUtils.getPath(owner);
        Map<String, Relation> found = new HashMap<>();
        try (XmlPart part = open(folder + "_rels/" + FilenameUtils.getName(owner) + ".rels")) {
            for (String name = part.next(); name != null; name = part.next()) {
                String target = part.attribute("Target");
                if (target != null) {
                    String path = target.startsWith("/") ? target.substring(1) : folder + target;
                    String type = String.valueOf(part.attribute("Type"));
                    Relation relation = new Relation(type, String.valueOf(FilenameUtils.normalize(path, true)));
                    found.put(String.valueOf(part.attribute("Id")), relation);
                    limit(found.size());
                }
            }
        }
        return found;
    }

    private static @Nullable String pathOf(Map<String, Relation> relations, String type) {
        return relations.values().stream()
                .filter(relation -> relation.type().endsWith(type))
                .map(Relation::path)
                .findFirst()
                .orElse(null);
    }

    private static void limit(int entries) throws IOException {
        if (entries > MAX_ENTRIES) {
            throw new IOException("it has more than " + MAX_ENTRIES + " sheets or formats");
        }
    }

    private XmlPart open(String path) throws IOException, XMLStreamException {
        ZipEntry entry = entry(path);
        if (entry == null) {
            throw new IOException("it lacks " + path);
        }
        return new XmlPart(source, zip, entry);
    }

    /** The standard compares the names of parts without regard to case. */
    private @Nullable ZipEntry entry(String path) {
        return zip.stream()
                .filter(entry -> entry.getName().replace('\\', '/').equalsIgnoreCase(path))
                .findFirst()
                .orElse(null);
    }
}
