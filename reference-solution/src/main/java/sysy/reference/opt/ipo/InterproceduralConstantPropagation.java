package sysy.reference.opt.ipo;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import sysy.ir.Builder;
import sysy.ir.Call;
import sysy.ir.Constant;
import sysy.ir.Function;
import sysy.ir.Global;
import sysy.ir.Instruction;
import sysy.ir.Parameter;
import sysy.ir.Program;
import sysy.ir.ProgramTransform;
import sysy.ir.Type;
import sysy.ir.Value;
import sysy.ir.analysis.CallGraph;
import sysy.ir.transform.CfgUpdater;

/**
 * Interprocedural constant propagation (IPCP) and dead argument elimination: replaces a parameter with the constant
 * or global address that every call site passes, then removes unused parameters and unused return values.
 */
public final class InterproceduralConstantPropagation implements ProgramTransform {
    @Override
    public void run(Program program) {
        List<Function> functions = program.functions();
        CallGraph callGraph = new CallGraph(program);
        // Top-down, so that a constant propagates along an entire call chain.
        for (int i = functions.size() - 1; i >= 0; i--) {
            for (Parameter parameter : functions.get(i).parameters()) {
                propagateArgument(parameter, callGraph.getCallsTo(functions.get(i)));
            }
        }
        // Bottom-up, so that a caller is cloned after its calls have been rewritten.
        for (int i = 0; i < functions.size(); i++) {
            Function function = functions.get(i);
            if (!function.isMain()) {
                functions.set(i, eliminateDeadArguments(function, callGraph.getCallsTo(function)));
            }
        }
    }

    private static void propagateArgument(Parameter parameter, List<Call> calls) {
        Set<Value> arguments = new HashSet<>();
        for (Call call : calls) {
            arguments.add(call.operand(parameter.index()));
        }
        arguments.remove(parameter);
        if (arguments.size() == 1) {
            Value argument = arguments.iterator().next();
            if (argument instanceof Constant || argument instanceof Global) {
                parameter.replaceUsesWith(argument);
            }
        }
    }

    private static Function eliminateDeadArguments(Function function, List<Call> calls) {
        List<Parameter> liveParameters = new ArrayList<>(function.parameters());
        liveParameters.removeIf(parameter -> parameter.uses().stream()
                .allMatch(use -> use.user() instanceof Call call
                        && call.callee() == function
                        && use.index() == parameter.index()));
        Type returnType = calls.stream().allMatch(Value::isUnused) ? Type.VOID : function.returnType();
        if (liveParameters.size() == function.parameters().size() && returnType == function.returnType()) {
            return function;
        }
        Function replacement = FunctionCloner.cloneFunction(function, function.symbol(), liveParameters, returnType);
        CfgUpdater.eraseInstructions(function);
        List<Call> callsToRewrite = new ArrayList<>(calls);
        callsToRewrite.removeIf(Instruction::isErased);
        callsToRewrite.addAll(CallGraph.findCalls(replacement));
        for (Call call : callsToRewrite) {
            if (call.callee() == function) {
                List<Value> arguments = new ArrayList<>();
                liveParameters.forEach(parameter -> arguments.add(call.operand(parameter.index())));
                call.replaceWith(Builder.before(call).call(replacement, arguments));
            }
        }
        return replacement;
    }
}
