package sysy.reference.opt.vectorize;

import sysy.graph.Loop;
import sysy.ir.BasicBlock;
import sysy.ir.Function;
import sysy.ir.Type;
import sysy.ir.analysis.AliasAnalysis;
import sysy.ir.analysis.CanonicalLoop;
import sysy.ir.transform.CfgUpdater;
import sysy.ir.transform.LoopSimplify;
import sysy.opt.MemoryTransform;
import sysy.reference.opt.loop.InvalidatedLoops;

/**
 * Loop vectorization of each innermost loop for which it is legal and profitable, and otherwise of the enclosing
 * loop (Nuzman and Zaks, "Outer-Loop Vectorization", 2008). Outer-loop vectorization handles a nest whose inner
 * loop traverses columns or has an in-order floating-point reduction.
 */
public final class LoopVectorizer implements MemoryTransform {
    @Override
    public void run(Function function, AliasAnalysis aliasAnalysis) {
        InvalidatedLoops invalidated = new InvalidatedLoops();
        for (CanonicalLoop loop : LoopSimplify.simplifyLoops(function)) {
            VectorizationPlan plan = invalidated.contains(loop)
                            || loop.isRemainder()
                            || loop.getProfiledTripCount().orElse(Type.LANES) < Type.LANES
                    ? null
                    : VectorizationPlan.of(loop, aliasAnalysis);
            Loop<BasicBlock> parent = loop.loop().parent();
            if (plan != null
                    && !plan.isFullyVectorized()
                    && parent != null
                    && parent.children().size() == 1
                    && VectorizationPlan.of(new CanonicalLoop(parent, loop.cfg()), aliasAnalysis) != null) {
                continue;
            }
            if (plan != null) {
                new VectorCodeGenerator(plan).run();
                invalidated.addEnclosingLoops(loop);
            }
        }
        CfgUpdater.removeUnreachableBlocks(function);
    }
}
