package sysy.opt;

import sysy.graph.Dominators;
import sysy.graph.FlowGraph;
import sysy.ir.BasicBlock;
import sysy.ir.Function;
import sysy.ir.FunctionTransform;
import sysy.ir.Terminator;
import sysy.ir.analysis.LoadSafety;
import sysy.ir.transform.CfgUpdater;

/** Early if-conversion: replaces a branch by selects if its arms are cheap to speculate. */
public final class EarlyIfConversion implements FunctionTransform {
    /**
     * The branch misprediction penalty in cost units, allowing for the instructions that the branching code also
     * executes.
     */
    private static final int MISPREDICTION_PENALTY = 40;

    private static final int DEFAULT_COST_THRESHOLD = 4;

    @Override
    public void run(Function function) {
        new SimplifyCfg().run(function);
        convertDiamonds(function, DEFAULT_COST_THRESHOLD);
    }

    /**
     * Converts every diamond whose speculated instructions and selects cost at most {@code costThreshold} in total.
     * Returns whether {@code function} changed.
     */
    public static boolean convertDiamonds(Function function, int costThreshold) {
        boolean changed = false;
        FlowGraph<BasicBlock> graph = function.flowGraph();
        LoadSafety loadSafety = new LoadSafety(graph, Dominators.of(graph));
        for (BasicBlock block : graph.reversePostorder().reversed()) {
            Diamond diamond = Diamond.match(block);
            if (diamond != null
                    && diamond.computeSpeculationCost(loadSafety) <= computeCostThreshold(diamond, costThreshold)) {
                diamond.convertToSelects();
                changed = true;
            }
        }
        CfgUpdater.removeUnreachableBlocks(function);
        return changed;
    }

    /**
     * Returns the cost threshold for {@code diamond}. It is raised for a branch that the profile shows to be
     * unbiased, and so often mispredicted, unless an arm contains a division.
     */
    private static int computeCostThreshold(Diamond diamond, int defaultThreshold) {
        Terminator branch = diamond.head().terminator();
        if (!branch.isMeasured()
                || diamond.getArmInstructions().stream()
                        .anyMatch(instruction -> instruction.op().isDivision())) {
            return defaultThreshold;
        }
        double takenProbability = branch.probabilityOf(branch.target(0));
        return Math.max(
                defaultThreshold, (int) (Math.min(takenProbability, 1 - takenProbability) * MISPREDICTION_PENALTY));
    }
}
