package sysy.reference.opt.loop;

import java.util.List;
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
import sysy.ir.Type;
import sysy.ir.Value;
import sysy.ir.analysis.BranchCondition;
import sysy.ir.analysis.CanonicalLoop;
import sysy.ir.analysis.CountedLoop;
import sysy.ir.analysis.InductionVariables;
import sysy.ir.analysis.WrapAnalysis;
import sysy.ir.transform.CfgUpdater;
import sysy.ir.transform.LoopSimplify;
import sysy.profile.ProfileLoader;

/**
 * Induction variable canonicalization: gives a loop such as {@code for (i = a; i < b; i += stride)} a counter from
 * 0 to its trip count, so that it can be unrolled. Computing the trip count takes a division, which is profitable
 * only if the profile shows a high trip count.
 */
public final class TripCountCanonicalization implements FunctionTransform {
    private static final int MIN_TRIP_COUNT = 12;
    private static final int MAX_BODY_COST = 18;

    @Override
    public void run(Function function) {
        // Loop canonicalization costs compile time, and this pass does nothing without a profile.
        if (ProfileLoader.findConditionalBranches(function).stream().noneMatch(Terminator::isMeasured)) {
            return;
        }
        for (CanonicalLoop loop : LoopSimplify.simplifyLoops(function)) {
            if (isProfitable(loop)) {
                BranchCondition.getEdgeConditions(loop.getLatch(), loop.getHeader()).stream()
                        .filter(test -> isStrideTest(test, loop))
                        .findFirst()
                        .ifPresent(test -> insertCanonicalCounter(loop, test));
            }
        }
        CfgUpdater.removeUnreachableBlocks(function);
    }

    private static boolean isProfitable(CanonicalLoop loop) {
        return loop.isInnermost()
                && !loop.isRemainder()
                && loop.exitsAtLatchOnly()
                && loop.getProfiledTripCount().orElse(0) >= MIN_TRIP_COUNT
                && LoopBodyCloner.estimateBodyCost(loop) <= MAX_BODY_COST
                && loop.getLatch().terminator().condition() instanceof Compare
                && !loop.hasCalls()
                && CountedLoop.of(loop, new InductionVariables(loop)) == null;
    }

    /** Returns whether {@code test} is {@code i + stride < bound} or {@code i + stride <= bound}. */
    private static boolean isStrideTest(BranchCondition test, CanonicalLoop loop) {
        return (test.condition() == Condition.LT || test.condition() == Condition.LE)
                && test.left().type() == Type.I32
                && loop.isInvariant(test.right())
                && test.left() instanceof Instruction next
                && next.is(Op.ADD)
                && next.operands().stream().anyMatch(loop::isInvariant)
                && loop.getHeader().phis().stream()
                        .anyMatch(phi -> loop.getBackedgeValue(phi) == next
                                && next.operands().contains(phi));
    }

    private static void insertCanonicalCounter(CanonicalLoop loop, BranchCondition test) {
        List<Value> terms = ((Instruction) test.left()).operands();
        Value stride = terms.remove(loop.isInvariant(terms.getFirst()) ? 0 : 1);
        Value start = loop.getInitialValue((Phi) terms.getFirst());

        Builder preheaderBuilder = loop.createPreheaderBuilder();
        Value inclusiveBound = preheaderBuilder.binary(Op.ADD, test.right(), test.condition() == Condition.LT ? -1 : 0);
        LoopSimplify.versionWithFallback(
                loop,
                WrapAnalysis.requireStridedCounter(start, stride, inclusiveBound)
                        .emit(preheaderBuilder));

        preheaderBuilder = loop.createPreheaderBuilder();
        Value distance = preheaderBuilder.binary(Op.SUB, inclusiveBound, start);
        Value tripCount = preheaderBuilder.binary(Op.ADD, preheaderBuilder.binary(Op.UDIV, distance, stride), 1);
        Terminator branch = loop.getLatch().terminator();
        Builder latch = Builder.before(branch);
        Phi counter = loop.getHeader().addPhi(Type.I32);
        Value next = latch.binary(Op.ADD, counter, 1);
        counter.add(loop.getPreheader(), Constant.ofInt(0));
        counter.add(loop.getLatch(), next);
        branch.setOperand(
                0, latch.compare(branch.target(0) == loop.getHeader() ? Condition.LT : Condition.GE, next, tripCount));
    }
}
