package sysy.reference.opt.ipo;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import sysy.ir.Builder;
import sysy.ir.Call;
import sysy.ir.Compare;
import sysy.ir.Constant;
import sysy.ir.Function;
import sysy.ir.Instruction;
import sysy.ir.Parameter;
import sysy.ir.Phi;
import sysy.ir.Program;
import sysy.ir.ProgramTransform;
import sysy.ir.Value;
import sysy.ir.analysis.CallGraph;

/**
 * Function specialization: clones a function that was too large to inline, once for each combination of constant
 * arguments that it uses as divisors or in loop and branch conditions. {@link InterproceduralConstantPropagation}
 * then propagates the constants into the clones.
 */
public final class FunctionSpecialization implements ProgramTransform {
    private static final int MAX_SPECIALIZATIONS = 4;
    private static final int MAX_GROWTH = 1500;

    @Override
    public void run(Program program) {
        List<Function> functions = program.functions();
        CallGraph callGraph = new CallGraph(program);
        int growth = 0;
        // Visit the call graph bottom-up, so that a caller is cloned after its calls have been redirected.
        for (int i = 0; i < functions.size(); i++) {
            Function function = functions.get(i);
            List<List<Call>> groups = groupCallSites(function, callGraph.getCallsTo(function));
            int addedSize = (groups.size() - 1) * function.size();
            if (groups.size() > 1 && groups.size() <= MAX_SPECIALIZATIONS && growth + addedSize <= MAX_GROWTH) {
                growth += addedSize;
                for (int cloneIndex = 1; cloneIndex < groups.size(); cloneIndex++) {
                    functions.add(++i, createSpecialization(function, cloneIndex, groups.get(cloneIndex)));
                }
            }
        }
    }

    /**
     * Groups the non-recursive {@code calls} to {@code function} by their constant arguments for profitable
     * parameters.
     */
    private static List<List<Call>> groupCallSites(Function function, List<Call> calls) {
        List<Call> selfCalls = CallGraph.findSelfCalls(function);
        List<Parameter> profitableParameters = function.parameters().stream()
                .filter(parameter -> parameter.users().stream().anyMatch(user -> benefitsFromConstant(user, parameter)))
                .filter(parameter -> selfCalls.stream().allMatch(call -> call.operand(parameter.index()) == parameter))
                .toList();
        Map<List<Value>, List<Call>> groups = new LinkedHashMap<>();
        for (Call call : calls) {
            if (call.block().function() != function) {
                List<Value> key = profitableParameters.stream()
                        .map(parameter ->
                                call.operand(parameter.index()) instanceof Constant constant ? constant : parameter)
                        .toList();
                groups.computeIfAbsent(key, _ -> new ArrayList<>()).add(call);
            }
        }
        return new ArrayList<>(groups.values());
    }

    private static boolean benefitsFromConstant(Instruction user, Parameter parameter) {
        return user.op().isDivision()
                ? user.operand(1) == parameter
                : user instanceof Compare compare
                        && (compare.right() instanceof Constant || compare.left() instanceof Phi);
    }

    private static Function createSpecialization(Function function, int cloneIndex, List<Call> calls) {
        Function copy = FunctionCloner.cloneFunction(
                function, function.symbol() + ".copy" + cloneIndex, function.parameters(), function.returnType());
        List<Call> redirected = CallGraph.findCalls(copy);
        redirected.removeIf(call -> call.callee() != function);
        redirected.addAll(calls);
        redirected.forEach(call -> call.replaceWith(Builder.before(call).call(copy, call.operands())));
        return copy;
    }
}
