package sysy.opt;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sysy.ir.BasicBlock;
import sysy.ir.Builder;
import sysy.ir.Instruction;
import sysy.ir.Op;
import sysy.ir.Phi;
import sysy.ir.Terminator;
import sysy.ir.Type;
import sysy.ir.Value;
import sysy.ir.analysis.LoadSafety;
import sysy.ir.analysis.MemoryLocation;
import sysy.ir.transform.CfgUpdater;

/**
 * A diamond or triangle in the CFG: a conditional branch whose arms rejoin after at most one block each. In a
 * triangle, the empty arm is represented by {@code head}.
 */
public record Diamond(BasicBlock head, BasicBlock ifTrue, BasicBlock ifFalse, BasicBlock join) {
    /** The cost of an instruction that is unsafe or unprofitable to speculate. */
    private static final int PROHIBITIVE_COST = 1000;

    /** In a chain of diamonds the join blocks grow, so merging each into its head would take quadratic time. */
    private static final int MAX_MERGED_BLOCK_SIZE = 256;

    public static @Nullable Diamond match(BasicBlock head) {
        if (!head.isTerminated() || !head.terminator().is(Op.BRANCH)) {
            return null;
        }
        BasicBlock first = head.terminator().target(0);
        BasicBlock second = head.terminator().target(1);
        BasicBlock afterFirst = getArmSuccessor(first);
        BasicBlock afterSecond = getArmSuccessor(second);
        if (afterFirst != null && afterFirst == afterSecond) {
            return new Diamond(head, first, second, afterFirst);
        }
        if (afterFirst == second) {
            return new Diamond(head, first, head, second);
        }
        return afterSecond == first ? new Diamond(head, head, second, first) : null;
    }

    private static @Nullable BasicBlock getArmSuccessor(BasicBlock arm) {
        boolean isSimpleArm = arm.onlyPredecessor() != null
                && arm.terminator().is(Op.JUMP)
                && !arm.first().is(Op.PHI);
        return isSimpleArm ? arm.terminator().target(0) : null;
    }

    /** Returns the instructions of both arms, without their terminators. */
    public List<Instruction> getArmInstructions() {
        List<Instruction> instructions = new ArrayList<>();
        for (BasicBlock arm : List.of(ifTrue, ifFalse)) {
            if (arm != head) {
                instructions.addAll(arm.instructions().subList(0, arm.size() - 1));
            }
        }
        return instructions;
    }

    /** Returns the approximate number of instructions that {@link #convertToSelects} would execute unconditionally. */
    public int computeSpeculationCost(LoadSafety loadSafety) {
        long cost = 0;
        for (Instruction instruction : getArmInstructions()) {
            boolean isDivision = instruction.op().isDivision() || instruction.is(Op.FDIV);
            boolean safe = instruction.isSpeculatable()
                    || (instruction.is(Op.LOAD) && loadSafety.canSpeculate(MemoryLocation.of(instruction), head));
            cost += !safe ? PROHIBITIVE_COST : isDivision ? 6 : 1;
        }
        for (Phi phi : join.phis()) {
            if (!phi.valueFrom(ifTrue).equals(phi.valueFrom(ifFalse))) {
                cost += phi.type().isVector() || phi.type() == Type.I1 ? PROHIBITIVE_COST : 1;
            }
        }
        return (int) Math.min(cost, PROHIBITIVE_COST);
    }

    /**
     * If-conversion: hoists both arms into the head and selects between their results. The emptied arms become
     * unreachable.
     */
    public void convertToSelects() {
        Terminator branch = head.terminator();
        for (Instruction instruction : getArmInstructions()) {
            instruction.moveBefore(branch);
        }
        Builder builder = Builder.before(branch);
        for (Phi phi : join.phis()) {
            Value a = phi.remove(ifTrue);
            Value b = phi.remove(ifFalse);
            phi.add(head, a.equals(b) ? a : builder.select(branch.condition(), a, b));
        }
        branch.erase();
        for (BasicBlock arm : List.of(ifTrue, ifFalse)) {
            if (arm != head) {
                CfgUpdater.eraseInstructions(arm);
            }
        }
        Builder.appendingTo(head, branch.line()).jump(join);
        if (join.size() <= MAX_MERGED_BLOCK_SIZE) {
            SimplifyCfg.mergeSuccessor(head);
        }
    }
}
