package sysy.reference;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import sysy.frontend.Frontend;
import sysy.machine.Cpu;
import sysy.mir.Block;
import sysy.mir.MirFunction;
import sysy.mir.MirModule;
import sysy.mir.RegisterFile;
import sysy.pipeline.Options;
import sysy.pipeline.Pipeline;
import sysy.pipeline.Track;
import sysy.sim.Executable;
import sysy.sim.RunOptions;
import sysy.sim.RunResult;
import sysy.sim.Simulator;
import sysy.source.Source;
import sysy.task.Context;

/** Test fixtures for the reference solution: a context, and helpers that compile, run and format MIR. */
public final class Fixtures {
    private Fixtures() {}

    public static Context createContext(RegisterFile registers) {
        return new Context(
                registers, Cpu.CORTEX_A55, new sysy.reference.codegen.liveness.DataflowLiveness(), Optional.empty());
    }

    public static Options createOptions() {
        return Options.of(Track.REFERENCE, 1).withVerifyEach(true);
    }

    /** Compiles the SysY program {@code source} and returns its MIR after the pass {@code lastPass}. */
    public static MirModule compile(String source, Options options, String lastPass) {
        Pipeline pipeline = new Pipeline(options);
        return pipeline.resume(
                pipeline.select(pipeline.optimize(Frontend.compile(new Source("test.sy", source)))), lastPass);
    }

    /** The standard output and the simulator result of one run. */
    public record Run(String output, RunResult result) {}

    /** Runs a program that must exit normally. */
    public static Run run(MirModule module, String input) {
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        RunResult result = Simulator.run(
                Executable.of(module),
                new ByteArrayInputStream(input.getBytes(StandardCharsets.UTF_8)),
                output,
                RunOptions.DEFAULT.withFuel(50_000_000));
        assertEquals(Optional.empty(), result.fault());
        return new Run(output.toString(StandardCharsets.UTF_8), result);
    }

    /** Returns the labels and instructions of {@code function}, one per line, without metadata. */
    public static String formatListing(MirFunction function) {
        StringBuilder text = new StringBuilder();
        for (Block block : function.blocks()) {
            text.append(block).append(":\n");
            block.instructions().forEach(instr -> text.append(instr).append('\n'));
        }
        return text.toString();
    }
}
