package sysy.sim;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The runtime library. */
class RuntimeTest {
    private static final String NUMBERS = """
            int main() {
              int n = getint();
              while (n > 0) {
                int i = getint();
                float f = getfloat();
                putint(i); putch(32); putfloat(f);
                putf(" %f %.0f %12.3f %-12.2e| %g %.10G %a %+08.2f %d %5d|%-5d|%05d %x %c%%\\n",
                     f, f, f, f, f, f, f, f, i, i, i, i, i, 65);
                putf("%f %f %f %f %f %f %f %f %f %d %d %d %d %d %d %d %d %f\\n", f, f, f, f, f, f, f, f, f, 1, 2, 3, 4, 5, 6, 7, i, f);
                putf("%s|%6s|%-6.2s|%*d|%.*f|%#x %#08X %#.0o %+.3d|%s\\n", "a", "b%d", "xyz", i % 9, i, i % 9, f, i, i, i, i, "end");
                putf("%.0a %.3A %020.15a %#.0a %#.0f %#.0e %#.3g %.0g\\n", f, f, f, f, f, f, f, f);
                n = n - 1;
              }
              return getch();
            }
            """;

    @Test
    void numbersAreReadAndPrintedAsGlibcDoes(@TempDir Path directory) throws IOException, InterruptedException {
        List<String> boundaryInputs = List.of(
                "0 0",
                "-0 -0.0",
                "+7 .5",
                "2147483647 2.5",
                "-2147483648 1e-45",
                "2147483648 3.4028235e38",
                "007 1e39",
                "99999999999999999999 -inf",
                "1 nan",
                "1 0x1.8p+1",
                "1 0X.AP-3",
                "1 1.",
                "1 16777217",
                "1 0x1p-149",
                "1\r\n1.00000005960464477539062500001",
                "1 999999.5",
                "1 0.0001",
                "1 1E+2");
        Random random = new Random(1);
        StringBuilder input = new StringBuilder(boundaryInputs.size() + 600 + "\n" + String.join("\n", boundaryInputs));
        for (int i = 0; i < 600; i++) {
            float value = i % 2 == 0 ? Float.intBitsToFloat(random.nextInt()) : random.nextInt(20_000) / 16f;
            input.append('\t').append(random.nextInt() >> i).append(' ');
            input.append(i % 3 == 0 ? Float.toHexString(value) : Float.toString(value));
        }
        Native tools = new Native(directory);
        String assembly = tools.compile("gcc-O1", Files.writeString(directory.resolve("numbers.sy"), NUMBERS));
        Native.Result expected = tools.run(assembly, input + "!");
        Run run = Run.of(Run.assemble(assembly), input + "!", RunOptions.DEFAULT);
        assertEquals(expected.output().lines().toList(), run.output().lines().toList());
        assertEquals('!', run.getExitCode());
    }

    @Test
    void putfPrintsStrings() {
        Run run = Run.of(Run.assemble("""
                main: str x30, [sp, #-16]!
                  adr x0, format; adr x1, word; mov x2, x1; mov w3, #7; bl putf
                  ldr x30, [sp], #16; mov w0, #0; ret
                .data; format: .asciz "%s|%4.2s|%d"; word: .asciz "abc"
                """));
        assertEquals("abc|  ab|7", run.output());
    }

    @Test
    void endOfInputYieldsZeroForNumbersAndMinusOneForGetch() {
        Run run = Run.of(Run.assemble("""
                main: str x30, [sp, #-32]!
                  mov w0, #9; str w0, [sp, #28]; add x0, sp, #16; bl getarray; add x1, sp, #16; bl putarray
                  bl getint; bl putint; bl getch; ldr x30, [sp], #32; ret
                """), "4 5 6", RunOptions.DEFAULT);
        assertEquals("4: 5 6 0 0\n0", run.output());
        assertEquals(255, run.getExitCode());
    }

    @Test
    void memoryFunctionsAcceptAnyAlignmentAndAreChargedBySize() {
        Run run = Run.of(Run.assemble("""
                main: str x30, [sp, #-16]!
                  adr x0, text+1; adr x1, text; mov x2, #5; bl memmove
                  adr x0, text+7; mov w1, #45; mov x2, #2; bl memset
                  adr x0, big; mov w1, #1; mov x2, #1600; bl memset
                  adr x0, text; bl putf; ldr x30, [sp], #16; mov w0, #0; ret
                .data; text: .asciz "abcdefghij"
                .comm big, 1600
                """));
        assertEquals("aabcdeg--j", run.output());
        assertEquals(3 * 14 + 100, run.getStats().libraryInstructions());
    }
}
