package sysy.ir.analysis;

import static java.util.Objects.requireNonNull;
import static sysy.ir.analysis.NoWrapCondition.PROVEN;

import java.util.function.Function;
import sysy.ir.Builder;
import sysy.ir.Condition;
import sysy.ir.Constant;
import sysy.ir.ElementAddress;
import sysy.ir.Instruction;
import sysy.ir.Op;
import sysy.ir.Type;
import sysy.ir.Value;

/**
 * No-wrap analysis: decides whether induction variables and subscripts overflow. Loop passes do not reason about
 * this themselves. A {@code require} method returns a proof or a run-time check; an {@code is} method is for a pass that
 * has no use for a check.
 *
 * <p>SysY's ints wrap, so the steps that {@link InductionVariables} finds are exact only modulo 2^32, and a pointer's only modulo
 * 2^32 elements. Two facts make them exact:
 *
 * <ul>
 *   <li>An array has fewer than 2^30 elements, and an access that executes lies within it. If an access executes in two
 *       iterations whose predicted distance is at most 2^30 elements, that is therefore the true distance.
 *   <li>A loop whose only exit is the test of its counter is assumed to terminate. A loop with another exit is
 *       not: in {@code while (i != -1) { if (...) break; ... }} the trip count is only an upper bound, and may be
 *       close to 2^32.
 * </ul>
 */
public final class WrapAnalysis {
    /** The size of 2^30 elements, which no array reaches. */
    private static final long MAX_SPAN_BYTES = (long) Type.WORD_BYTES << 30;

    /** Two non-negative ints below this can be added without wrapping. */
    private static final int MAX_ADDEND = 1 << 30;

    private WrapAnalysis() {}

    /**
     * Returns whether the counter fails the latch's test before it wraps past the bound, so that the trip count is
     * computable.
     */
    static boolean isBoundReached(CountedLoop counted, InductionVariables inductions) {
        int stepSize = Math.abs(counted.step());
        if (counted.condition() == Condition.NE) {
            return stepSize == 1;
        }
        Condition ascending =
                counted.step() > 0 ? counted.condition() : counted.condition().swapped();
        boolean hasConstantRange = counted.getInitialValue() instanceof Constant && counted.bound() instanceof Constant;
        if ((ascending != Condition.LT && ascending != Condition.LE)
                || (Integer.bitCount(stepSize) != 1 && !hasConstantRange)) {
            return false;
        }
        if ((stepSize == 1 && ascending == Condition.LT)
                || (counted.findAlignedDistance() != null && counted.isGuarded())) {
            return true;
        }
        if (counted.bound() instanceof Constant limit) {
            return Math.abs(limit.value()) + stepSize <= Integer.MAX_VALUE;
        }
        // A counter that wrapped would never end the loop, or would move a subscript out of bounds.
        return counted.loop().exitsAtLatchOnly() && (stepSize == 1 || hasStridedAccess(counted, inductions));
    }

    /**
     * Requires that the counter does not wrap within the whole trip count, including iterations that another exit
     * may skip and the step after the last one. It can wrap on its way to a bound that it has to equal, or in a
     * first step that no test precedes.
     */
    public static NoWrapCondition requireCounter(CountedLoop counted, RangeAnalysis ranges) {
        ValueRange afterFirstStep = ranges.getRangeAt(
                        counted.getInitialValue(), counted.loop().getHeader())
                .apply(Op.ADD, ValueRange.ofConstant(counted.step()));
        boolean isOrderedTest = counted.offset() == counted.step() && counted.condition() != Condition.NE;
        if (isCounterMonotonic(counted) || (isOrderedTest && !afterFirstStep.equals(ValueRange.FULL))) {
            return PROVEN;
        }
        return builder -> builder.compare(
                Condition.ULT,
                counted.emitBackedgeCount(),
                emitStepsBeforeWrap(counted.getInitialValue(), counted.step(), builder));
    }

