package sysy.driver;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code --profile-generate} and {@code --profile-use}. */
class ProfileTest {
    /** The heuristics predict that an equality is false. In this program it is true in 90% of executions. */
    private static final String MISPREDICTED_PROGRAM = """
            int seen[16];
            int complain(int n) {
                putint(n); putch(32); putint(n * 3); putch(32); putint(n * 5); putch(32); putint(n * 7); putch(10);
                return n;
            }
            int tally(int i) {
                if (i % 10 / 9 == 0) {
                    seen[i % 16] = seen[i % 16] + 1;
                    return 1;
                }
                return 0;
            }
            int main() {
                int n = getint(), i = 0, sum = 0;
                if (n < 0) {
                    while (n < 0) { n = complain(n) + 1; putch(n % 7 + 72); putch(n % 5 + 72); putch(n % 3 + 72); }
                    return 1;
                }
                while (i < n) { sum = sum + tally(i); i = i + 1; }
                putint(sum + seen[3]);
                return 0;
            }
            """;

    @TempDir
    Path directory;

    private Path program;
    private Path profile;

    @BeforeEach
    void writeProgram() throws IOException {
        program = Files.writeString(directory.resolve("surprise.sy"), MISPREDICTED_PROGRAM);
        profile = directory.resolve("surprise.profile");
    }

    @Test
    void recordsBranchAndCallCounts() throws IOException {
        assertEquals(new Invocation(0, "95", ""), recordProfile("100"));
        assertEquals("""
                sysy-profile 1
                function complain
                function tally
                  branch 90 10
                function main
                  branch 0 1
                  branch 0 0
                  branch 100 1
                    first 1 0
                  call getint 1
                  call putint 1
                  call tally 100
                """, Files.readString(profile).replaceAll(" \\p{XDigit}{8}\n", "\n"));
    }

    @Test
    void runsAddUpInOneFileOrAcrossSeveral() throws IOException {
        recordProfile("100");
        Path first = Files.copy(profile, directory.resolve("first.profile"));
        recordProfile("100");
        assertTrue(Files.readString(profile).contains("branch 180 20"));
        assertEquals(
                Invocation.of("--emit-ir", "--profile-use", profile, program),
                Invocation.of("--emit-ir", "--profile-use", first, "--profile-use", first, program));
    }

    @Test
    void samplingComesCloseToTheExactCounts() throws IOException {
        recordProfile("200000", "--profile-period", 500);
        var counts = Pattern.compile("tally \\w+\n  branch (\\d+) (\\d+)").matcher(Files.readString(profile));
        assertTrue(counts.find());
        assertEquals(180_000, Long.parseLong(counts.group(1)), 18_000);
        assertEquals(20_000, Long.parseLong(counts.group(2)), 2_000);
        assertNotEquals("180000", counts.group(1));
    }

    @Test
    void measuredProbabilitiesSurviveInliningAndTheIrsText() throws IOException {
        recordProfile("1000");
        String ir = Invocation.of("-O1", "--emit-ir", "--profile-use", profile, program)
                .out();
        assertTrue(ir.matches("(?s).*i32 (900000, i32 100000|100000, i32 900000)}, !measured.*"), ir);
        Path saved = Files.writeString(directory.resolve("saved.ll"), ir);
        assertEquals(ir, Invocation.of("-O0", "--emit-ir", saved).out());
    }

    @Test
    void splitsColdCodeAndPreservesResult() throws IOException {
        recordProfile("1000");
        Path assembly = directory.resolve("split.s");
        Path mir = directory.resolve("split.mir");
        assertEquals(
                new Invocation(0, "", ""),
                Invocation.of("--verify-each", "--profile-use", profile, program, "-o", assembly));
        Invocation.of("--emit-mir", "--profile-use", profile, program, "-o", mir);
        assertTrue(Files.readString(assembly).contains("main.cold:"));
        assertEquals(Files.readString(assembly), Invocation.of(mir).out());
        for (String input : List.of("-3", "50")) {
            assertEquals(Invocation.withInput(input, "--run", program), Invocation.withInput(input, "--run", assembly));
        }
    }

