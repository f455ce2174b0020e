package sysy.sim;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import sysy.machine.Cpu;

/**
 * Differential test against qemu on the output of gcc and clang. By default, a sample of the test cases is
 * assigned to the compilers round-robin. {@code -Dsim.programs=DIR} compiles every program in DIR with
 * every compiler, and {@code -Dsim.assembly=DIR} runs their saved {@code NAME.s} instead.
 */
class AgreementTest {
    private static final List<String> COMPILERS =
            List.of("gcc-O3", "clang-O3", "gcc-O0", "clang-O2", "gcc-O2", "clang-O0", "gcc-O1", "clang-O1");
    private static final int STRIDE = 5;

    @TestFactory
    List<DynamicTest> outputExitCodeAndCountAgreeWithQemu(@TempDir Path directory) throws IOException {
        Native tools = new Native(directory);
        String programDirectory = System.getProperty("sim.programs");
        String assemblyDirectory = System.getProperty("sim.assembly");
        List<Path> programs = new ArrayList<>(
                Native.listPrograms(programDirectory == null ? Native.CASES : Path.of(programDirectory)));
        // These cannot be compiled as C++, because of size, identifiers or unspecified evaluation order.
        programs.removeIf(program ->
                assemblyDirectory == null && program.toString().matches(".*test-cases.*\\W(large|language)\\W.*"));
        List<DynamicTest> tests = new ArrayList<>();
        for (int i = 0; i < programs.size(); i += programDirectory == null ? STRIDE : 1) {
            Path program = programs.get(i);
            String name = program.getFileName().toString().replace(".sy", "");
            if (assemblyDirectory != null) {
                tests.add(dynamicTest(
                        name,
                        () -> assertMatchesQemu(
                                tools, Files.readString(Path.of(assemblyDirectory, name + ".s")), program)));
                continue;
            }
            for (String compiler :
                    programDirectory == null ? List.of(COMPILERS.get(i % COMPILERS.size())) : COMPILERS) {
                tests.add(dynamicTest(
                        name + " " + compiler,
                        () -> assertMatchesQemu(tools, tools.compile(compiler, program), program)));
            }
        }
        return tests;
    }

    private static void assertMatchesQemu(Native tools, String assembly, Path program)
            throws IOException, InterruptedException {
        String input = Native.readSiblingFile(program, "in");
        Native.Result expected = tools.run(assembly, input);
        Run run = Run.of(Run.assemble(assembly), input, RunOptions.DEFAULT.withCycles(Cpu.CORTEX_A55));
        long programInstructionCount =
                run.getStats().instructions() - run.getStats().libraryInstructions();
        assertEquals(
                expected,
                new Native.Result(run.output(), run.getExitCode(), programInstructionCount),
                program.toString());
    }
}
