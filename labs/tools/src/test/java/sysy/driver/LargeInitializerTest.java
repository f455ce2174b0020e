package sysy.driver;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Local arrays whose initializers are copied from a template. */
class LargeInitializerTest {
    @TempDir
    Path directory;

    private static String joinElements(int count, IntFunction<String> element) {
        return IntStream.range(0, count).mapToObj(element).collect(Collectors.joining(", "));
    }

    /** Row i is {-i, -i - 1}, except that a few rows start with a variable whose value is 0. */
    @ParameterizedTest
    @CsvSource({"-O0, int, n", "-O1, const float, 0", "-O2, float, n"})
    void millionNumbersCompileIn512Megabytes(String level, String type, String variable)
            throws IOException, InterruptedException {
        String rows = joinElements(500_000, i -> "{" + (i % 100_000 == 7 ? variable : -i) + ", " + (-i - 1) + "}");
        Path program = Files.writeString(directory.resolve("table.sy"), """
                int main() {
                  int n = getint();
                  %s a[500000][2] = {%s};
                  putint(a[n + 499999][0]); putint(a[n + 400007][0]); putint(a[n + 400007][1]);
                }
                """.formatted(type, rows));
        assertEquals(
                new Invocation(0, "-4999990-400008", ""),
                SysycProcess.waitForExit(
                        SysycProcess.createBuilder("--run", level, program).start()));
    }

    /** Each iteration overwrites the array, which the next must initialize again. Its rows leave gaps of every size. */
    @ParameterizedTest
    @ValueSource(strings = {"-O0", "-O1", "-O2"})
    void sparseArrayIsInitializedOnEachIteration(String level) throws IOException {
        Path program = Files.writeString(directory.resolve("sparse.sy"), """
                int main() {
                  int iteration = getint();
                  while (iteration < 2) {
                    int a[4][6000] = {{%s, a[0][4999] + iteration}, {%s}, {}, {7, iteration}};
                    int i = 0, sum = 0;
                    while (i < 24000) { sum = sum + a[i / 6000][i %% 6000]; a[i / 6000][i %% 6000] = 9; i = i + 1; }
                    putint(sum); putch(32);
                    iteration = iteration + 1;
                  }
                }
                """.formatted(
                        joinElements(5000, i -> "1 + " + i), joinElements(20, _ -> "-1")));
        int sum = 5000 * 5001 / 2 + 5000 - 20 + 7;
        assertEquals(
                new Invocation(0, sum + " " + (sum + 2) + " ", ""),
                Invocation.withInput("0", "--run", "--verify-each", level, program));
    }
}
