package sysy.opt;

import java.util.HashSet;
import java.util.Set;
import sysy.ir.Call;
import sysy.ir.Callee;
import sysy.ir.Function;
import sysy.ir.PassFailure;
import sysy.ir.Program;
import sysy.ir.ProgramTransform;
import sysy.ir.analysis.CallGraph;
import sysy.ir.transform.CallInliner;

/**
 * Bottom-up inlining of small, nonrecursive functions. Callees are processed first, so each is in its
 * final form.
 */
public final class SmallFunctionInliner implements ProgramTransform {
    private static final int MAX_CALLEE_SIZE = 30;
    private static final int MAX_GROWTH = 4000;

    @Override
    public void run(Program program) {
        Set<Callee> inlinableCallees = new HashSet<>();
        PassFailure.forEachFunction(program, function -> {
            boolean recursive = CallGraph.isRecursive(function);
            int growth = 0;
            // In reverse order, so that block splitting moves each instruction only once.
            for (Call call : CallGraph.findCalls(function).reversed()) {
                Function callee = (Function) call.callee();
                if (inlinableCallees.contains(callee)
                        && growth < MAX_GROWTH
                        && CallInliner.isWithinFrameLimit(callee, function, recursive)) {
                    growth += callee.size();
                    CallInliner.inline(call, callee);
                }
            }
            if (growth > 0) {
                CleanupPasses.run(function);
            }
            if (!recursive && function.size() <= MAX_CALLEE_SIZE) {
                inlinableCallees.add(function);
            }
        });
    }
}
