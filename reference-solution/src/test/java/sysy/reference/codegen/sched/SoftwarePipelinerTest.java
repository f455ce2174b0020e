package sysy.reference.codegen.sched;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import sysy.check.MirVerifier;
import sysy.machine.Cpu;
import sysy.mir.MirModule;
import sysy.mir.RegisterFile;
import sysy.mir.text.MirParser;
import sysy.reference.Fixtures;
import sysy.sim.Executable;
import sysy.sim.RunOptions;
import sysy.sim.RunResult;
import sysy.sim.Simulator;
import sysy.source.Source;

class SoftwarePipelinerTest {
    /**
     * Each iteration is a dependence chain of a load, a multiplication and a multiply-add, and updates its element
     * in place.
     */
    private static final String IN_PLACE = """
            ldr w3, [x1]
            mul w4, w3, w3
            madd w5, w4, w3, w3
            str w5, [x1], #4
            """;

    /** A loop-carried memory dependence: each iteration loads what the previous one stored. */
    private static final String RECURRENCE = """
            ldr w3, [x1], #4
            mul w4, w3, w3
            add w5, w4, #3
            str w5, [x1]
            """;

    private static final String WITH_FLAGS = """
            ldr w3, [x1, #4]!
            mul w4, w3, w3
            cmp w4, #50
            csel w5, w4, w3, gt
            mul w5, w5, w5
            str w5, [x1, #-4]
            """;

    @Test
    void overlapsIndependentIterations() {
        assertTrue(4 * simulateLoop(IN_PLACE, 60, true).stats().cycles().orElseThrow()
                < 3 * simulateLoop(IN_PLACE, 60, false).stats().cycles().orElseThrow());
    }

    @ParameterizedTest
    @ValueSource(strings = {IN_PLACE, RECURRENCE, WITH_FLAGS})
    void preservesResultAndAccessCountsForEveryTripCount(String body) {
        for (int tripCount : List.of(1, 2, 3, 4, 9)) {
            RunResult baseline = simulateLoop(body, tripCount, false);
            RunResult pipelined = simulateLoop(body, tripCount, true);
            assertEquals(baseline.exitCode(), pipelined.exitCode());
            assertEquals(baseline.stats().loads(), pipelined.stats().loads());
            assertEquals(baseline.stats().stores(), pipelined.stats().stores());
        }
    }

    /**
     * Runs {@code body} for {@code tripCount} iterations over an array. The exit code is a hash of the first ten
     * elements.
     */
    private static RunResult simulateLoop(String body, int tripCount, boolean isPipelined) {
        MirModule module = MirParser.parse(new Source("test.mir", """
                mir 1
                data words size 256 align 16
                  at 0 3 9 4 11 6 2 8 13 5 7
                function main framed {
                L0:
                adrp x6, words
                add x6, x6, :lo12:words
                mov x1, x6
                mov w2, #%d
                L1:
                sub w2, w2, #1
                %scbnz w2, L1 ; taken 0.99
                L2:
                mov w0, w5
                mov w2, #10
                L3:
                ldr w3, [x6], #4
                add w0, w3, w0, lsl #1
                eor w0, w0, w0, lsr #8
                sub w2, w2, #1
                cbnz w2, L3
                L4:
                ret(w0)
                }
                """.formatted(tripCount, body)));
        if (isPipelined) {
            new SoftwarePipeliner().run(module.functions().getFirst(), Fixtures.createContext(RegisterFile.FULL));
            assertEquals(List.of(), MirVerifier.verify(module));
        }
        RunResult result = Simulator.run(
                Executable.of(module),
                InputStream.nullInputStream(),
                OutputStream.nullOutputStream(),
                RunOptions.DEFAULT.withCycles(Cpu.CORTEX_A55).withCaches(false));
        assertEquals(Optional.empty(), result.fault());
        return result;
    }
}
