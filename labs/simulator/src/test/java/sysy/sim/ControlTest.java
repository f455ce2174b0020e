package sysy.sim;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import sysy.sim.ExecutionCounts.BlockCounts;
import sysy.sim.ExecutionCounts.Edge;
import sysy.sim.ExecutionCounts.FunctionCounts;

/** Tests jumps, calls and returns, and their execution counts and traces. */
class ControlTest {
    private static final Executable SQUARES = Run.assemble("""
            main: stp x19, x30, [sp, #-16]!
              mov w19, #10
            loop: mov w0, w19
              bl square
              subs w19, w19, #1
              b.ne loop
            done: ldp x19, x30, [sp], #16
              ret
            square: mul w0, w0, w0
              ret
            """);

    @Test
    void blocksEdgesAndInstructionsAreCounted() {
        ExecutionCounts counts = Run.of(SQUARES).result().counts();
        assertEquals(
                new BlockCounts(
                        "loop", 10, List.of(10L, 10L, 10L, 10L), List.of(new Edge("loop", 9), new Edge("done", 1))),
                counts.function("main").orElseThrow().block("loop").orElseThrow());
        FunctionCounts square = counts.function("square").orElseThrow();
        assertEquals(List.of(10L, 20L), List.of(square.calls(), square.stats().instructions()));
    }

    @Test
    void totalsAreCounted() {
        Stats stats = Run.of(SQUARES).getStats();
        assertEquals(
                List.of(64L, 1L, 1L, 2L, 10L, 9L),
                List.of(
                        stats.instructions(),
                        stats.loads(),
                        stats.stores(),
                        stats.stackAccesses(),
                        stats.moves(),
                        stats.takenBranches()));
    }

    @Test
    void traceStartsAtFunctionOrStep() {
        assertEquals(
                List.of(
                        "5 square:square mul w0, w0, w0 w0 = 100",
                        "6 square:square ret",
                        "7 main:loop subs w19, w19, #1 w19 = 9, nzcv = 0010"),
                collectTrace(Optional.of("square"), 0, 3));
        assertEquals(
                List.of("63 main:done ldp x19, x30, [sp], #16 x19 = ?, x30 = ?, sp = 0x1014002000"),
                collectTrace(Optional.empty(), 62, 1));
    }

    @Test
    void jumpTableDispatchesToLabels() {
        assertEquals(70, Run.of(Run.assemble("""
                main: mov w0, #0; mov w1, #20
                again: and w2, w1, #1; adrp x3, cases; add x3, x3, :lo12:cases; ldrb w2, [x3, w2, uxtw]
                  adr x3, even; add x3, x3, w2, sxtb #2; br x3
                even: add w0, w0, #5
                odd: add w0, w0, #1; subs w1, w1, #1; b.ne again; ret
                .section .rodata
                cases: .byte (even - even) / 4, (odd - even) / 4
                """)).getExitCode());
    }

    @Test
    void tailCallReturnsToOriginalCaller() {
        assertEquals(1, Run.of(Run.assemble("""
                .type even, %function; .type odd, %function
                main: mov w0, #10000; b even
                even: subs w0, w0, #1; b.mi yes; b odd; yes: mov w0, #1; ret
                odd: subs w0, w0, #1; b.mi no; b even; no: mov w0, #0; ret
                """)).getExitCode());
    }

    @Test
    void jitSplitsLoopThatExceedsMethodSize() {
        String body = "str w0, [sp, #8]; ldr w2, [sp, #8]; add w0, w2, #1\n".repeat(1_001);
        String program = "main: sub sp, sp, #16; mov w0, #0; mov w1, #50; loop:\n" + body
                + "subs w1, w1, #1; b.ne loop; add sp, sp, #16; ret";
        assertEquals(50 * 1_001 % 256, Run.of(Run.assemble(program)).getExitCode());
    }

    private static List<String> collectTrace(Optional<String> function, long step, long limit) {
        List<String> lines = new ArrayList<>();
        Trace trace = new Trace(line -> lines.add(line.replaceAll(" +", " ")), function, step, limit);
        assertEquals(
                1,
                Run.withPolicy(Run.COMPILED, SQUARES, "", RunOptions.DEFAULT.withTrace(trace))
                        .getExitCode());
        return lines;
    }
}
