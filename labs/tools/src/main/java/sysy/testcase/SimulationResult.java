package sysy.testcase;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.Optional;
import sysy.sim.Executable;
import sysy.sim.Fault;
import sysy.sim.RunOptions;
import sysy.sim.RunResult;
import sysy.sim.Simulator;

/**
 * One run of a case in the simulator.
 *
 * @param difference how the output departs from the expected one, if the program ran to its end
 */
public record SimulationResult(RunResult result, Optional<String> difference) {
    public static SimulationResult of(Executable executable, TestCase testCase, RunOptions options) {
        ExpectedOutput expected = testCase.getExpectedOutput();
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        RunResult result = Simulator.run(executable, new ByteArrayInputStream(testCase.readInput()), output, options);
        return new SimulationResult(
                result,
                result.fault().isPresent()
                        ? Optional.empty()
                        : expected.findDifference(ProgramOutput.of(output.toByteArray(), result.exitCode())));
    }

    /** Returns the fault or the output difference, or empty if the run passed. */
    public Optional<String> describeFailure() {
        return result.fault().map(Fault::toString).or(() -> difference);
    }
}
