package sysy.ir.analysis;

import java.util.List;
import org.jspecify.annotations.Nullable;
import sysy.ir.BasicBlock;
import sysy.ir.Builder;
import sysy.ir.Compare;
import sysy.ir.Condition;
import sysy.ir.Constant;
import sysy.ir.Instruction;
import sysy.ir.Op;
import sysy.ir.Phi;
import sysy.ir.Terminator;
import sysy.ir.Type;
import sysy.ir.Value;

/**
 * A counted loop: the latch takes the back edge while {@code counter + offset condition bound} holds, where
 * {@code counter} is a basic induction variable with a constant step and {@code bound} is loop-invariant. The loop
 * may have other exits.
 */
public record CountedLoop(CanonicalLoop loop, Phi counter, int step, int offset, Condition condition, Value bound) {
    private static final int MAX_GUARD_DISTANCE = 12;

    /** Returns {@code loop} as a counted loop, or null if its trip count cannot be computed in the preheader. */
    public static @Nullable CountedLoop of(CanonicalLoop loop, InductionVariables inductions) {
        Terminator branch = loop.getLatch().terminator();
        if (!loop.isExiting(loop.getLatch())) {
            return null;
        }
        for (BranchCondition fact : branch.condition() instanceof Compare
                ? BranchCondition.getEdgeConditions(loop.getLatch(), loop.getHeader())
                : List.<BranchCondition>of()) {
            OffsetValue tested = OffsetValue.of(fact.left());
            InductionStep step = inductions.getStep(tested.variable());
            if (tested.variable() instanceof Phi counter
                    && step != null
                    && step.isConstant()
                    && step.factor() != 0
                    && loop.isInvariant(fact.right())) {
                CountedLoop counted = new CountedLoop(
                        loop, counter, (int) step.factor(), tested.constant(), fact.condition(), fact.right());
                return WrapAnalysis.isBoundReached(counted, inductions) ? counted : null;
            }
        }
        return null;
    }

    public Value getInitialValue() {
        return loop.getInitialValue(counter);
    }

    /** Returns the trip count, assuming that no other exit is taken, or 0 if it is not a constant. */
    public long getConstantTripCount() {
        OffsetValue start = OffsetValue.of(getInitialValue());
        OffsetValue end = OffsetValue.of(bound);
        boolean hasConstantStart = getInitialValue() instanceof Constant;
        if (!start.variable().equals(end.variable()) || !(hasConstantStart || isGuarded())) {
            return 0;
        }
        long distance = hasConstantStart
                ? (long) end.constant() - (start.constant() + offset) + step
                : end.constant() - start.constant();
        distance = Integer.signum(step) * distance + (isInclusive() ? 1 : 0);
        return Math.max(hasConstantStart && condition != Condition.NE ? 1 : 0, divideByStepCeiling(distance));
    }

    /** Emits, before the loop, the trip count minus 1 as an unsigned {@code i32}. Unlike the trip count, it never wraps. */
    public Value emitBackedgeCount() {
        Value tripCount = emitTripCount();
        return loop.createPreheaderBuilder().binary(Op.ADD, tripCount, -1);
    }

    /** Emits the trip count in the preheader as an unsigned {@code i32}, in which 0 represents 2^32. */
    public Value emitTripCount() {
        long constant = getConstantTripCount();
        if (constant > 0) {
            return Constant.of(Type.I32, constant);
        }
        Builder builder = loop.createPreheaderBuilder();
        Value alignedDistance = findAlignedDistance();
        if (alignedDistance != null && isGuarded()) {
            return builder.binary(Op.LSHR, alignedDistance, Integer.numberOfTrailingZeros(step));
        }
        Value first = builder.binary(Op.ADD, getInitialValue(), offset);
        Value start = builder.binary(Op.ADD, getInitialValue(), offset - (long) step);
        Value span = step > 0 ? builder.binary(Op.SUB, bound, start) : builder.binary(Op.SUB, start, bound);
        // The first iteration is not counted here, so that rounding up cannot overflow.
        Value backedgeCount = builder.binary(Op.ADD, span, isInclusive() ? 0 : -1);
        backedgeCount = builder.binary(Op.LSHR, backedgeCount, Integer.numberOfTrailingZeros(step));
        Value tripCount = builder.binary(Op.ADD, backedgeCount, 1);
        if (condition == Condition.NE || isGuarded()) {
            return tripCount;
        }
        return builder.select(builder.compare(condition, first, bound), tripCount, Constant.ofInt(1));
    }

    /**
     * Returns the distance from the initial value to the bound if it is masked to a multiple of the
     * step, or null.
     */
    @Nullable
    Value findAlignedDistance() {
        Value distance = getInitialValue().isConstant(0) ? bound : null;
        if (distance == null && bound instanceof Instruction sum && sum.is(Op.ADD)) {
            distance = sum.otherOperand(getInitialValue());
        }
        boolean rounded = distance instanceof Instruction and
                && and.is(Op.AND)
                && and.operand(1) instanceof Constant mask
                && mask.value() % step == 0;
        return rounded && condition == Condition.LT ? distance : null;
    }

    private long divideByStepCeiling(long distance) {
        return Math.floorDiv(distance + Math.abs(step) - 1, Math.abs(step));
    }

    private boolean isInclusive() {
        return condition == Condition.LE || condition == Condition.GE;
    }

    /**
     * Returns whether a loop guard applies the latch's test to the initial value, as it does after
     * loop rotation.
     */
    boolean isGuarded() {
        BasicBlock block = loop.getPreheader();
        for (int i = 0; i < MAX_GUARD_DISTANCE && block != null && offset == step; i++) {
            BasicBlock from = block.onlyPredecessor();
            for (BranchCondition fact :
                    from == null ? List.<BranchCondition>of() : BranchCondition.getEdgeConditions(from, block)) {
                if (fact.matches(getInitialValue(), condition, bound)) {
                    return true;
                }
            }
            block = from != null || !loop.cfg().graph().contains(block)
                    ? from
                    : loop.cfg().dominators().immediate(block);
        }
        return false;
    }
}
