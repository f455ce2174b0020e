package sysy.sim;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.InputStream;
import java.io.OutputStream;
import org.junit.jupiter.api.Test;
import sysy.sim.Fault.Kind;

class LimitTest {
    @Test
    void fuelLimitIsExact() {
        Executable executable = Run.assemble("main: mov w0, #1000; loop: subs w0, w0, #1; b.ne loop; ret");
        assertEquals(
                2002,
                Run.of(executable, "", RunOptions.DEFAULT.withFuel(2002))
                        .getStats()
                        .instructions());
        for (long fuel : new long[] {2001, 1001, 1}) {
            Run run = Run.of(executable, "", RunOptions.DEFAULT.withFuel(fuel));
            assertEquals(Outcome.OUT_OF_FUEL, run.result().outcome());
            assertEquals(fuel, run.getStats().instructions());
        }
    }

    @Test
    void infiniteLoopReportsOutOfFuelLocation() {
        Fault fault = Run.of(Run.assemble("main: nop\nspin: b spin"), "", RunOptions.DEFAULT.withFuel(5_000_000))
                .getFault();
        assertEquals(Kind.OUT_OF_FUEL, fault.kind());
        assertEquals(2, fault.stack().getFirst().line());
    }

    @Test
    void memsetUsesFuel() {
        Executable executable = Run.assemble(
                "main: next: adr x0, big; mov w1, #0; mov x2, #0x10000; bl memset; b next; .comm big, 0x10000");
        Run run = Run.withPolicy(Run.COMPILED, executable, "", RunOptions.DEFAULT.withFuel(1_000_000));
        assertEquals(Kind.OUT_OF_FUEL, run.getFault().kind());
        assertEquals(1_000_000, run.getStats().instructions(), 5_000);
    }

    @Test
    void enforcesOutputLimit() {
        Run run = Run.of(
                Run.assemble("main: next: mov w0, #120; bl putch; b next"),
                "",
                RunOptions.DEFAULT.withOutputBytes(10_000));
        assertEquals("the program prints more than 10000 bytes", run.getFault().cause());
        assertEquals("x".repeat(10_000), run.output());
    }

    @Test
    void enforcesMemoryLimit() {
        Executable executable =
                Run.assemble("main: adr x0, big; next: str wzr, [x0], #128; b next; .comm big, 1000000000");
        Fault fault = Run.withPolicy(Run.COMPILED, executable, "", RunOptions.DEFAULT.withMemoryBytes(1 << 22))
                .getFault();
        assertEquals(Kind.MEMORY_LIMIT, fault.kind());
        assertEquals("the program needs more than 4194304 bytes of memory", fault.cause());
    }

    @Test
    void unwrittenGlobalsDoNotCountTowardMemoryLimit() {
        Executable sparse = Run.assemble("""
                main: adrp x0, big; add x0, x0, :lo12:big; mov x1, x0; mov w2, #1600; mov w3, #0
                write: str w2, [x0]; add x0, x0, #256, lsl #12; subs w2, w2, #1; b.ne write
                read: ldp w4, w5, [x1]; add w3, w3, w4; add w3, w3, w5; add x1, x1, #256, lsl #12; cmp x1, x0; b.ne read
                  mov w0, w3; mov x19, x30; bl putint; brk #0
                .comm big, 1700000000
                """);
        assertEquals(
                "1280800",
                Run.of(sparse, "", RunOptions.DEFAULT.withMemoryBytes(16 << 20)).output());
    }

    @Test
    void recursionMayFill256Megabytes() {
        RunResult result = runWithDefaultOptions("""
                main: mov w0, #0x800000
                .type down, %function
                  b down
                down: cbz w0, bottom
                  stp x19, x30, [sp, #-32]!; mov w19, w0; sub w0, w0, #1; bl down; eor w0, w0, w19; ldp x19, x30, [sp], #32
                bottom: ret
                """);
        assertEquals(Outcome.EXITED, result.outcome(), result.fault().toString());
        assertEquals(
                (1 << 23) + 1, result.counts().function("down").orElseThrow().calls());
    }

    @Test
    void infiniteRecursionOverflowsWithoutStackFrame() {
        Fault fault = runWithDefaultOptions("main: bl main").fault().orElseThrow();
        assertEquals(Kind.STACK_OVERFLOW, fault.kind());
        assertTrue(fault.omittedCalls() > 1_000_000 && fault.stack().size() < 20, fault.toString());
    }

    private static RunResult runWithDefaultOptions(String assembly) {
        return Simulator.run(
                Run.assemble(assembly),
                InputStream.nullInputStream(),
                OutputStream.nullOutputStream(),
                RunOptions.DEFAULT);
    }
}
