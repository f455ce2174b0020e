package sysy.reference.codegen.regalloc.linearscan;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;

import org.junit.jupiter.api.Test;
import sysy.aarch64.PhysReg;
import sysy.reference.codegen.regalloc.AllocationFixture;

/** The comments give each instruction's use slot and def slot. */
class LinearScanWalkerTest {
    @Test
    void blockedAllocationSpillsTheFurthestUse() {
        AllocationFixture fixture = allocate("""
                add %w0, w0, #1     // 0 1
                add %w1, w0, #2     // 2 3
                add %w2, w0, #3     // 4 5
                add w0, %w1, %w2    // 6 7
                add w0, w0, %w0     // 8 9
                ret(w0)
                """);
        assertEquals(PhysReg.X9, fixture.getRegister(0, 1));
        assertEquals(PhysReg.X10, fixture.getRegister(1, 6));
        assertEquals(PhysReg.X9, fixture.getRegister(2, 6));
        assertNull(fixture.getRegister(0, 6));
        assertNotNull(fixture.getRegister(0, 8));
    }

    @Test
    void inactiveIntervalSharesItsRegisterInALifetimeHole() {
        AllocationFixture fixture = allocate("""
                add %w0, w0, #1     // 0 1
                add %w1, w0, #2     // 2 3
                add %w2, %w0, #3    // 4 5
                add %w0, %w2, #4    // 6 7
                add w0, %w0, %w1    // 8 9
                ret(w0)
                """);
        assertEquals(PhysReg.X9, fixture.getRegister(0, 1));
        assertEquals(PhysReg.X9, fixture.getRegister(2, 5));
        assertEquals(PhysReg.X9, fixture.getRegister(0, 7));
        assertEquals(PhysReg.X10, fixture.getRegister(1, 6));
    }

    private static AllocationFixture allocate(String instructions) {
        AllocationFixture fixture = AllocationFixture.withTwoRegisters(instructions);
        new LinearScanWalker(fixture.intervals, fixture.order, true).run(fixture.assignment);
        return fixture;
    }
}
