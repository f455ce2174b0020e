package sysy.driver;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests the post-link optimizer, {@code sysyc --relayout}. */
class PostLinkOptimizerTest {
    private static final String MAIN = """
            .text
            .globl main
            main:
            stp x29, x30, [sp, -32]!
            bl getint
            bl f
            ldp x29, x30, [sp], 32
            ret
            """;

    /** Valid as SysY and as C. */
    private static final String COLLATZ = """
            int steps(int n) {
                int count = 0;
                while (n != 1) {
                    if (n % 2 == 0) { n = n / 2; } else if (n > 100000000) { return -1; } else { n = 3 * n + 1; }
                    count = count + 1;
                }
                return count;
            }
            int main() {
                int n = getint(), best = 0;
                while (n > 0) {
                    int length = steps(n);
                    if (length > best) { best = length; putint(n); putch(10); }
                    n = n - 1;
                }
                return best;
            }
            """;

    @TempDir
    Path directory;

    @Test
    void hotSuccessorFallsThrough() throws IOException {
        Path original = writeAssembly(MAIN + """
                f:
                mov w1, 0
                .Ltop: tst w0, 63
                bne .Lusual
                add w1, w1, 3
                b .Lnext
                .Lusual:
                add w1, w1, 1
                .Lnext:
                subs w0, w0, 1
                bne .Ltop
                mov w0, w1
                ret
                """);
        Path profile = recordProfile(original, "1000");
        Invocation rewriting = Invocation.of("--relayout", "--profile-use", profile, original, "-o", getOutputPath());
        assertTrue(rewriting.err().contains("rewrote 2 of 2 functions"), rewriting.err());
        assertTrue(rewriting.err().contains("taken branches 1999 -> "), rewriting.err());
        assertSameResults(original, "1", "64", "777");
        assertTrue(measureStatistic("takenBranches", getOutputPath(), "1000") < 1100);
    }

    @Test
    void unrollsHotSingleBlockLoop() throws IOException {
        Path original = writeAssembly(
                MAIN + "f:\nmov w1, 0\n.Ltop:\nadd w1, w1, w0\nsubs w0, w0, 1\nbne .Ltop\nmov w0, w1\nret\n");
        Invocation.of("--relayout", "--profile-use", recordProfile(original, "1000"), original, "-o", getOutputPath());
        assertSameResults(original, "1", "2", "777");
        assertTrue(measureStatistic("takenBranches", getOutputPath(), "1000") < 510);
    }

    @Test
    void balancedBranchKeepsDirection() throws IOException {
        Path original = writeAssembly(MAIN + """
                f:
                mov w1, 0
                .Ltop: tst w0, 3
                bne .Lnext
                add w1, w1, 3
                .Lnext:
                subs w0, w0, 1
                bne .Ltop
                mov w0, w1
                ret
                """);
        String text = Invocation.of("--relayout", "--profile-use", recordProfile(original, "1000"), original)
                .out();
        assertTrue(text.matches("(?s).*tst w0, 3\n\tb.ne \\S+\n(\\S+:\n)?\tadd w1.*"), text);
    }

    @Test
    void threadsJumpsAndRemovesUnreachableCode() throws IOException {
        String text = rewrite(
                "f:\ncbz w0, .La\nmov w0, 5\nret\nmov w0, 66\n.La:\nb .Lb\n.Lb:\nb .Lc\n.Lc:\nmov w0, 7\nret\n");
        assertFalse(text.contains("66") || text.contains("\tb "), text);
    }

    @Test
    void identicalFunctionsAreFolded() throws IOException {
        String text = rewrite("""
                f:
                str x30, [sp, -16]!
                bl g
                bl h
                add w0, w0, 1
                ldr x30, [sp], 16
                ret
                g:
                cbz w0, .Lg
                add w0, w0, 40
                .Lg: ret
                h:
                cbz w0, .Lh
                add w0, w0, 40
                .Lh: ret
                """);
        assertEquals(1, text.lines().filter(line -> line.contains("w0, 40")).count(), text);
        assertFalse(text.contains("bl h"), text);
    }

    @Test
    void tailCallEliminatesFrame() throws IOException {
        String text = rewrite(
                "f:\nstp x29, x30, [sp, -16]!\nmov x29, sp\nadd w0, w0, 2\nbl g\nldp x29, x30, [sp], 16\nret\ng:\nlsl w0, w0, 1\nret\n");
        assertTrue(text.contains("f:\n\tadd w0, w0, 2\n\tb g\n"), text);
    }

    @Test
    void removesOnlyRedundantSaves() throws IOException {
        String text = rewrite("""
                f:
                sub sp, sp, 16
                str x19, [sp]
                str x20, [sp, 8]
                add w20, w0, 1
                mul w0, w20, w20
                ldr x19, [sp]
                ldr x20, [sp, 8]
                add sp, sp, 16
                ret
                """);
        assertFalse(text.contains("x19"), text);
        assertTrue(text.contains("str x20") && text.contains("ldr x20"), text);
    }

