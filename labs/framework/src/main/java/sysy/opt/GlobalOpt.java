package sysy.opt;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import sysy.ir.Call;
import sysy.ir.Callee;
import sysy.ir.Function;
import sysy.ir.Global;
import sysy.ir.Program;
import sysy.ir.ProgramTransform;
import sysy.ir.Value;
import sysy.ir.analysis.AliasAnalysis;
import sysy.ir.analysis.CallGraph;
import sysy.ir.transform.CfgUpdater;

/**
 * Global optimization: removes the functions and globals that are unreachable from {@code main}, and marks the
 * globals that are never written as read-only, so that loads from them are constant-folded.
 */
public final class GlobalOpt implements ProgramTransform {
    @Override
    public void run(Program program) {
        List<Function> functions = program.functions();
        Set<Callee> called = new HashSet<>();
        for (int i = functions.size() - 1; i >= 0; i--) {
            Function function = functions.get(i);
            if (function.isMain() || called.contains(function)) {
                called.add(function);
                for (Call call : CallGraph.findCalls(function)) {
                    called.add(call.callee());
                }
            } else {
                CfgUpdater.eraseInstructions(function);
            }
        }
        functions.retainAll(called);
        program.globals().removeIf(Value::isUnused);
        AliasAnalysis aliasAnalysis = new AliasAnalysis(program);
        for (Global global : program.globals()) {
            if (!aliasAnalysis.isWritten(global)) {
                global.markReadOnly();
            }
        }
    }
}
