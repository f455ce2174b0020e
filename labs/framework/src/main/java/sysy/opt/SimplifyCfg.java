package sysy.opt;

import java.util.ArrayList;
import java.util.List;
import sysy.ir.BasicBlock;
import sysy.ir.Constant;
import sysy.ir.Function;
import sysy.ir.FunctionTransform;
import sysy.ir.Instruction;
import sysy.ir.Op;
import sysy.ir.Phi;
import sysy.ir.Terminator;
import sysy.ir.Use;
import sysy.ir.Value;
import sysy.ir.transform.CfgUpdater;

/**
 * CFG simplification: folds constant branches, removes unreachable blocks, merges a block into its only predecessor
 * and bypasses empty blocks.
 */
public final class SimplifyCfg implements FunctionTransform {
    @Override
    public void run(Function function) {
        boolean changed = true;
        while (changed) {
            CfgUpdater.removeUnreachableBlocks(function);
            changed = false;
            for (BasicBlock block : function.blocks()) {
                if (block.isTerminated()) {
                    changed |= foldBranch(block);
                    while (mergeSuccessor(block)) {
                        changed = true;
                        foldBranch(block);
                    }
                }
            }
            // In reverse order, so that each edge into nested joins is redirected to the outermost
            // join only once.
            for (int i = function.blocks().size() - 1; i >= 0; i--) {
                BasicBlock block = function.blocks().get(i);
                changed |= block.isTerminated() && bypassEmptyBlock(block);
            }
        }
    }

    private static boolean foldBranch(BasicBlock block) {
        Terminator branch = block.terminator();
        if (!branch.is(Op.BRANCH)) {
            return false;
        }
        if (branch.condition() instanceof Instruction not
                && not.is(Op.XOR)
                && not.operand(1).isConstant(1)) {
            branch.invert(not.operand(0));
        }
        if (!(branch.condition() instanceof Constant constant)) {
            return false;
        }
        CfgUpdater.replaceBranchWithJump(block, branch.target(constant.isZero() ? 1 : 0));
        return true;
    }

    static boolean mergeSuccessor(BasicBlock block) {
        Terminator jump = block.terminator();
        if (!jump.is(Op.JUMP) || jump.target(0) == block || jump.target(0).onlyPredecessor() == null) {
            return false;
        }
        BasicBlock successor = jump.target(0);
        for (Phi phi : successor.phis()) {
            // A block that has just become unreachable can hold a phi of itself.
            phi.replaceWith(phi.operand(0) == phi ? Constant.zero(phi.type()) : phi.operand(0));
        }
        jump.erase();
        CfgUpdater.moveTail(successor.first(), block);
        return true;
    }

    private static boolean bypassEmptyBlock(BasicBlock block) {
        Terminator jump = block.terminator();
        if (!jump.is(Op.JUMP)
                || block.firstAfterPhis() != jump
                || jump.target(0) == block
                || !hasOnlySuccessorPhiUses(block)) {
            return false;
        }
        BasicBlock target = jump.target(0);
        List<Phi> phis = target.phis();
        boolean changed = false;
        for (BasicBlock predecessor : List.copyOf(block.predecessors())) {
            List<Value> values = new ArrayList<>();
            for (Phi phi : phis) {
                values.add(block.incoming(phi.valueFrom(block), predecessor));
            }
            if (!predecessor.successors().contains(target)) {
                for (int i = 0; i < phis.size(); i++) {
                    phis.get(i).add(predecessor, values.get(i));
                }
                CfgUpdater.removePhiOperands(block, predecessor);
                predecessor.terminator().replaceTarget(block, target);
                changed = true;
            } else if (values.equals(
                    phis.stream().map(phi -> phi.valueFrom(predecessor)).toList())) {
                CfgUpdater.replaceBranchWithJump(predecessor, target);
                changed = true;
            }
        }
        return changed;
    }

    /** Returns whether the phis of {@code block} are used only by the phis of its successor. */
    private static boolean hasOnlySuccessorPhiUses(BasicBlock block) {
        for (Phi phi : block.phis()) {
            for (Use use : phi.uses()) {
                if (!(use.user() instanceof Phi) || use.block() != block) {
                    return false;
                }
            }
        }
        return true;
    }
}