    /**
     * Requires that the counter reaches {@code end} in at least one step and without wrapping. {@code end} must be
     * the initial value plus the step times some number of iterations up to the trip count.
     */
    public static NoWrapCondition requireCounterUpTo(CountedLoop counted, Value end) {
        Value initial = counted.getInitialValue();
        return builder -> builder.compare(counted.step() > 0 ? Condition.LT : Condition.GT, initial, end);
    }

    /**
     * Requires that a counter which goes from {@code start} by {@code stride} for as long as it is at most
     * {@code last} increases, is not negative, and does not wrap in the step that passes {@code last}.
     */
    public static NoWrapCondition requireStridedCounter(Value start, Value stride, Value last) {
        return builder -> {
            Value bits = builder.binary(Op.OR, builder.binary(Op.OR, start, builder.binary(Op.SUB, last, start)), last);
            bits = builder.binary(Op.OR, bits, builder.binary(Op.ADD, stride, -1));
            return builder.compare(Condition.ULT, bits, MAX_ADDEND);
        };
    }

    /**
     * Returns whether {@code value} is the counter, or the counter plus or minus a value that never makes it wrap.
     * It then moves in one direction wherever {@link #requireCounter} holds.
     */
    public static boolean isMonotonicWithCounter(Value value, CountedLoop counted, RangeAnalysis ranges) {
        if (!value.is(Op.ADD) && !value.is(Op.SUB)) {
            return value == counted.counter();
        }
        // The sum must not wrap in iterations that skip it either, so the branches that guard it do not count.
        Instruction sum = (Instruction) value;
        ValueRange left = ranges.getRangeAt(sum.operand(0), counted.loop().getHeader());
        ValueRange right = ranges.getRangeAt(sum.operand(1), counted.loop().getHeader());
        return sum.operands().contains(counted.counter())
                && !left.apply(sum.op(), right).equals(ValueRange.FULL);
    }

    /**
     * Returns whether {@code address} is its first value plus a multiple of its step in each iteration that
     * accesses it, although other iterations skip the access. A subscript may wrap in those. It cannot come back
     * into its array if it increases no faster than a counter that covers at most half of the ints.
     */
    public static boolean isLinearWhereAccessed(
            ElementAddress address, CountedLoop counted, InductionVariables inductions) {
        CanonicalLoop loop = counted.loop();
        Value lowest = counted.step() > 0 ? counted.getInitialValue() : counted.bound();
        int maxStep = lowest instanceof Constant end && end.value() >= -1 ? Math.abs(counted.step()) : 0;
        Value prefix = address;
        while (prefix instanceof ElementAddress element && !loop.isInvariant(element)) {
            InductionStep step = requireNonNull(inductions.getStep(element.index()));
            boolean hasBoundedStep = step.isConstant() && step.factor() >= 0 && step.factor() <= maxStep;
            if (!hasBoundedStep && element.index() != counted.counter()) {
                return false;
            }
            prefix = element.base();
        }
        return loop.isInvariant(prefix) && isCounterMonotonic(counted);
    }

    /** Returns whether every subscript of {@code pointer} has a constant step, as {@link #requireSubscripts} needs. */
    public static boolean hasConstantSubscriptSteps(Value pointer, InductionVariables inductions) {
        for (Value prefix = pointer; prefix instanceof ElementAddress address; prefix = address.base()) {
            InductionStep step = inductions.getStep(address.index());
            if (step == null || !step.isConstant()) {
                return false;
            }
        }
        return true;
    }

