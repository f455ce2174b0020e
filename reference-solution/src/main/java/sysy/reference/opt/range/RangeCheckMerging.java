package sysy.reference.opt.range;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.jspecify.annotations.Nullable;
import sysy.graph.Loop;
import sysy.ir.BasicBlock;
import sysy.ir.Builder;
import sysy.ir.Compare;
import sysy.ir.Condition;
import sysy.ir.Constant;
import sysy.ir.Function;
import sysy.ir.FunctionTransform;
import sysy.ir.Instruction;
import sysy.ir.Op;
import sysy.ir.Terminator;
import sysy.ir.Value;
import sysy.ir.analysis.BranchCondition;
import sysy.ir.analysis.CfgAnalyses;
import sysy.opt.CleanupPasses;
import sysy.opt.SimplifyCfg;

/**
 * Range check merging: folds the two comparisons of {@code low <= x && x < high} into one unsigned comparison, even
 * if other branches separate them.
 */
public final class RangeCheckMerging implements FunctionTransform {
    private static final int MAX_DISTANCE = 4;

    @Override
    public void run(Function function) {
        new SimplifyCfg().run(function);
        CfgAnalyses cfg = CfgAnalyses.of(function);
        boolean changed = false;
        for (BasicBlock block : cfg.graph().reversePostorder()) {
            for (BasicBlock failure : block.successors()) {
                changed |= block.terminator().is(Op.BRANCH) && mergeRangeCheck(block, failure, cfg);
            }
        }
        if (changed) {
            CleanupPasses.run(function);
        }
    }

    /**
     * Searches the chain of branches from {@code first} that share the target {@code failure} for the opposite
     * bound, and merges the two checks. Returns whether it did.
     */
    private static boolean mergeRangeCheck(BasicBlock first, BasicBlock failure, CfgAnalyses cfg) {
        BranchCondition firstBound = matchBoundCheck(first, failure);
        BasicBlock block = first;
        for (int i = 0; i < MAX_DISTANCE && firstBound != null; i++) {
            BasicBlock next = block.terminator().otherTarget(failure);
            if (!isSideEffectFreeGuard(next, failure)
                    || !failure.phis().stream()
                            .allMatch(phi -> phi.valueFrom(first).equals(phi.valueFrom(next)))) {
                return false;
            }
            BranchCondition secondBound = matchBoundCheck(next, failure);
            if (secondBound != null
                    && secondBound.left().equals(firstBound.left())
                    && secondBound.condition() != firstBound.condition()) {
                boolean lowFirst = firstBound.condition() == Condition.GE;
                Value inRange = emitRangeCheck(
                        firstBound.left(),
                        (lowFirst ? firstBound : secondBound).right(),
                        (lowFirst ? secondBound : firstBound).right(),
                        first,
                        cfg);
                if (inRange != null) {
                    Terminator branch = first.terminator();
                    branch.setOperand(
                            0,
                            branch.target(0) == failure ? Builder.before(branch).not(inRange) : inRange);
                    next.terminator()
                            .setOperand(0, Constant.ofBoolean(next.terminator().target(0) != failure));
                    return true;
                }
            }
            block = next;
        }
        return false;
    }

    private static boolean isSideEffectFreeGuard(BasicBlock block, BasicBlock failure) {
        return block.onlyPredecessor() != null
                && block.terminator().is(Op.BRANCH)
                && block.successors().contains(failure)
                && block.instructions().stream()
                        .noneMatch(instruction -> instruction.is(Op.STORE) || instruction.is(Op.CALL));
    }

    /**
     * Returns the condition under which {@code block} does not branch to {@code failure}, normalized to {@code x >=
     * low} or {@code x < high}, or null if it has neither form.
     */
    private static @Nullable BranchCondition matchBoundCheck(BasicBlock block, BasicBlock failure) {
        Terminator branch = block.terminator();
        List<BranchCondition> facts = branch.condition() instanceof Compare
                ? BranchCondition.getEdgeConditions(block, branch.otherTarget(failure))
                : List.of();
        if (facts.isEmpty()) {
            return null;
        }
        BranchCondition fact = facts.getFirst();
        return switch (fact.condition()) {
            case GE, LT -> fact;
            case GT, LE ->
                fact.right() instanceof Constant limit && limit.value() < Integer.MAX_VALUE
                        ? new BranchCondition(
                                fact.left(),
                                fact.condition() == Condition.GT ? Condition.GE : Condition.LT,
                                Constant.ofInt(limit.intValue() + 1))
                        : null;
            default -> null;
        };
    }

    /**
     * Emits {@code low <= value && value < high} as one unsigned comparison in {@code block}, or returns null. A
     * variable {@code high} must be clamped to at least 0, which is profitable only if the clamp is loop-invariant.
     */
    private static @Nullable Value emitRangeCheck(
            Value value, Value low, Value high, BasicBlock block, CfgAnalyses cfg) {
        Builder builder = Builder.before(block.terminator());
        if (low instanceof Constant from && high instanceof Constant to) {
            return builder.compare(
                    Condition.ULT, builder.binary(Op.SUB, value, from), Math.max(0, to.value() - from.value()));
        }
        Loop<BasicBlock> loop = cfg.loops().loopOf(block);
        if (loop == null || !low.isConstant(0)) {
            return null;
        }
        BasicBlock beforeLoop = requireNonNull(cfg.dominators().immediate(loop.header()));
        return high instanceof Instruction definition && !cfg.dominates(definition.block(), beforeLoop)
                ? null
                : builder.compare(
                        Condition.ULT,
                        value,
                        Builder.before(beforeLoop.terminator()).binary(Op.SMAX, high, 0));
    }
}
