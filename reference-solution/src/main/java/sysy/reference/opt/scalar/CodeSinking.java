package sysy.reference.opt.scalar;

import java.util.List;
import org.jspecify.annotations.Nullable;
import sysy.ir.BasicBlock;
import sysy.ir.Function;
import sysy.ir.Instruction;
import sysy.ir.Op;
import sysy.ir.analysis.AliasAnalysis;
import sysy.ir.analysis.CfgAnalyses;
import sysy.ir.analysis.MemoryLocation;
import sysy.opt.MemoryTransform;

/**
 * Code sinking: moves a pure instruction or a load into the successor that dominates all its uses, if that
 * successor is in the same loop and its branch probability is at most 0.5. Instruction selection also sinks machine
 * instructions, but only this pass has the alias analysis needed to sink a load past a store.
 */
public final class CodeSinking implements MemoryTransform {
    private static final int MAX_USES = 16;
    private static final int MAX_SCAN_DISTANCE = 40;

    @Override
    public void run(Function function, AliasAnalysis aliasAnalysis) {
        CfgAnalyses cfg = CfgAnalyses.of(function);
        for (BasicBlock block : cfg.graph().reversePostorder()) {
            List<Instruction> instructions = block.successors().size() > 1 ? block.instructions() : List.of();
            for (Instruction instruction : instructions.reversed()) {
                if (instruction.op().isPure() || instruction.is(Op.LOAD)) {
                    BasicBlock successor = findSinkTarget(instruction, cfg);
                    if (successor != null
                            && (instruction.op().isPure() || isUnclobberedToBlockEnd(instruction, aliasAnalysis))) {
                        instruction.moveBefore(successor.firstAfterPhis());
                    }
                }
            }
        }
    }

    private static @Nullable BasicBlock findSinkTarget(Instruction instruction, CfgAnalyses cfg) {
        BasicBlock definingBlock = instruction.block();
        for (BasicBlock successor :
                instruction.useCount() <= MAX_USES ? definingBlock.successors() : List.<BasicBlock>of()) {
            if (successor.onlyPredecessor() == definingBlock
                    && definingBlock.terminator().probabilityOf(successor) <= 0.5
                    && cfg.loops().loopOf(successor) == cfg.loops().loopOf(definingBlock)
                    && instruction.uses().stream().allMatch(use -> cfg.dominates(successor, use.block()))) {
                return successor;
            }
        }
        return null;
    }

    /**
     * Returns whether no later instruction in the block may write the location that {@code load} reads. Returns
     * false if more than {@link #MAX_SCAN_DISTANCE} instructions follow it.
     */
    private static boolean isUnclobberedToBlockEnd(Instruction load, AliasAnalysis aliasAnalysis) {
        MemoryLocation location = MemoryLocation.of(load);
        Instruction instruction = load.next();
        for (int i = 0;
                i < MAX_SCAN_DISTANCE && instruction != null && !aliasAnalysis.mayWrite(instruction, location);
                i++) {
            instruction = instruction.next();
        }
        return instruction == null;
    }
}
