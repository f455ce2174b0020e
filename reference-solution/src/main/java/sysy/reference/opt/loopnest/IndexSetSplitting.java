package sysy.reference.opt.loopnest;

import java.util.List;
import org.jspecify.annotations.Nullable;
import sysy.ir.BasicBlock;
import sysy.ir.Builder;
import sysy.ir.Compare;
import sysy.ir.Condition;
import sysy.ir.Constant;
import sysy.ir.Function;
import sysy.ir.FunctionTransform;
import sysy.ir.Instruction;
import sysy.ir.Op;
import sysy.ir.Phi;
import sysy.ir.Terminator;
import sysy.ir.Value;
import sysy.ir.analysis.CanonicalLoop;
import sysy.ir.analysis.CountedLoop;
import sysy.ir.analysis.InductionStep;
import sysy.ir.analysis.InductionVariables;
import sysy.ir.analysis.NoWrapCondition;
import sysy.ir.analysis.RangeAnalysis;
import sysy.ir.analysis.WrapAnalysis;
import sysy.ir.transform.Cloner;
import sysy.ir.transform.LoopSimplify;
import sysy.opt.CleanupPasses;
import sysy.reference.opt.loop.LoopBodyCloner;

/**
 * Index-set splitting: splits a loop's iteration range where a comparison of an induction variable changes its
 * result, so that the comparison is constant in both loops. This removes boundary tests from grid computations and
 * phase tests from loops, and the resulting loops are often vectorizable.
 *
 * <p>It also splits just after the one iteration that may store to a loop-invariant address that every iteration
 * loads, as in {@code d[i][j] = min(d[i][j], d[i][k] + d[k][j])}. Both loops then pass the vectorizer's run-time
 * alias check.
 */
public final class IndexSetSplitting implements FunctionTransform {
    private static final int MAX_SIZE = 150;
    private static final int MAX_GROWTH = 600;
    private static final int MAX_ITERATIONS = 4;
    private static final int MIN_TRIP_COUNT = 12;

    /**
     * The first loop runs while {@code inductionValue} and {@code limit} satisfy {@code condition}. In that loop
     * {@code test}, if it is not null, evaluates to {@code outcome}.
     */
    private record SplitPoint(
            @Nullable Compare test, boolean outcome, Value inductionValue, Condition condition, Value limit) {}

    @Override
    public void run(Function function) {
        int growth = 0;
        for (int iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
            int previousGrowth = growth;
            List<CanonicalLoop> loops = LoopSimplify.simplifyLoops(function);
            if (loops.isEmpty()) {
                return;
            }
            RangeAnalysis ranges = RangeAnalysis.of(function);
            for (CanonicalLoop loop : loops) {
                if (!loop.isInnermost()
                        || loop.isRemainder()
                        || loop.getInstructionCount() > MAX_SIZE
                        || growth > MAX_GROWTH) {
                    continue;
                }
                InductionVariables inductions = new InductionVariables(loop);
                CountedLoop counted = CountedLoop.of(loop, inductions);
                if (counted != null && isCandidate(counted)) {
                    SplitPoint splitPoint = findComparisonSplit(counted, inductions, ranges);
                    splitPoint = splitPoint == null && iteration == 0 ? findAliasSplit(counted) : splitPoint;
                    if (splitPoint != null) {
                        growth += loop.getInstructionCount();
                        NoWrapCondition noWrap = WrapAnalysis.requireCounter(counted, ranges);
                        if (!noWrap.isProven()) {
                            growth += loop.getInstructionCount();
                            LoopSimplify.versionWithFallback(loop, noWrap.emit(loop.createPreheaderBuilder()));
                        }
                        splitLoop(counted, inductions, splitPoint);
                    }
                }
            }
            if (growth == previousGrowth) {
                return;
            }
            CleanupPasses.run(function);
        }
    }

    private static boolean isCandidate(CountedLoop counted) {
        long tripCount = counted.getConstantTripCount();
        return Math.abs(counted.step()) == 1
                && counted.offset() == counted.step()
                && (tripCount == 0 || tripCount >= MIN_TRIP_COUNT);
    }

    private static @Nullable SplitPoint findComparisonSplit(
            CountedLoop counted, InductionVariables inductions, RangeAnalysis ranges) {
        CanonicalLoop loop = counted.loop();
        for (Instruction instruction : loop.getInstructions()) {
            if (!(instruction instanceof Compare test)
                    || test.condition().isUnsigned()
                    || !isInternalCondition(test, loop)) {
                continue;
            }
            boolean swapped = loop.isInvariant(test.left());
            Value inductionValue = swapped ? test.right() : test.left();
            Value limit = swapped ? test.left() : test.right();
            InductionStep step = inductions.getStep(inductionValue);
            if (step != null
                    && (step.is(1) || step.is(-1))
                    && loop.isInvariant(limit)
                    && WrapAnalysis.isMonotonicWithCounter(inductionValue, counted, ranges)) {
                Condition predicate = swapped ? test.condition().swapped() : test.condition();
                Condition strictCondition = step.is(1) ? Condition.LT : Condition.GT;
                Condition inclusiveCondition = step.is(1) ? Condition.LE : Condition.GE;
                if (!predicate.isEquality()) {
                    boolean outcome = predicate == strictCondition || predicate == inclusiveCondition;
                    return new SplitPoint(
                            test, outcome, inductionValue, outcome ? predicate : predicate.negated(), limit);
                } else if (inductionValue == counted.counter() && limit.equals(counted.getInitialValue())) {
                    return new SplitPoint(test, predicate == Condition.EQ, inductionValue, inclusiveCondition, limit);
                }
            }
        }
        return null;
    }

