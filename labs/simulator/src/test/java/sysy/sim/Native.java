package sysy.sim;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * Runs the native toolchain and qemu, the simulator's test oracle, in one working directory. A test is
 * skipped if a tool is missing.
 */
final class Native {
    static final Path CASES = Path.of("../../test-cases");

    private static final Path RUNTIME = Path.of("../../labs/devtools/src/main/resources/sysy/bench/runtime");
    private static final Path RESOURCES = Path.of("src/test/resources");
    private static final String GCC = "aarch64-linux-gnu-gcc";
    private static final String FLAGS = "-S -w -o - -x c++ -march=armv8-a -mtune=cortex-a55 -fwrapv -ffp-contract=off"
            + " -fno-exceptions -fno-operator-names -fno-pie -fno-stack-protector";

    /** How a program ended under qemu, and how many of its own instructions ran. */
    record Result(String output, int exitCode, long instructions) {}

    private record ProcessResult(int status, String output, String errors) {}

    private final Path directory;

    Native(Path directory) {
        this.directory = directory;
    }

    static List<Path> listPrograms(Path root) throws IOException {
        try (Stream<Path> files = Files.walk(root)) {
            return files.filter(file -> file.toString().endsWith(".sy"))
                    .sorted()
                    .toList();
        }
    }

    /** Returns the contents of the sibling of {@code program} with {@code extension}; empty if it does not exist. */
    static String readSiblingFile(Path program, String extension) throws IOException {
        Path file = program.resolveSibling(program.getFileName().toString().replaceFirst("sy$", extension));
        return Files.exists(file) ? readFile(file) : "";
    }

    /** Compiles SysY as C++, with a compiler named like {@code gcc-O2} or {@code clang-O3}. */
    String compile(String compiler, Path program) throws IOException, InterruptedException {
        String command = compiler.startsWith("gcc")
                ? "aarch64-linux-gnu-g++ -fsingle-precision-constant -fpermissive"
                : "clang-19 --target=aarch64-linux-gnu -cl-single-precision-constant -Wno-c++11-narrowing"
                        + " -fbracket-depth=4096 -fno-addrsig";
        String level = compiler.substring(compiler.indexOf('-'));
        String source = readFile(RUNTIME.resolve("sysy.h")) + "#line 1\n" + readFile(program);
        return runTool(source, String.join(" ", command, level, FLAGS, "-"));
    }

    /** Links with the runtime, and runs under qemu with a plugin that counts instructions in the program's section. */
    Result run(String assembly, String input) throws IOException, InterruptedException {
        if (!Files.exists(directory.resolve("runtime.o"))) {
            runTool(readFile(RESOURCES.resolve("count.c")), "gcc -O1 -shared -fPIC -o count.so -x c -");
            runTool(readFile(RUNTIME.resolve("sysy.c")), GCC + " -O1 -c -o runtime.o -x c -");
            Files.writeString(directory.resolve("program.ld"), readFile(RESOURCES.resolve("program.ld")));
        }
        runTool(assembly, GCC + " -c -o program.o -x assembler -");
        // The linker's errata workarounds would add instructions.
        runTool(
                "",
                GCC + " -static -s -mno-fix-cortex-a53-843419 -mno-fix-cortex-a53-835769"
                        + " -Wl,-T,program.ld program.o runtime.o -o program");
        String[] section = runTool("", "aarch64-linux-gnu-objdump -h -j .program program")
                .replaceFirst("(?s).* \\.program +", "")
                .split(" +", 3);
        ProcessResult run = runProcess(
                input,
                "qemu-aarch64 -s 512M -cpu cortex-a53 -plugin ./count.so,size=" + section[0] + ",start=" + section[1]
                        + " program");
        return new Result(
                run.output(), run.status(), Long.parseLong(run.errors().replaceFirst("(?s).*executed ", "")));
    }

    /** Runs a command that must succeed, and returns its standard output. */
    String runTool(String input, String command) throws IOException, InterruptedException {
        ProcessResult result = runProcess(input, command);
        assertEquals(0, result.status(), command + "\n" + result.errors());
        return result.output();
    }

    private ProcessResult runProcess(String input, String command) throws IOException, InterruptedException {
        List<String> arguments = new ArrayList<>(List.of(command.split(" ")));
        Path in = Files.writeString(directory.resolve("in"), input, StandardCharsets.ISO_8859_1);
        Path out = directory.resolve("out");
        Path errors = directory.resolve("errors");
        Process process;
        try {
            process = new ProcessBuilder(arguments)
                    .directory(directory.toFile())
                    .redirectInput(in.toFile())
                    .redirectOutput(out.toFile())
                    .redirectError(errors.toFile())
                    .start();
        } catch (IOException e) {
            assumeTrue(Boolean.getBoolean("kit.requireNative"), arguments.getFirst() + " is not installed");
            throw e;
        }
        try {
            assertTrue(process.waitFor(20, TimeUnit.MINUTES), command + " does not end");
        } finally {
            process.destroyForcibly();
        }
        return new ProcessResult(process.exitValue(), readFile(out), readFile(errors));
    }

    private static String readFile(Path file) throws IOException {
        return Files.readString(file, StandardCharsets.ISO_8859_1);
    }
}