    /** The second input gives a length beyond the array, which is valid because the search ends first. */
    @Test
    void hoistedSearchLoadsStayInBounds() throws IOException {
        Files.writeString(program, """
                int data[1000];
                int main() {
                    int length = getint(), place = getint(), i = 0;
                    data[place] = 7;
                    while (i < length && data[i] != 7) { i = i + 1; }
                    putint(i);
                    return 0;
                }
                """);
        assertProfileReducesCycles("1000 998", "2000000000 999", "0 0", "1000 3");
    }

    /**
     * The other inputs have a negative or zero stride, start past the bound or overflow, so the computed trip
     * count does not apply.
     */
    @Test
    void unrollsHotLoopWithVariableStride() throws IOException {
        Files.writeString(program, """
                int main() {
                    int i = getint(), bound = getint(), stride = getint(), sum = 0;
                    while (i <= bound) { sum = sum + i; i = i + stride; }
                    putint(sum);
                    return i % 100;
                }
                """);
        assertProfileReducesCycles(
                "3 5000 7",
                "0 6 7",
                "0 7 7",
                "0 55 7",
                "0 56 7",
                "9 2 0",
                "-40 40 3",
                "5 9 -100000000",
                "0 1073741823 1073741824",
                "1000000000 2000000000 700000000");
    }

    /**
     * Asserts that a profile of {@code trainingInput} reduces its cycle count by more than 30%, and preserves the
     * results for {@code trainingInput} and {@code others}.
     */
    private void assertProfileReducesCycles(String trainingInput, String... others) throws IOException {
        recordProfile(trainingInput);
        Path stats = directory.resolve("stats.json");
        Invocation.withInput(trainingInput, "--run", "--stats", stats, program);
        long plain = Invocation.readStatistic("cycles", stats);
        for (String input :
                Stream.concat(Stream.of(others), Stream.of(trainingInput)).toList()) {
            assertEquals(
                    Invocation.withInput(input, "--run", "-O0", program),
                    Invocation.withInput(
                            input, "--run", "--verify-each", "--stats", stats, "--profile-use", profile, program));
        }
        assertTrue(Invocation.readStatistic("cycles", stats) < 0.7 * plain);
    }

    @Test
    void reportsStaleAndUnknownFunctions() throws IOException {
        recordProfile("100");
        Files.writeString(
                program,
                "// A new line.\n" + MISPREDICTED_PROGRAM.replace("/ 9", "/ 5").replace("complain", "grumble"));
        Invocation run = Invocation.withInput("100", "--run", "--profile-use", profile, program);
        assertEquals(Invocation.withInput("100", "--run", program).out(), run.out());
        assertEquals(2, run.err().lines().count(), run.err());
        assertTrue(run.err().contains("the profile of tally is stale"), run.err());
        assertTrue(run.err().contains("the profile has no function grumble"), run.err());
    }

    @ParameterizedTest
    @CsvSource({"0 0", "0 999999999999999", "999999999999999 0", "1 1"})
    void wrongCountsCannotChangeTheResult(String counts) throws IOException {
        recordProfile("100");
        Files.writeString(profile, Files.readString(profile).replaceAll("branch .*", "branch " + counts));
        assertEquals(
                new Invocation(0, "95", ""),
                Invocation.withInput("100", "--run", "--verify-each", "--profile-use", profile, program));
    }

    @Test
    void ignoresBomAndWhitespace() throws IOException {
        recordProfile("100");
        Invocation clean = Invocation.of("--profile-use", profile, program);
        Files.writeString(
                profile,
                "\uFEFF" + Files.readString(profile).replace(" ", " \t").replace("\n", " \r\n\r\n"));
        assertEquals(clean, Invocation.of("--profile-use", profile, program));
    }

    @ParameterizedTest
    @CsvSource({
        "sysy-profile 2, 1",
        "int main() {}, 1",
        "sysy-profile 1|branch 1 2, 2",
        "sysy-profile 1|function f 00000000|branch -1 2, 3"
    })
    void invalidProfileIsRejectedAndKept(String lines, int wrongLine) throws IOException {
        String text = lines.replace('|', '\n');
        Files.writeString(profile, text);
        Invocation run = recordProfile("100");
        assertEquals(1, run.status());
        assertTrue(run.err().startsWith(profile + ":" + wrongLine + ":1: error: "), run.err());
        assertEquals(text, Files.readString(profile));
    }

    private Invocation recordProfile(String input, Object... options) {
        return Invocation.withInput(
                input,
                Stream.concat(Stream.of("--run", "--profile-generate", profile, program), Stream.of(options))
                        .toArray());
    }
}