    /**
     * Requires that no subscript of {@code pointer} wraps within {@code backedgeCount} steps, given that its
     * predicted addresses are within the array. In {@code a[p][q + i]} one can wrap even so, if {@code p} makes up
     * for a huge {@code q}.
     */
    public static NoWrapCondition requireSubscripts(Value pointer, Value backedgeCount, InductionVariables inductions) {
        MemoryLocation location = MemoryLocation.at(pointer, 0);
        if (location.base() instanceof ElementAddress element
                && MemoryLocation.getObjectSize(element.base()) > 0
                && Math.abs(location.offset()) < MAX_ADDEND) {
            return PROVEN;
        }
        NoWrapCondition conjunction = PROVEN;
        for (Value prefix = pointer; prefix instanceof ElementAddress address; prefix = address.base()) {
            long step = requireNonNull(inductions.getStep(address.index())).factor();
            if (step != 0) {
                conjunction = conjunction.and(builder -> builder.compare(
                        Condition.ULE,
                        backedgeCount,
                        emitStepsBeforeWrap(inductions.emitInitialValue(address.index()), step, builder)));
            }
        }
        return conjunction;
    }

    /**
     * Requires that the rows of an array traversal do not wrap around onto each other, so that a dependence test
     * may take subscripts to be exact. With {@code n = 2^31 - 1}, rows 0 and 2 of {@code a[i * n + j]} are two
     * elements apart.
     *
     * @param rowStep how many bytes the address moves when the counter grows by 1
     * @param counterStep how much the counter grows in one iteration
     * @param isUnconditional whether every iteration executes the accesses
     * @param extraRows the most rows by which two accesses of one iteration differ, at least 1
     * @param extent emits the unsigned number of integers that the counter covers
     */
    public static NoWrapCondition requireDistinctRows(
            InductionStep rowStep,
            int counterStep,
            boolean isUnconditional,
            long extraRows,
            Function<Builder, Value> extent) {
        long maxRows = MAX_SPAN_BYTES / Math.abs(rowStep.factor());
        Value rowLength = rowStep.scale();
        if (rowLength == null) {
            return isUnconditional && Math.abs((long) counterStep) <= maxRows
                    ? PROVEN
                    : builder -> builder.compare(Condition.ULE, extent.apply(builder), maxRows);
        }
        NoWrapCondition withinIteration = builder -> builder.compare(Condition.ULE, rowLength, maxRows / extraRows);
        return withinIteration.and(builder -> {
            Value rowCount = builder.emit(Op.ZEXT, Type.I64, extent.apply(builder));
            Value span = builder.binary(Op.MUL, rowCount, builder.emit(Op.ZEXT, Type.I64, rowLength));
            return builder.compare(Condition.ULE, span, maxRows);
        });
    }

    private static boolean isCounterMonotonic(CountedLoop counted) {
        if (counted.offset() != counted.step()) {
            return false;
        }
        if (counted.getInitialValue() instanceof Constant start) {
            long tripCount = counted.getConstantTripCount();
            long reached = start.value() + counted.step() * Math.max(1, tripCount);
            return reached == (int) reached && (counted.condition() != Condition.NE || tripCount > 0);
        }
        return counted.condition() != Condition.NE && counted.isGuarded();
    }

    /** Emits an unsigned lower bound on how often {@code step} can be added to {@code first} without wrapping. */
    private static Value emitStepsBeforeWrap(Value first, long step, Builder builder) {
        Value distance = step > 0
                ? builder.binary(Op.SUB, Constant.ofInt(Integer.MAX_VALUE), first)
                : builder.binary(Op.SUB, first, Integer.MIN_VALUE);
        int ceilingLog2 = Long.SIZE - Long.numberOfLeadingZeros(Math.abs(step) - 1);
        return builder.binary(Op.LSHR, distance, ceilingLog2);
    }

    /** Returns whether every iteration accesses an address that moves by at least one element for each unit of the counter. */
    private static boolean hasStridedAccess(CountedLoop counted, InductionVariables inductions) {
        for (Instruction access : counted.loop().getLoadsAndStores()) {
            InductionStep stride = inductions.getStep(access.pointer());
            if (stride != null
                    && stride.isConstant()
                    && Math.abs(stride.factor()) >= Math.abs((long) counted.step()) * Type.WORD_BYTES
                    && counted.loop().runsEveryIteration(access.block())) {
                return true;
            }
        }
        return false;
    }
}
