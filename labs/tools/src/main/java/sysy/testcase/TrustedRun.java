package sysy.testcase;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.Optional;
import sysy.frontend.Frontend;
import sysy.mir.MirModule;
import sysy.pipeline.Options;
import sysy.pipeline.Pipeline;
import sysy.pipeline.Track;
import sysy.sim.Executable;
import sysy.sim.Fault;
import sysy.sim.RunOptions;
import sysy.sim.RunResult;
import sysy.sim.Simulator;

/**
 * A run of a case with the baseline's selector at {@code -O0}, so that no optimization and neither track is involved.
 *
 * @param fault why the program did not run to its end, if it did not
 */
record TrustedRun(ProgramOutput output, Optional<Fault> fault) {
    /** A bound for a program that does not terminate. Baseline code executes many times more than optimized code. */
    private static final long FUEL = 1_000_000_000_000L;

    static TrustedRun execute(TestCase testCase) {
        Pipeline pipeline = new Pipeline(Options.of(Track.BASELINE, 0));
        MirModule module = pipeline.select(pipeline.optimize(Frontend.compile(testCase.readSource())));
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        RunResult result = Simulator.run(
                Executable.of(module),
                new ByteArrayInputStream(testCase.readInput()),
                output,
                RunOptions.DEFAULT.withFuel(FUEL));
        return new TrustedRun(ProgramOutput.of(output.toByteArray(), result.exitCode()), result.fault());
    }
}
