package sysy.sim;

import java.util.OptionalLong;
import sysy.aarch64.Effect;
import sysy.aarch64.Opcode;
import sysy.aarch64.PhysReg;
import sysy.aarch64.RegOperand;
import sysy.mir.Instr;
import sysy.mir.Pseudos;
import sysy.mir.Region;
import sysy.sim.interpreter.RuntimeLibrary;

/** Accumulates executed instructions into {@link Stats}, and so defines each of its metrics. */
final class StatsAccumulator {
    private long instructions;
    private long cycles;
    private long loads;
    private long stores;
    private long spillLoads;
    private long spillStores;
    private long stackAccesses;
    private long moves;
    private long takenBranches;
    private long libraryInstructions;

    void add(Instr instr, long executionCount) {
        instructions += executionCount * Pseudos.length(instr);
        if (instr.accessesMemory()) {
            long spills = instr.notes().region().kind() == Region.Kind.STACK ? executionCount : 0;
            if (instr.has(Effect.LOADS)) {
                loads += executionCount;
                spillLoads += spills;
            } else {
                stores += executionCount;
                spillStores += spills;
            }
            stackAccesses += instr.slot() != null || instr.address().base().equals(RegOperand.SP) ? executionCount : 0;
        }
        moves += isMove(instr) ? executionCount : 0;
    }

    void add(RuntimeLibrary.Charge charge) {
        instructions += charge.instructions;
        libraryInstructions += charge.instructions;
        loads += charge.loads;
        stores += charge.stores;
    }

    void add(long cycleCount, long takenBranchCount) {
        cycles += cycleCount;
        takenBranches += takenBranchCount;
    }

    private static boolean isMove(Instr instr) {
        return instr.isCopy()
                || (instr.opcode() == Opcode.FMOV && !instr.reg(1).reg().equals(PhysReg.ZR));
    }

    Stats toStats(boolean hasCycles, boolean hasSpills) {
        return new Stats(
                instructions,
                hasCycles ? OptionalLong.of(cycles) : OptionalLong.empty(),
                loads,
                stores,
                hasSpills ? OptionalLong.of(spillLoads) : OptionalLong.empty(),
                hasSpills ? OptionalLong.of(spillStores) : OptionalLong.empty(),
                stackAccesses,
                moves,
                takenBranches,
                libraryInstructions);
    }
}
