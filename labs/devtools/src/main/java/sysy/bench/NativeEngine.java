package sysy.bench;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import sysy.testcase.ExpectedOutput;
import sysy.testcase.ProgramOutput;
import sysy.testcase.TestCase;
import sysy.util.FileUtils;
import sysy.util.Subprocess;
import sysy.util.TempDirectory;
import sysy.util.TextFormat;

/** Links with the GNU toolchain and the kit's C runtime, and runs natively on AArch64 Linux or else under QEMU. */
public final class NativeEngine implements ExecutionEngine {
    private static final String STACK_BYTES = String.valueOf(1 << 30);

    private final boolean isAarch64Host = System.getProperty("os.arch").equals("aarch64")
            && System.getProperty("os.name").equals("Linux");
    private final Duration timeout;
    private final TempDirectory tempDirectory;
    private final String runtimeObjectFile;

    /**
     * Compiles the C runtime. Throws a {@link sysy.util.CommandException} that names the packages to install if a
     * tool is missing.
     */
    public NativeEngine(Duration timeout) {
        Toolchain.requireInstalled(isAarch64Host ? List.of(Toolchain.GCC) : List.of(Toolchain.GCC, Toolchain.QEMU));
        this.timeout = timeout;
        this.tempDirectory = TempDirectory.create();
        this.runtimeObjectFile = tempDirectory.path().resolve("runtime.o").toString();
        Toolchain.GCC.run(
                List.of("-O2", "-c", "-o", runtimeObjectFile, "-x", "c", "-"),
                FileUtils.readResource("bench/runtime/sysy.c"));
    }

    @Override
    public Optional<String> run(String assembly, TestCase testCase) {
        ExpectedOutput expected = testCase.getExpectedOutput();
        try (TempDirectory runDirectory = tempDirectory.createSubdirectory()) {
            String program = runDirectory.path().resolve("program").toString();
            Toolchain.GCC.run(
                    List.of("-static", "-march=armv8-a", "-o", program, runtimeObjectFile, "-x", "assembler", "-"),
                    assembly);
            List<String> command = isAarch64Host
                    ? List.of("sh", "-c", "ulimit -s hard; ulimit -c 0; exec \"$0\"", program)
                    : List.of(
                            "sh",
                            "-c",
                            "ulimit -c 0; exec \"$@\"",
                            "sh",
                            Toolchain.QEMU.findExecutable(),
                            "-s",
                            STACK_BYTES,
                            program);
            Subprocess result = Subprocess.run(command, testCase.readInput(), timeout);
            if (result.getStatus() == Subprocess.TIMED_OUT) {
                return Optional.of("still running after " + timeout.toSeconds() + " s");
            }
            // An exit status above 128 may be main's return value rather than a signal. Only a normal exit prints
            // the timers' TOTAL line.
            String crashMessage = result.getErrorOutput().contains("TOTAL")
                    ? ""
                    : "\n  " + TextFormat.getFirstLine(result.getErrorOutput());
            return expected.findDifference(ProgramOutput.of(result.getOutput(), result.getStatus()))
                    .map(text -> text + crashMessage.stripTrailing());
        }
    }

    @Override
    public void close() {
        tempDirectory.close();
    }
}
