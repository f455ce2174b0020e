package sysy.opt;

import sysy.ir.Function;
import sysy.ir.FunctionTransform;
import sysy.ir.analysis.CfgAnalyses;

/** Orders the blocks so that each loop is contiguous, which keeps live intervals short in the back end. */
public final class LoopBlockOrdering implements FunctionTransform {
    @Override
    public void run(Function function) {
        function.setBlocks(CfgAnalyses.of(function).loops().groupedOrder());
    }
}
