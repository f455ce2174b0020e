package sysy.reference.codegen.sched;

import com.google.auto.service.AutoService;
import sysy.aarch64.Abi;
import sysy.aarch64.PhysRegs;
import sysy.mir.Block;
import sysy.mir.Cfg;
import sysy.mir.Liveness;
import sysy.mir.MirFunction;
import sysy.task.Context;
import sysy.task.MirPass;
import sysy.task.Task;

/**
 * Anti-dependence breaking: renames registers after allocation, so that false dependences do not constrain post-RA
 * scheduling.
 *
 * <p>An allocator reuses a register as soon as it is free, which links unrelated computations by anti-dependences
 * (WAR) and output dependences (WAW). This pass moves each block-local live range to the free register with the
 * greatest <em>clearance</em>: the distance in instructions to the nearest other use or def of that register, in
 * either direction. A partial write such as {@code movk} or {@code ins} is renamed with its reaching definition, so
 * it too is separated from unrelated writes.
 *
 * <p>The pass adds no saves. It uses only registers in the function's clobber set, and callee-saved registers where
 * they are dead. Function exits use the latter, so they are dead only between their save and their restore.
 */
@AutoService(MirPass.class)
public final class AntiDependenceBreaker implements MirPass {
    @Override
    public String name() {
        return "rename";
    }

    @Override
    public String title() {
        return "Anti-dependence breaking";
    }

    @Override
    public String after() {
        return Task.PEEPHOLE.toString();
    }

    @Override
    public void run(MirFunction function, Context context) {
        Liveness liveness = context.liveness(Cfg.of(function));
        PhysRegs candidateRegs = getRenameCandidates(function, context);
        for (Block block : function.blocks()) {
            new BlockRenamer(block.instructions(), liveness.liveOut(block).physical(), candidateRegs, context).run();
        }
    }

    /** Returns the registers that may be written wherever they are dead. */
    static PhysRegs getRenameCandidates(MirFunction function, Context context) {
        return context.registers().regs().intersect(function.clobbers().union(Abi.PRESERVED));
    }
}
