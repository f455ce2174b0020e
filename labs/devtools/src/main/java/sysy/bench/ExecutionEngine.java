package sysy.bench;

import java.util.Optional;
import sysy.sim.Executable;
import sysy.sim.RunOptions;
import sysy.source.Source;
import sysy.testcase.SimulationResult;
import sysy.testcase.TestCase;

/** Executes assembly and checks its result against a test case. */
public interface ExecutionEngine extends AutoCloseable {
    /**
     * Runs {@code assembly} on the input of {@code testCase}. Returns the failure message, or empty if it passes.
     */
    Optional<String> run(String assembly, TestCase testCase);

    @Override
    default void close() {}

    static ExecutionEngine createSimulator(RunOptions options) {
        return (assembly, testCase) -> SimulationResult.of(
                        Executable.assemble(new Source(testCase.getName() + ".s", assembly)), testCase, options)
                .describeFailure();
    }
}
