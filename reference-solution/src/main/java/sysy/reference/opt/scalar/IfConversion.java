package sysy.reference.opt.scalar;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sysy.ir.BasicBlock;
import sysy.ir.Builder;
import sysy.ir.Function;
import sysy.ir.FunctionTransform;
import sysy.ir.Instruction;
import sysy.ir.Op;
import sysy.ir.Phi;
import sysy.ir.Terminator;
import sysy.ir.Value;
import sysy.ir.transform.CfgUpdater;
import sysy.opt.CleanupPasses;
import sysy.opt.EarlyIfConversion;

/**
 * If-conversion: replaces branches with selects, using a larger speculation budget than {@code -O1} because a
 * branch misprediction costs about a dozen instructions. To expose more candidates, it merges stores to the same
 * address into one store after the join, and merges two conditional branches that have a common target.
 */
public final class IfConversion implements FunctionTransform {
    private static final int SPECULATION_BUDGET = 5;
    private static final int MAX_ITERATIONS = 6;

    @Override
    public void run(Function function) {
        CleanupPasses.run(function);
        boolean changed = true;
        for (int iteration = 0; iteration < MAX_ITERATIONS && changed; iteration++) {
            changed = false;
            for (BasicBlock block : List.copyOf(function.blocks())) {
                changed |= sinkCommonStores(block) || mergeBranchConditions(block);
            }
            CfgUpdater.removeUnreachableBlocks(function);
            changed |= EarlyIfConversion.convertDiamonds(function, SPECULATION_BUDGET);

            CleanupPasses.run(function);
        }
    }

    /**
     * Replaces stores to the same address at the end of every predecessor of {@code join} with one store of a phi
     * in {@code join}. Returns whether it did.
     */
    private static boolean sinkCommonStores(BasicBlock join) {
        List<Instruction> stores = new ArrayList<>();
        for (BasicBlock predecessor : join.predecessors()) {
            Instruction store = findTrailingStore(predecessor);
            if (store == null
                    || (!stores.isEmpty()
                            && !ExpressionEquivalence.areEquivalent(
                                    store.pointer(), stores.getFirst().pointer()))) {
                return false;
            }
            stores.add(store);
        }
        if (stores.size() < 2
                || stores.stream()
                        .anyMatch(
                                store -> store.accessType() != stores.getFirst().accessType())) {
            return false;
        }
        Builder builder = Builder.before(join.firstAfterPhis());
        Value pointer = ExpressionEquivalence.emitCommonExpression(
                stores.stream().map(Instruction::pointer).toList(), builder);
        Phi value = join.addPhi(stores.getFirst().accessType());
        builder.store(value, pointer);
        for (Instruction store : stores) {
            value.add(store.block(), store.operand(0));
            store.erase();
        }
        return true;
    }

    private static @Nullable Instruction findTrailingStore(BasicBlock block) {
        Instruction last = block.terminator().is(Op.JUMP) ? block.terminator().previous() : null;
        while (last != null && last.op().isPure()) {
            last = last.previous();
        }
        return last != null && last.is(Op.STORE) ? last : null;
    }

    /**
     * Merges the branch of {@code second} with that of its only predecessor, turning a short-circuit {@code a && b}
     * or {@code a || b} into one branch if the result can be if-converted. Returns whether it did.
     */
    private static boolean mergeBranchConditions(BasicBlock second) {
        BasicBlock first = second.onlyPredecessor();
        if (first == null
                || second.size() > 3
                || !first.terminator().is(Op.BRANCH)
                || !second.terminator().is(Op.BRANCH)
                || !second.instructions().stream()
                        .allMatch(instruction -> instruction instanceof Terminator
                                || (instruction.op().isPure()
                                        && !instruction.op().isDivision()))) {
            return false;
        }
        Terminator outer = first.terminator();
        Terminator inner = second.terminator();
        BasicBlock commonTarget = outer.otherTarget(second);
        if (!inner.targets().contains(commonTarget)
                || !commonTarget.phis().stream()
                        .allMatch(phi -> phi.valueFrom(first).equals(phi.valueFrom(second)))
                || !isConvertibleRegion(inner.otherTarget(commonTarget), commonTarget)) {
            return false;
        }
        Builder builder = Builder.before(inner);
        Value skipsSecond = outer.target(0) == commonTarget ? outer.condition() : builder.not(outer.condition());
        inner.setOperand(
                0,
                inner.target(0) == commonTarget
                        ? builder.binary(Op.OR, skipsSecond, inner.condition())
                        : builder.binary(Op.AND, builder.not(skipsSecond), inner.condition()));
        CfgUpdater.replaceBranchWithJump(first, second);
        return true;
    }

    /**
     * Returns whether {@code first} and {@code second}, as branch targets, form a triangle or a diamond with cheap
     * arms.
     */
    private static boolean isConvertibleRegion(BasicBlock first, BasicBlock second) {
        boolean isFirstCheap = isCheap(first);
        boolean isSecondCheap = isCheap(second);
        return (isFirstCheap && first.successors().contains(second))
                || (isSecondCheap && second.successors().contains(first))
                || (isFirstCheap && isSecondCheap && first.successors().equals(second.successors()));
    }

    private static boolean isCheap(BasicBlock block) {
        return block.size() < SPECULATION_BUDGET
                && block.instructions().stream()
                        .allMatch(instruction -> instruction.op().isPure() || instruction.is(Op.JUMP));
    }
}
