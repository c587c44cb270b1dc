package dev.dataflow.xlsx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.Row;
import dev.dataflow.format.Runs;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HeaderFindingTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Sku,Qty / a4,some,check / a5,5,ok / a6,6,ok                               |
            fruit,qty / apple,1 / pear,many,check / fig,5,ok / plum,6,fine            |
            Name,City / Ann,Bern / Bo,Oslo / Cy,Rome,soon / Di,Wien,5 / Ed,Graz,6     |
            Fruit,Qty / apple,1 / pear,2 /  / Id,Name,Sum / 1,Ann,5 / 2,Bo,6          |
            sku,qty / a1,1 / a2,2 / sku,qty,note / a3,3,x / a4,4,y / a5,5,z           | sku qty note
            apple,1 / pear,2 / sku,qty / fig,3                                        | sku qty
            a1,1 / sku,qty / a2,2                                                     | sku qty
            Staff list,Confidential / Name,Age / Ann,30 / Bo,41                       |
            Staff list,,Confidential / Name,Job,City / Ann,Cook,Bern / Bo,Vet,Oslo    |
            Name,Address, / ,Street,City / Ann,Main,Bern / Bo,Side,Oslo               |
            ann@example.org,Bern / bo@example.org,Oslo / cy@example.org,Rome          |
            ,Sales,Costs / Shop,Units,Value / A,1,10 / B,2,20                         |
            a1,n/a / a2,2 / a3,3                                                      |
            Ann,1980 / Bo,1991 / Cy,2002                                              |
            """)
    void asksWhereRowsWouldBeLostOrTwoRowsCouldBeTheHeader(String lines, String expected) {
        for (Tables format : Tables.values()) {
            assertThatThrownBy(() -> format.read(folder, lines, names(expected)), "%s", format)
                    .hasMessageContaining("headerLine");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Staff list,,Confidential                                | line 1 ('Staff list, Confidential')
            'Staff list,,Confidential / '                           | lines 1 to 2
            Staff list,Confidential                                 | line 1
            Staff list,,Confidential / Printed,,2024-01-31          | lines 1 to 2
            'Owner,Ann / Account,123 / As of,2024-01-31 / '         | lines 1 to 4
            Owner:,Ann / Office:,Bern / Team:,Sales                 | lines 1 to 3
            ' / Staff list'                                         | lines 1 to 2
            Person,,Details                                         | line 1
            """)
    void passesOverTitlesAndNamesTheirLines(String titles, String named) throws IOException {
        for (Tables format : Tables.values()) {
            for (String expected : new String[] {null, "name job age"}) {
                Runs<Row> run =
                        format.read(folder, titles + " / Name,Job,Age / Ann,Cook,30 / Bo,Vet,41", names(expected));

                assertThat(run.texts())
                        .as("%s", format)
                        .containsExactly("{Name=Ann, Job=Cook, Age=30}", "{Name=Bo, Job=Vet, Age=41}");
                assertThat(run.result().notices()).singleElement().asString().contains("in.", "passed over " + named);
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Shop,Sales, / ,Units,Value                   |                              | {Shop=A, Units=1, Value=10}
            Shop,Sales, / ,Units,Value                   | shop units value             | {Shop=A, Units=1, Value=10}
            Shop,Sales, / ,Units,Value                   | shop units                   | {Shop=A, Units=1, Value=10}
            Shop,Sales,Sales / ,Units,Value              |                              | {Shop=A, Units=1, Value=10}
            Shop,Sales, / ,Units,Value                   | shop sales_units sales_value | {Shop=A, Sales Units=1, Sales Value=10}
            Shop,Units,Price / ,,Net                     | shop units net               | {Shop=A, Units=1, Net=10}
            Shop,Sales, / ,2023,2024                     |                              | {Shop=A, 2023=1, 2024=10}
            Shop,Europe, / ,Sales, / ,Units,Value        | shop units value             | {Shop=A, Units=1, Value=10}
            Our shops /  / Shop,Sales, / ,Units,Value    |                              | {Shop=A, Units=1, Value=10}
            Shop,Weight,Value / ,kg,(net)                |                              | {Shop=A, Weight=1, Value=10}
            """)
    void joinsAHeaderOfSeveralRows(String header, String expected, String first) throws IOException {
        for (Tables format : Tables.values()) {
            Runs<Row> run = format.read(folder, header + " / A,1,10 / B,2,20", names(expected));

            assertThat(run.texts()).as("%s", format).hasSize(2).startsWith(first);
            assertThat(run.result().notices()).last().asString().containsAnyOf("as one header", "units");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            sku,qty / a1,1 / a2,2 / a3,3
            Sku,Qty / a1,n/a / a2,2 / a3,3
            Sku,Qty / a1,many / a2,2 / a3,3
            Name,Age / Ann,about 30 / Bo,41 / Cy,58
            Name,City / Ann Lee, / Bo,Oslo / Cy,Rome
            id,name / 1,Ann / 2,Bo / 3,
            sku,qty / ,many / a2,2 / a3,7
            land,2022,2023,2024 / CH,1950,2010,2100 / DE,1800,1900,2030 / FR,1,2020,3
            land,2023,2024 / CH,1500,1600 / DE,1400,1300 / FR,1200,1100
            """)
    void aPlainTableGivesEveryRowAndNoNotice(String lines) throws IOException {
        for (Tables format : Tables.values()) {
            Runs<Row> run = format.read(folder, lines);

            assertThat(run.items()).as("%s", format).hasSize(3);
            assertThat(run.result().notices()).as("%s", format).isEmpty();
        }
    }

    @Test
    void aWiderRowAmongTheDataIsNoHeader() throws IOException {
        String lines = "sku,qty / a1,1 / a2,2 / a3,3 / a4,n/a,check / a5,5,ok / a6,6,ok";

        assertThatThrownBy(() -> Tables.CSV.read(folder, lines)).hasMessageContaining("headerLine");
        assertThatThrownBy(() -> Tables.XLSX.read(folder, "sku / a1 / a2 / other,check / a5,5 / a6,6"))
                .hasMessageContaining("headerLine");
        assertThat(Tables.PADDED_CSV.read(folder, lines).texts())
                .hasSize(6)
                .contains("{sku=a4, qty=n/a, column_3=check}");
    }

    @Test
    void aSheetsTableMayBeginInAnyColumn() throws IOException {
        Runs<Row> run = Tables.XLSX.read(folder, "Stock / ,,sku,qty / " + ",,a,1 / ".repeat(1_100) + "x,,b / ,,c,2");

        assertThat(run.texts()).hasSize(1_101).startsWith("{sku=a, qty=1}").endsWith("{sku=c, qty=2}");
        assertThat(run.rejections()).singleElement().asString().startsWith("1103: The row has a value outside");
        assertThat(run.result().rejections().get(0).item()).contains("\"surplus_fields\":[\"x\"]");
    }

    @Test
    void tellsOfColumnsWithoutATitleOfTheirOwn() throws IOException {
        Runs<Row> run = Tables.CSV.read(folder, "name,,age,age, / Ann,,3,4, / Bo,x,5,6,");

        assertThat(run.result().notices())
                .singleElement()
                .asString()
                .contains("line 1", "column 2 is read as 'column_2', column 4 is read as 'age_2'.");
    }

    @Test
    void aHouseNumberAboveABlankRowBeginsNoSecondTable() throws IOException {
        for (Tables format : Tables.values()) {
            Runs<Row> run = format.read(folder, "name,address / Ann,Main St 5 /  / Bo,Side St / Cy,Rome");

            assertThat(run.texts()).hasSize(3);
        }
    }

    @Test
    void rejectsARepeatedHeaderAndASecondTable() throws IOException {
        for (Tables format : Tables.values()) {
            Runs<Row> run = format.read(
                    folder, "sku,qty / a1,1 / sku,qty / a2,2 /  / shop,staff / Bern,4 /  / Oslo,5 / sku,qty / a3,3");

            assertThat(run.texts()).containsExactly("{sku=a1, qty=1}", "{sku=a2, qty=2}", "{sku=a3, qty=3}");
            assertThat(run.rejections())
                    .map(text -> text.replaceAll("(\\d+):.*(repeats|begins on line 6).*", "$1 $2"))
                    .containsExactly(
                            "3 repeats",
                            "6 begins on line 6",
                            "7 begins on line 6",
                            "9 begins on line 6",
                            "10 repeats");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ,Price,Stock / Nail,on request,yes / Bolt,2.5,yes / Saw,9,no                          | 3 | 2
            ,Mon,Tue / Early,off,off / Late,8,8 / Night,6,6                                       | 3 | 2
            name,size / Polo,38 / Tee,40 /  / Cap,M / Hat,L / Vest,42                             | 5 | 5
            sku,name,size / p1,Polo,38 / t2,Tee,40 /  / CAP,Cap,onesize / v3,Vest,42              | 4 | 5
            name,mail,room / Ann,a1@x.org,12 / Bo,b2@x.org,14 /  / Cy,c@x.org,Lobby / Di,d@x.org,5 | 4 | 5
            sku,size / P1,38 / P2,40 /  / Cap,M / Hat,L / Q1,42                                   | 5 | 5
            size / m / 38 / 40                                                                    | 3 | 2
            email / a@x.org / email / b@x.org                                                     | 3 | 3
            Staff list,2024-01-31 / Name,City / Ann,Rome / Bo,Oslo                                | 3 | 2
            """)
    void anOddRowIsReadWithANotice(String lines, int rows, int line) throws IOException {
        for (Tables format : Tables.values()) {
            Runs<Row> run = format.read(folder, lines);

            assertThat(run.items()).as("%s", format).hasSize(rows);
            assertThat(run.result().notices()).anyMatch(text -> text.contains("may be a header, on line " + line));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            \ufeffname,net,gross     | Ann Bo Cy
            \ufeff"name","net",gross | Ann Bo Cy
            Name,Net,Gross           | Ann Bo Cy
            name,gross,net           | Ann Cy
            net,name,gross           | Ann Cy
            """)
    void knowsTheHeaderOfAJoinedFile(String header, String names) throws IOException {
        Runs<Row> run =
                Tables.CSV.read(folder, "name,net,gross / Ann,1,2 / " + header + " / Bo,3,4 / name,net,gross / Cy,5,6");

        assertThat(run.items()).map(row -> row.get("name")).containsExactly((Object[]) names(names));
    }

    @Test
    void oneWordAmongNumbersIsDataWithANotice() throws IOException {
        Runs<Row> run = Tables.CSV.read(folder, "name,qty / Ann,1 / Bo,2 /  / Cy,many / Di,9");

        assertThat(run.items()).hasSize(4);
        assertThat(run.result().notices()).anyMatch(text -> text.contains("may be a header, on line 5"));

        run = Tables.CSV.read(folder, "Fruit,Price / Apple,sold out / Pear,2 / Fig,9");
        assertThat(run.items()).hasSize(3);
        assertThat(run.result().notices()).singleElement().asString().contains("may be a header, on line 2");
    }

    private static String[] names(String expected) {
        return expected == null ? new String[0] : expected.split(" ");
    }
}
