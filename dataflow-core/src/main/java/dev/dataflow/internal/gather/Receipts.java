package dev.dataflow.internal.gather;

import dev.dataflow.Header;
import dev.dataflow.Rejection;
import dev.dataflow.internal.Faults;
import dev.dataflow.internal.FilePosition;
import dev.dataflow.internal.RowPacker;
import dev.dataflow.internal.commit.WriterPlace;
import dev.dataflow.internal.engine.ItemJson;
import dev.dataflow.internal.engine.Outcome;
import dev.dataflow.value.JsonText;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Spells all that is needed to reject an item after its batch has gone, as one text that is stored with its row. A line of a
 * file takes little more than the line: what its rejection shares with those of its neighbours is kept once, with the checkpoint.
 */
public final class Receipts {
    private static final int MOST_FORMS = 64;
    private static final String FORM = Gathering.TOPIC + "receipt ";
    private final Map<String, String> settled;
    private final RowPacker packer = new RowPacker();
    private final Map<String, Form> forms = new HashMap<>();
    private @Nullable Header lastHeader;
    private @Nullable String lastFile;
    private @Nullable WriterPlace lastWriter;
    private int lastForm = -1;

    /** @param titles those of the cells that follow a short receipt; a long one has its items in its rejections */
    record Form(@Nullable String file, List<String> titles, List<Rejection> rejections) {}

    /** Where an item came from. */
    public record Place(@Nullable String file, long line) {}

    Receipts(Map<String, String> settled) {
        this.settled = settled;
    }

    /** For an item that came from no reader, and cannot be replayed. */
    public static String of(long position, String stage, Object item) {
        return JsonText.write(
                new Form(null, List.of(), List.of(new Rejection(position, 0, stage, "", ItemJson.write(item), "{}"))));
    }

    @SuppressWarnings("ReferenceEquality")
    String of(Outcome outcome, WriterPlace writer) {
        String file = outcome.after instanceof FilePosition place ? place.file() : null;
        if (outcome.soleInput(packer) instanceof RowPacker.PackedRow row
                && row.text().indexOf(0) < 0) {
            if (row.header() != lastHeader || writer != lastWriter || !Objects.equals(file, lastFile)) {
                Rejection any = outcome.rejectionsIfRefusedBy(writer).get(0);
                lastForm = numberOf(new Form(
                        file, row.header().names(), List.of(new Rejection(0, 0, any.stage(), "", "", any.route()))));
                lastHeader = row.header();
                lastWriter = writer;
                lastFile = file;
            }
            if (lastForm >= 0) {
                return lastForm + " " + outcome.position + " " + outcome.line + " " + row.text();
            }
        }
        return JsonText.write(new Form(file, List.of(), outcome.rejectionsIfRefusedBy(writer)));
    }

    /** -1 if there are too many. */
    private int numberOf(Form form) {
        String json = JsonText.write(form);
        for (int number = 0; number < MOST_FORMS; number++) {
            if (settled.computeIfAbsent(FORM + number, any -> json).equals(json)) {
                return number;
            }
        }
        return -1;
    }

    List<Rejection> rejections(LateRejections.Entry entry) {
        String[] parts = partsOf(entry.receipt());
        Form form = formOf(parts[0]);
        String reason = Faults.shorten(entry.reason());
        return form.rejections.stream()
                .map(stored -> parts.length == 1
                        ? new Rejection(
                                stored.position(), stored.line(), stored.stage(), reason, stored.item(), stored.route())
                        : new Rejection(
                                Long.parseLong(parts[1]),
                                Long.parseLong(parts[2]),
                                stored.stage(),
                                reason,
                                ItemJson.write(new RowPacker.PackedRow(Header.of(form.titles), parts[3]).get()),
                                stored.route()))
                .toList();
    }

    public Place placeOf(String receipt) {
        String[] parts = partsOf(receipt);
        Form form = formOf(parts[0]);
        return new Place(form.file, parts.length == 1 ? form.rejections.get(0).line() : Long.parseLong(parts[2]));
    }

    private static String[] partsOf(String receipt) {
        return receipt.startsWith("{") ? new String[] {receipt} : receipt.split(" ", 4);
    }

    private Form formOf(String text) {
        return text.startsWith("{")
                ? JsonText.MAPPER.readValue(text, Form.class)
                : forms.computeIfAbsent(
                        text, number -> JsonText.MAPPER.readValue(settled.get(FORM + number), Form.class));
    }
}
