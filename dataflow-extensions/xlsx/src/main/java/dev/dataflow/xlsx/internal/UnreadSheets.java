package dev.dataflow.xlsx.internal;

import dev.dataflow.DataflowException;
import dev.dataflow.RunContext;
import dev.dataflow.value.Values;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import javax.xml.stream.XMLStreamException;

/** Looks at the sheets that are left unread where the user has named none. */
final class UnreadSheets {
    private static final int SHEETS_LOOKED_AT = 20;
    private static final int ROWS_LOOKED_AT = 100;

    private UnreadSheets() {}

    /** Fails if the chosen sheet is only a cover, and else tells of the others that hold something. */
    static void check(String file, WorkbookIndex book, String chosen, RunContext context)
            throws IOException, XMLStreamException {
        List<String> others = new ArrayList<>(book.sheetNames());
        others.remove(chosen);
        if (others.isEmpty()) {
            return;
        }
        boolean cover = cellsInARow(book, chosen) < 2;
        List<String> used = new ArrayList<>();
        for (String other : others.subList(0, Math.min(others.size(), SHEETS_LOOKED_AT))) {
            int cells;
            try {
                cells = cellsInARow(book, other);
            } catch (IOException | XMLStreamException | DataflowException unreadable) {
                // A fault in a sheet that is not read must not fail the job.
                cells = 1;
            }
            if (cover && cells > 1) {
                throw new DataflowException(
                        "%s: the first sheet, '%s', has at most one column, but '%s' has a table. Set the option sheet to the one that is meant."
                                .formatted(file, chosen, other));
            }
            if (cells > 0) {
                used.add(Values.quote(other));
            }
        }
        if (others.size() > SHEETS_LOOKED_AT) {
            used.add(others.size() - SHEETS_LOOKED_AT + " more");
        }
        if (!used.isEmpty()) {
            context.notice(
                    "sheets of " + file,
                    "%s: read the sheet '%s', and passed over %s. The option sheet names the one to read."
                            .formatted(file, chosen, String.join(", ", used)));
        }
    }

    /** How many cells the fullest of the sheet's first rows has, counted up to two. */
    private static int cellsInARow(WorkbookIndex book, String sheet) throws IOException, XMLStreamException {
        int most = 0;
        try (XmlPart part = book.openSheet(sheet)) {
            int rows = 0;
            int cells = 0;
            for (String name = part.next(); name != null && most < 2 && rows < ROWS_LOOKED_AT; name = part.next()) {
                if (name.equals("row")) {
                    rows += most;
                    cells = 0;
                } else if (name.equals("is")
                        || (name.equals("v") && !part.text().isEmpty())) {
                    most = Math.max(most, ++cells);
                }
            }
        }
        return most;
    }
}
