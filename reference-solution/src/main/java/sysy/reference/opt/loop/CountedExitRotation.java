package sysy.reference.opt.loop;

import java.util.List;
import sysy.ir.BasicBlock;
import sysy.ir.Compare;
import sysy.ir.Function;
import sysy.ir.FunctionTransform;
import sysy.ir.analysis.CanonicalLoop;
import sysy.ir.analysis.InductionVariables;
import sysy.ir.transform.CfgUpdater;
import sysy.ir.transform.LoopSimplify;

/**
 * Loop rotation for a loop whose header tests the induction variable and whose latch has a data-dependent exit,
 * such as a search with a {@code break}. Once the induction variable's test is in the latch, the trip count can be
 * computed and the loop can be unrolled.
 */
public final class CountedExitRotation implements FunctionTransform {
    private static final int MAX_HEADER_SIZE = 4;

    @Override
    public void run(Function function) {
        List<CanonicalLoop> loops = LoopSimplify.simplifyLoops(function);
        loops.removeIf(loop -> loop.getHeader() == loop.getLatch()
                || loop.getHeader().size() - loop.getHeader().phis().size() > MAX_HEADER_SIZE
                || !hasCountedExit(loop.getHeader(), loop)
                || !loop.isExiting(loop.getLatch())
                || hasCountedExit(loop.getLatch(), loop));
        // Insert a non-exiting latch, so that the ordinary loop rotation pass applies to the loop.
        for (CanonicalLoop loop : loops) {
            CfgUpdater.splitPredecessors(loop.getHeader(), List.of(loop.getLatch()), "latch");
        }
    }

    private static boolean hasCountedExit(BasicBlock block, CanonicalLoop loop) {
        if (!loop.isExiting(block) || !(block.terminator().condition() instanceof Compare test)) {
            return false;
        }
        InductionVariables inductions = new InductionVariables(loop);
        return inductions.getStep(test.left()) != null && inductions.getStep(test.right()) != null;
    }
}
