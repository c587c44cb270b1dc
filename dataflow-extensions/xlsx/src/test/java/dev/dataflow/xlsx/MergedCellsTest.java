package dev.dataflow.xlsx;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.Row;
import dev.dataflow.file.ReadOptions;
import dev.dataflow.file.Resuming;
import dev.dataflow.format.Runs;
import dev.dataflow.xlsx.internal.CellRange;
import dev.dataflow.xlsx.internal.MergedCells;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MergedCellsTest {
    private static final ReadOptions FILL = ReadOptions.defaults().withFillMerged(true);

    @TempDir
    Path folder;

    @Test
    void aCellMergedDownwardsIsFilledOnRequestAndElseNamed() throws IOException {
        Path file = sheet("Land,Town / CH,Bern / ,Sion / ,Chur / ,Oslo / DE,Kiel / ,", "A2:A4", "A6:A7", "B6:B7");
        List<String> filled = List.of(
                "{Land=CH, Town=Bern}",
                "{Land=CH, Town=Sion}",
                "{Land=CH, Town=Chur}",
                "{Land=null, Town=Oslo}",
                "{Land=DE, Town=Kiel}");

        Runs<Row> plain = Runs.read(Xlsx.read(file));
        assertThat(plain.texts().get(1)).isEqualTo("{Land=null, Town=Sion}");
        assertThat(plain.result().notices()).singleElement().asString().contains("cells A2:A4 are", "fillMerged");

        Resuming resuming = new Resuming();
        assertThat(resuming.after(2, () -> Xlsx.read(file, FILL)).notices()).isEmpty();
        assertThat(resuming.written).map(String::valueOf).isEqualTo(filled);
    }

    @Test
    void mergedCellsShowAHeaderOfTwoRowsEvenAboveText() throws IOException {
        Path file = sheet("Name,Address, / ,Street,City / Ann,Main,Bern / Bo,Side,Oslo", "A1:A2", "B1:C1");
        ReadOptions plain = ReadOptions.defaults();

        for (ReadOptions options : List.of(plain, FILL, plain.withHeaderLine(1), plain.withHeaderLine(2))) {
            Runs<Row> run = Runs.read(Xlsx.read(file, options));

            assertThat(run.texts()).hasSize(2).startsWith("{Name=Ann, Street=Main, City=Bern}");
            assertThat(run.result().notices()).singleElement().asString().contains("lines 1 to 2 as one header");
        }
    }

    @Test
    void aNoteThatIsMergedBesideTheHeaderTakesNoRow() throws IOException {
        Path file = sheet("Name,Town,,Call first / Ann,Bern / Bo,Oslo / Cy,Rome", "D1:D3");

        assertThat(Runs.read(Xlsx.read(file)).items()).hasSize(3);
    }

    @Test
    void findsMoreAreasThanItHoldsInMemoryInAnyOrder() throws IOException {
        int count = 300_007;
        try (MergedCells merged = new MergedCells()) {
            for (long i = 0; i < count; i++) {
                merged.add(area((int) (i * 7_919 % count)));
            }
            for (int i = 0; i < count; i++) {
                CellRange area = area(i);
                assertThat(merged.find(area.top(), area.left())).isEqualTo(area);
            }
            assertThat(merged.find(2, 0)).isNull();
            assertThat(merged.find(1, 0)).isEqualTo(area(0));
        }
    }

    private static CellRange area(int index) {
        int top = index / 3 * 2 + 1;
        return new CellRange(top, index % 3, top + 1, index % 3);
    }

    private Path sheet(String lines, String... merged) throws IOException {
        Path file = folder.resolve("in.xlsx");
        try (OutputStream out = Files.newOutputStream(file);
                Workbook book = new Workbook(out, "test", null)) {
            Worksheet sheet = book.newWorksheet("Data");
            String[] rows = lines.split(" / ", -1);
            for (int row = 0; row < rows.length; row++) {
                String[] cells = rows[row].split(",", -1);
                for (int column = 0; column < cells.length; column++) {
                    sheet.value(row, column, cells[column].isEmpty() ? null : cells[column]);
                }
            }
            for (String reference : merged) {
                CellRange area = CellRange.parse(reference);
                sheet.range(area.top() - 1, area.left(), area.bottom() - 1, area.right())
                        .merge();
            }
        }
        return file;
    }
}
