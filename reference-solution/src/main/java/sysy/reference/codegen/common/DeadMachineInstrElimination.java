package sysy.reference.codegen.common;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import sysy.aarch64.Effect;
import sysy.aarch64.PhysReg;
import sysy.aarch64.Reg;
import sysy.mir.Block;
import sysy.mir.Instr;
import sysy.mir.LiveSet;
import sysy.mir.Liveness;
import sysy.mir.MirFunction;

/** Dead code elimination (DCE) on machine instructions, based on liveness. */
public final class DeadMachineInstrElimination {
    private DeadMachineInstrElimination() {}

    /** Removes the dead instructions that match {@code candidates}, and returns whether it removed any. */
    public static boolean removeDeadInstructions(MirFunction function, Liveness liveness, Predicate<Instr> candidates) {
        LiveSet live = new LiveSet(function);
        boolean hasChanged = false;
        for (Block block : function.blocks()) {
            live.reset(liveness.liveOut(block));
            boolean areFlagsLive = false;
            List<Instr> kept = new ArrayList<>();
            for (int i = block.instructions().size() - 1; i >= 0; i--) {
                Instr instr = block.instructions().get(i);
                if (isNeeded(instr, live, areFlagsLive) || !candidates.test(instr)) {
                    kept.add(instr);
                    live.stepBack(instr);
                    areFlagsLive = instr.has(Effect.READS_FLAGS) || (areFlagsLive && !instr.has(Effect.SETS_FLAGS));
                } else {
                    hasChanged = true;
                }
            }
            block.setInstructions(kept.reversed());
        }
        return hasChanged;
    }

    private static boolean isNeeded(Instr instr, LiveSet live, boolean areFlagsLive) {
        for (Reg reg : instr.defs()) {
            if (reg == PhysReg.SP || live.contains(reg)) {
                return true;
            }
        }
        return instr.has(Effect.STORES)
                || instr.isCall()
                || instr.isTerminator()
                || (areFlagsLive && instr.has(Effect.SETS_FLAGS));
    }
}
