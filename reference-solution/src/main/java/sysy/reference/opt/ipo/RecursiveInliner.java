package sysy.reference.opt.ipo;

import java.util.List;
import sysy.ir.Call;
import sysy.ir.Function;
import sysy.ir.FunctionTransform;
import sysy.ir.Terminator;
import sysy.ir.analysis.CallGraph;
import sysy.ir.transform.CallInliner;
import sysy.ir.transform.CfgUpdater;
import sysy.profile.ProfileLoader;

/**
 * Recursive inlining: inlines a small recursive function into itself once, which halves the number of calls and
 * removes the calls to the inlined base cases.
 */
public final class RecursiveInliner implements FunctionTransform {
    private static final int MAX_GROWTH = 130;
    private static final int MAX_HOT_GROWTH = 400;

    @Override
    public void run(Function function) {
        List<Call> calls = CallGraph.findSelfCalls(function);
        boolean hasProfileCounts = !calls.isEmpty()
                && ProfileLoader.findConditionalBranches(function).stream().anyMatch(Terminator::isMeasured);
        if (calls.isEmpty()
                || calls.size() * function.size() > (hasProfileCounts ? MAX_HOT_GROWTH : MAX_GROWTH)
                || !CallInliner.isWithinFrameLimit(function, function, true)) {
            return;
        }
        Function body =
                FunctionCloner.cloneFunction(function, function.symbol(), function.parameters(), function.returnType());
        for (Call call : calls) {
            CallInliner.inline(call, body);
        }
        CfgUpdater.eraseInstructions(body);
        CfgUpdater.removeUnreachableBlocks(function);
    }
}