    @Test
    void relaxesOutOfRangeBranch() throws IOException {
        Path original = writeAssembly(MAIN + "f:\ntbz w0, 0, .Lrare\nb .Lusual\n.Lrare:\nmov w0, 9\nret\n.Lusual:\n"
                + "add w0, w0, 1\n".repeat(9000) + "ret\n");
        Invocation.of("--relayout", "--profile-use", recordProfile(original, "1"), original, "-o", getOutputPath());
        assertTrue(Files.readString(getOutputPath()).contains("tbnz"));
        assertSameResults(original, "1", "2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            adr x1, .Lon/br x1/.Lon:/ret         | cannot follow 'adr x1, .Lon'
            cbz w0, 1f/add w0, w0, 1/1:/ret      | cannot follow 'cbz w0, 1f'
            add w0, w0, 1; ret                   | several statements
            add w0, w0, 1/.globl g/g:/ret        | control runs off its end
            """)
    void unsupportedFunctionIsKeptAndReported(String lines, String reason) throws IOException {
        String function = "f:\n" + lines.replace('/', '\n') + "\n";
        Invocation rewriting = Invocation.of("--relayout", writeAssembly(MAIN + function));
        assertTrue(rewriting.out().endsWith(function), rewriting.out());
        assertTrue(
                rewriting.err().contains("left f as it is: ") && rewriting.err().contains(reason), rewriting.err());
    }

    @Test
    void rejectsFileWithoutFunctions() throws IOException {
        Invocation rewriting = Invocation.of("--relayout", writeAssembly("int main() { return 0; }\n"));
        assertEquals(1, rewriting.status());
        assertTrue(rewriting.err().contains("there is no function"), rewriting.err());
    }

    @Test
    void optimizesSysycAssemblyWithProfileOfOtherInput() throws IOException {
        Path source = Files.writeString(directory.resolve("collatz.sy"), COLLATZ);
        assertTrue(countEliminatedTakenBranches(writeAssembly(
                        Invocation.of("-O1", "--disable", "layout", source).out()))
                > 0);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "aarch64-linux-gnu-gcc -O2",
                "aarch64-linux-gnu-gcc -O0",
                "clang-19 --target=aarch64-linux-gnu -O2"
            })
    void optimizesExternalCompilerAssembly(String compiler) throws IOException, InterruptedException {
        Path source = Files.writeString(
                directory.resolve("collatz.c"), "int getint(void); void putint(int), putch(int);\n" + COLLATZ);
        Path original = directory.resolve("original.s");
        List<String> command = new ArrayList<>(List.of(compiler.split(" ", -1)));
        command.addAll(List.of("-S", "-o", original.toString(), source.toString()));
        try {
            assertEquals(0, new ProcessBuilder(command).start().waitFor());
        } catch (IOException missing) {
            assumeTrue(Boolean.getBoolean("kit.requireNative"), command.getFirst() + " is not installed");
            throw missing;
        }
        assertTrue(countEliminatedTakenBranches(original) > 0);
    }

    private long countEliminatedTakenBranches(Path original) throws IOException {
        Invocation rewriting = Invocation.of(
                "--relayout", "--profile-use", recordProfile(original, "100"), original, "-o", getOutputPath());
        assertFalse(rewriting.err().contains("left") || rewriting.err().contains("warning"), rewriting.err());
        assertSameResults(original, "0", "900");
        return measureStatistic("takenBranches", original, "900")
                - measureStatistic("takenBranches", getOutputPath(), "900");
    }

    /** Rewrites a program whose {@code main} returns {@code f(getint())}, with a predicted profile. */
    private String rewrite(String functions) throws IOException {
        Path original = writeAssembly(MAIN + functions);
        assertEquals(
                0, Invocation.of("--relayout", original, "-o", getOutputPath()).status());
        assertSameResults(original, "0", "3");
        return Files.readString(getOutputPath());
    }

    private void assertSameResults(Path original, String... inputs) {
        for (String input : inputs) {
            Invocation expected = Invocation.withInput(input, "--run", original);
            assertEquals("", expected.err());
            assertEquals(expected, Invocation.withInput(input, "--run", getOutputPath()));
        }
    }

    private long measureStatistic(String name, Path assembly, String input) throws IOException {
        Path stats = directory.resolve("stats.json");
        Invocation.withInput(input, "--run", "--stats", stats, assembly);
        return Invocation.readStatistic(name, stats);
    }

    private Path recordProfile(Path assembly, String input) {
        Path profile = directory.resolve("run.profile");
        Invocation.withInput(input, "--run", "--profile-generate", profile, assembly);
        return profile;
    }

    private Path writeAssembly(String assembly) throws IOException {
        return Files.writeString(directory.resolve("original.s"), assembly);
    }

    private Path getOutputPath() {
        return directory.resolve("rewritten.s");
    }
}
