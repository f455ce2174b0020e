package sysy.opt;

import sysy.graph.Loop;
import sysy.ir.BasicBlock;
import sysy.ir.Function;
import sysy.ir.FunctionTransform;
import sysy.ir.Terminator;
import sysy.ir.analysis.CanonicalLoop;
import sysy.ir.analysis.CfgAnalyses;
import sysy.ir.analysis.CountedLoop;
import sysy.ir.analysis.InductionVariables;
import sysy.profile.BranchFeatures;
import sysy.profile.BranchModel;
import sysy.profile.ProfileLoader;

/**
 * Learned static branch prediction: refines the probabilities of {@link HeuristicBranchProbability} with the
 * {@link BranchModel} and with constant trip counts.
 */
public final class LearnedBranchProbability implements FunctionTransform {
    /** Reads the model on the first run. A grading worker builds the pass table, but runs no IR pass. */
    private static final class ModelHolder {
        static final BranchModel MODEL = BranchModel.loadBundledModel();
    }

    @Override
    public void run(Function function) {
        CfgAnalyses cfg = CfgAnalyses.of(function);
        for (Terminator branch : ProfileLoader.findConditionalBranches(function)) {
            if (!branch.isMeasured()) {
                branch.setProbability(ModelHolder.MODEL.predict(BranchFeatures.extractFeatures(branch, cfg.loops())));
            }
        }
        for (Loop<BasicBlock> loop : cfg.loops().all()) {
            if (!loop.isTall() && loop.header().predecessors().size() == 2) {
                applyConstantTripCount(new CanonicalLoop(loop, cfg));
            }
        }
    }

    /**
     * Sets the exact probability of the latch branch if {@code loop} has a constant trip count and no
     * profile data.
     */
    private static void applyConstantTripCount(CanonicalLoop loop) {
        Terminator test = loop.getLatch().terminator();
        CountedLoop counted = test.isMeasured() ? null : CountedLoop.of(loop, new InductionVariables(loop));
        long tripCount = counted == null ? 0 : counted.getConstantTripCount();
        if (tripCount > 1) {
            test.setProbability(test.target(0) == loop.getHeader() ? 1 - 1.0 / tripCount : 1.0 / tripCount);
        }
    }
}
