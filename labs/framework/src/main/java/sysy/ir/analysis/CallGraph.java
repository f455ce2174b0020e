package sysy.ir.analysis;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import sysy.ir.BasicBlock;
import sysy.ir.Call;
import sysy.ir.Function;
import sysy.ir.Instruction;
import sysy.ir.Program;

/** The call graph. SysY has no prototypes, so the only recursion is direct self-recursion. */
public final class CallGraph {
    private final Map<Function, List<Call>> callsTo = new HashMap<>();

    public CallGraph(Program program) {
        for (Function function : program.functions()) {
            for (Call call : findCalls(function)) {
                callsTo.computeIfAbsent((Function) call.callee(), callee -> new ArrayList<>())
                        .add(call);
            }
        }
    }

    public List<Call> getCallsTo(Function function) {
        return callsTo.getOrDefault(function, List.of());
    }

    /** Returns the calls in {@code function} whose callee is defined in the program, which excludes builtins. */
    public static List<Call> findCalls(Function function) {
        List<Call> calls = new ArrayList<>();
        for (BasicBlock block : function.blocks()) {
            for (Instruction instruction : block) {
                if (instruction instanceof Call call && call.callee() instanceof Function) {
                    calls.add(call);
                }
            }
        }
        return calls;
    }

    public static List<Call> findSelfCalls(Function function) {
        List<Call> calls = findCalls(function);
        calls.removeIf(call -> call.callee() != function);
        return calls;
    }

    public static boolean isRecursive(Function function) {
        return !findSelfCalls(function).isEmpty();
    }
}
