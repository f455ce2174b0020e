package sysy.reference.opt.loopnest;

import java.util.List;
import java.util.stream.Stream;
import sysy.graph.Loop;
import sysy.ir.BasicBlock;
import sysy.ir.Builder;
import sysy.ir.Function;
import sysy.ir.Instruction;
import sysy.ir.Op;
import sysy.ir.Phi;
import sysy.ir.Type;
import sysy.ir.Value;
import sysy.ir.analysis.AliasAnalysis;
import sysy.ir.analysis.CanonicalLoop;
import sysy.ir.transform.CfgUpdater;
import sysy.ir.transform.LoopSimplify;
import sysy.opt.MemoryTransform;

/**
 * Loop interchange: swaps two perfectly nested loops if the inner loop traverses columns and the outer loop
 * traverses rows. The new inner loop has spatial locality and can be vectorized. The pass runs before loop
 * rotation, while each loop has a single exit test.
 */
public final class LoopInterchange implements MemoryTransform {
    private static final int MAX_SIZE = 300;

    @Override
    public void run(Function function, AliasAnalysis aliasAnalysis) {
        for (CanonicalLoop loop : LoopSimplify.simplifyLoops(function)) {
            List<Loop<BasicBlock>> children = loop.loop().children();
            if (children.size() != 1
                    || !children.getFirst().children().isEmpty()
                    || loop.getInstructionCount() > MAX_SIZE) {
                continue;
            }
            TopTestedLoop outer = TopTestedLoop.of(loop);
            TopTestedLoop inner = TopTestedLoop.of(new CanonicalLoop(children.getFirst(), loop.cfg()));
            if (outer != null
                    && inner != null
                    && isPerfectNest(outer, inner)
                    && countNonUnitStrideAccesses(inner, outer) < countNonUnitStrideAccesses(inner, inner)) {
                DependenceAnalysis dependences = new DependenceAnalysis(loop, outer.counter(), inner.counter());
                if (dependences.allDependencesSatisfy(
                        aliasAnalysis, (store, other, distance) -> !distance.preventsInterchange())) {
                    Builder preheaderBuilder = loop.createPreheaderBuilder();
                    Value runtimeCheck = dependences.emitRuntimeCheck(
                            preheaderBuilder, outer.counter().emitExtent(preheaderBuilder));
                    // If the outer loop has no iterations, the inner loop's bound may have any value.
                    LoopSimplify.versionWithFallback(
                            loop,
                            preheaderBuilder.binary(
                                    Op.AND, runtimeCheck, outer.counter().emitEntryTest(preheaderBuilder)));
                    interchangeLoops(outer, inner);
                }
            }
        }
        CfgUpdater.removeUnreachableBlocks(function);
    }

    /**
     * Returns whether the loops are perfectly nested, and sum reductions are their only other loop-carried values.
     */
    private static boolean isPerfectNest(TopTestedLoop outer, TopTestedLoop inner) {
        CanonicalLoop loop = outer.loop();
        return inner.counter().hasInvariantBoundsIn(loop)
                && outer.getBody() == inner.loop().getPreheader()
                && inner.getExit() == loop.getLatch()
                && Stream.of(outer.getBody(), inner.getExit())
                        .flatMap(block -> block.instructions().stream())
                        .allMatch(instruction -> instruction.op().isPure() || instruction.is(Op.JUMP))
                && !loop.isUsedOutside(outer.counter().phi())
                && !inner.loop().isUsedOutside(inner.counter().phi())
                && outer.getCarriedPhis().size() == inner.getCarriedPhis().size()
                && outer.getCarriedPhis().stream().allMatch(phi -> isNestReduction(phi, outer, inner));
    }

    private static boolean isNestReduction(Phi phi, TopTestedLoop outer, TopTestedLoop inner) {
        return outer.loop().getBackedgeValue(phi) instanceof Phi sum
                && inner.getCarriedPhis().contains(sum)
                && inner.isSumReduction(sum)
                && sum.useCount() == 2
                && phi.users().stream()
                        .filter(user -> outer.loop().contains(user.block()))
                        .toList()
                        .equals(List.of(sum));
    }

    /**
     * Returns the number of accesses in {@code body} whose stride in the loop {@code strideLoop} is unknown or larger
     * than one element. These have poor spatial locality.
     */
    private static long countNonUnitStrideAccesses(TopTestedLoop body, TopTestedLoop strideLoop) {
        return body.loop().getLoadsAndStores().stream()
                .map(access -> AffineExpression.of(access.pointer())
                        .getStride(strideLoop.counter().phi()))
                .filter(step -> step == null || !step.isConstant() || Math.abs(step.factor()) > Type.WORD_BYTES)
                .count();
    }

    private static void interchangeLoops(TopTestedLoop outer, TopTestedLoop inner) {
        Instruction start = inner.getBody().firstAfterPhis();
        // Code hoisted out of the inner loop is no longer invariant after the interchange, so sink it back. The old
        // counter increment moves with it and becomes dead.
        for (BasicBlock block : List.of(outer.getBody(), inner.getExit())) {
            for (Instruction instruction : block) {
                if (instruction.op().isPure()) {
                    instruction.moveBefore(start);
                }
            }
        }
        Phi newOuter = outer.adoptIterationRange(inner.counter());
        Phi newInner = inner.adoptIterationRange(outer.counter());
        outer.counter().phi().replaceWith(newInner);
        inner.counter().phi().replaceWith(newOuter);
    }
}
