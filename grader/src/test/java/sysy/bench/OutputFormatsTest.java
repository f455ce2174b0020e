package sysy.bench;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static sysy.grader.testing.Fixtures.KIT;
import static sysy.grader.testing.Fixtures.assertContains;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sysy.grader.suite.KitDirectory;
import sysy.grader.testing.Fixtures;
import sysy.testcase.ProgramOutput;
import sysy.testcase.TestCase;
import sysy.util.FileUtils;

/** Expected outputs without a status line. In the tables, a slash stands for a newline. */
class OutputFormatsTest {
    @TempDir
    Path directory;

    private void writeCase(String name, String output, int status, String outFile) {
        String program = "int main() { putf(\"%s\"); return %d; }".formatted(output.replace("/", "\\n"), status);
        Fixtures.writeFiles(directory, Map.of(name + ".sy", program, name + ".out", outFile.replace('/', '\n')));
    }

    /** Whether a run with this result passes as the first case in the directory. */
    private boolean passes(String output, int status) {
        byte[] bytes = output.replace('/', '\n').getBytes(StandardCharsets.UTF_8);
        TestCase testCase = TestCase.find(List.of(directory)).getFirst();
        return testCase.getExpectedOutput()
                .findDifference(ProgramOutput.of(bytes, status))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # output | status | .out file | output and status of a wrong run that matches another format
            12/      | 7      | 12/7/     | 12/7/  | 0
            ''       | 127    | 127       | 12     | 7
            ''       | 0      | 0         | 0      | 0
            12/7/    | 0      | 12/7/     | 12/7/  | 1
            12       | 7      | 127       | 1      | 27
            12       | 7      | 127       | 127    | 7
            1000/    | 3      | 1000/     | 100    | 0
            'a 1 '   | 0      | a 1 0/    | a 1 0  | 0
            done/    | 5      | done      | done   | 0
            """)
    void onlyTheSourcesOwnResultPasses(String output, int status, String outFile, String wrongOutput, int wrongStatus) {
        writeCase("a", output, status, outFile);
        assertEquals(List.of(true, false), List.of(passes(output, status), passes(wrongOutput, wrongStatus)));
    }

    @Test
    void suiteWithoutStatusLinesDoesNotReadLastNumberAsStatus() {
        writeCase("a", "0/", 0, "0/");
        writeCase("b", "done/", 0, "done/");
        writeCase("silent", "", 4, "");
        writeCase("standard", "12/", 7, "12/7/");
        assertEquals(List.of(true, false), List.of(passes("0/", 0), passes("", 0)));
        assertContains(Fixtures.runGrader(KIT, "check", directory).text(), "4 of 4 passed");
        assertEquals(0, Fixtures.runGrader(KIT, "bench", directory).status());
    }

    @Test
    void fileThatMatchesNoFormatIsNamedWithCause() {
        writeCase("a", "", 0, "\177ELF\2\1\1\0");
        writeCase("text", "done/", 0, "gone/");
        writeCase("joined", "done", 3, "done4");
        writeCase("negative", "", 255, "-1");
        assertContains(
                Fixtures.runGrader(KIT, "check", directory).text(),
                "a.out is not plain text: it is an ELF",
                "text.out does not end with a line that holds an exit status",
                "expected: gone",
                "followed by its status 3",
                "followed by its status 255",
                "0 of 4 passed");
    }

    @Test
    void instructorsCaseWithoutStatusLineIsGraded() {
        KitDirectory kit = Fixtures.createKit(
                directory,
                "[parts.allocate]\nweight = 1\ncases = ['allocation']\ncost = { instructions = 1 }\n",
                "public/allocation/swap_cycle");
        Path outFile = kit.getCasesDirectory(false).resolve("allocation/swap_cycle.out");
        String standard = FileUtils.readText(outFile).stripTrailing();
        FileUtils.write(outFile, standard.substring(0, standard.lastIndexOf('\n') + 1));
        assertContains(Fixtures.runGrader(kit, "grade", "--track", "reference").text(), "Score: 100.00 / 100");
    }
}
