package sysy.reference.codegen.isel;

import java.util.Map;
import sysy.aarch64.Effect;
import sysy.aarch64.Reg;
import sysy.aarch64.VirtualReg;
import sysy.mir.Block;
import sysy.mir.Instr;
import sysy.mir.MirFunction;

/**
 * Machine SSA information: the registers that still behave as SSA values after phi elimination, so that their uses
 * can be moved. These are registers with a single definition, and phi registers, which count as defined at the top
 * of their block.
 */
final class MachineSsaInfo {
    private final int[] defCounts;
    private final Map<Reg, Block> phiBlocks;

    MachineSsaInfo(MirFunction function, Map<Reg, Block> phiBlocks) {
        this.defCounts = new int[function.regCount()];
        this.phiBlocks = phiBlocks;
        function.instructions().forEach(instr -> instr.defs().forEach(reg -> defCounts[reg.index()]++));
    }

    /** Returns the defining block of each phi register. */
    Map<Reg, Block> getPhiBlocks() {
        return phiBlocks;
    }

    boolean definesPhiRegister(Instr instr) {
        return instr.defs().stream().anyMatch(phiBlocks::containsKey);
    }

    /**
     * Returns whether {@code instr} computes the same result at any point that its operands' definitions dominate.
     * Copies are excluded, since they implement phis.
     */
    boolean isMovable(Instr instr) {
        return instr.defs().size() == 1
                && hasSingleDef(instr.defs().getFirst())
                && !definesPhiRegister(instr)
                && !instr.isCopy()
                && instr.uses().stream().allMatch(reg -> hasSingleDef(reg) || phiBlocks.containsKey(reg))
                && !instr.hasSideEffects()
                && !instr.has(Effect.READS_FLAGS)
                && (instr.isConstant() || !instr.has(Effect.LOADS));
    }

    boolean hasSingleDef(Reg reg) {
        return reg instanceof VirtualReg && defCounts[reg.index()] == 1;
    }
}
