package sysy.sim;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import sysy.mir.text.MirParser;
import sysy.sim.jit.Dispatcher.Policy;
import sysy.source.Source;

/**
 * The result and output of a run. {@code of} runs both the interpreter and the JIT, and asserts equal
 * results.
 */
record Run(RunResult result, String output) {
    static final Policy INTERPRETED = new Policy(4_000, Long.MAX_VALUE, 0);
    static final Policy COMPILED = new Policy(3, 0, 0);

    static Run of(Executable executable, String input, RunOptions options) {
        Run interpreted = withPolicy(INTERPRETED, executable, input, options);
        assertEquals(interpreted, withPolicy(COMPILED, executable, input, options), "compiled code differs");
        return interpreted;
    }

    static Run of(Executable executable) {
        return of(executable, "", RunOptions.DEFAULT);
    }

    static Run withPolicy(Policy policy, Executable executable, String input, RunOptions options) {
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        byte[] bytes = input.getBytes(StandardCharsets.ISO_8859_1);
        RunResult result = Simulator.run(executable, new ByteArrayInputStream(bytes), output, options, policy);
        return new Run(result, output.toString(StandardCharsets.ISO_8859_1));
    }

    static Executable assemble(String text) {
        return Executable.assemble(new Source("test.s", text));
    }

    static Executable parseMir(String text) {
        return Executable.of(MirParser.parse(new Source("test.mir", "mir 1\n" + text)));
    }

    int getExitCode() {
        assertEquals("", result.fault().map(Fault::toString).orElse(""));
        return result.exitCode();
    }

    Fault getFault() {
        return result.fault().orElseThrow(() -> new AssertionError("the program ran to its end"));
    }

    Stats getStats() {
        return result.stats();
    }
}