    private static boolean isInternalCondition(Compare test, CanonicalLoop loop) {
        return test.users().stream()
                .allMatch(user ->
                        loop.contains(user.block()) && !(user instanceof Terminator && loop.isExiting(user.block())));
    }

    private static @Nullable SplitPoint findAliasSplit(CountedLoop counted) {
        CanonicalLoop loop = counted.loop();
        List<Instruction> accesses = loop.getLoadsAndStores();
        if (counted.step() != 1
                || !counted.getInitialValue().isConstant(0)
                || loop.getHeader().phis().size() > 1) {
            return null;
        }
        for (Instruction load : accesses) {
            for (Instruction store :
                    load.is(Op.LOAD) && loop.isInvariant(load.pointer()) ? accesses : List.<Instruction>of()) {
                Value index = store.is(Op.STORE)
                        ? AffineExpression.findAliasingIndex(store.pointer(), counted.counter(), load.pointer())
                        : null;
                if (index != null && loop.isInvariant(index)) {
                    return new SplitPoint(null, true, counted.counter(), Condition.LE, index);
                }
            }
        }
        return null;
    }

    /**
     * Splits the loop at {@code splitPoint}. A clone executes the first range, and the original the second. The counter
     * must not wrap within the trip count.
     */
    private static void splitLoop(CountedLoop counted, InductionVariables inductions, SplitPoint splitPoint) {
        CanonicalLoop loop = counted.loop();
        Builder preheaderBuilder = loop.createPreheaderBuilder();
        Value start = inductions.emitInitialValue(splitPoint.inductionValue);
        boolean isIncreasing = splitPoint.condition == Condition.LT || splitPoint.condition == Condition.LE;
        boolean inclusive = splitPoint.condition == Condition.LE || splitPoint.condition == Condition.GE;
        // Iterations are numbered from 0 and compared unsigned, so that nothing here overflows.
        Value distance = isIncreasing
                ? preheaderBuilder.binary(Op.SUB, splitPoint.limit, start)
                : preheaderBuilder.binary(Op.SUB, start, splitPoint.limit);
        Value lastIterationBeforeSplit = preheaderBuilder.binary(Op.ADD, distance, inclusive ? 0 : -1);
        Value lastIteration = counted.emitBackedgeCount();
        Value entersSecondLoop = preheaderBuilder.compare(Condition.ULT, lastIterationBeforeSplit, lastIteration);
        Value firstTripCount = preheaderBuilder.binary(
                Op.ADD, preheaderBuilder.select(entersSecondLoop, lastIterationBeforeSplit, lastIteration), 1);
        Value end = preheaderBuilder.binary(
                Op.ADD, counted.getInitialValue(), preheaderBuilder.binary(Op.MUL, firstTripCount, counted.step()));

        Cloner firstLoop = LoopSimplify.versionLoop(
                loop, preheaderBuilder.compare(splitPoint.condition.negated(), start, splitPoint.limit));
        BasicBlock exit = loop.getLatch().terminator().otherTarget(loop.getHeader());
        BasicBlock middleBlock = exit.function().addBlock("between");
        Builder latch = LoopBodyCloner.removeLatchBranch(loop, firstLoop);
        Value next = firstLoop.get(loop.getBackedgeValue(counted.counter()));
        latch.branch(
                latch.compare(counted.step() > 0 ? Condition.LT : Condition.GT, next, end),
                firstLoop.get(loop.getHeader()),
                middleBlock);
        Builder.appendingTo(middleBlock, exit.first().line()).branch(entersSecondLoop, loop.getHeader(), exit);
        exit.phis().forEach(phi -> phi.add(middleBlock, firstLoop.get(phi.valueFrom(loop.getLatch()))));
        for (Phi phi : loop.getHeader().phis()) {
            phi.add(middleBlock, phi == counted.counter() ? end : firstLoop.get(loop.getBackedgeValue(phi)));
        }
        if (splitPoint.test != null) {
            firstLoop.get(splitPoint.test).replaceUsesWith(Constant.ofBoolean(splitPoint.outcome));
            splitPoint.test.replaceUsesWith(Constant.ofBoolean(!splitPoint.outcome));
        }
    }
}
