package sysy.ir.analysis;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import sysy.graph.CallFrequencies;
import sysy.graph.Frequencies;
import sysy.ir.BasicBlock;
import sysy.ir.Call;
import sysy.ir.Function;
import sysy.ir.Program;

/** Call site frequencies: the executions of each call per program run, estimated from the branch probabilities. */
public final class CallSiteFrequencies {
    private final Map<Call, Double> frequencyByCall = new HashMap<>();

    public CallSiteFrequencies(Program program) {
        Map<Function, Map<Function, Double>> callees = new LinkedHashMap<>();
        for (Function caller : program.functions()) {
            callees.put(caller, computeCalleeFrequencies(caller));
        }
        for (Function main : program.functions()) {
            if (main.isMain()) {
                Map<Function, Double> entries = CallFrequencies.of(main, callees);
                frequencyByCall.replaceAll((call, localFrequency) ->
                        localFrequency * entries.getOrDefault(call.block().function(), 0.0));
            }
        }
    }

    /** Returns the frequency of {@code call}, which must have existed when this analysis was computed. */
    public double getFrequency(Call call) {
        return Objects.requireNonNull(frequencyByCall.get(call));
    }

    private Map<Function, Double> computeCalleeFrequencies(Function caller) {
        Map<Function, Double> callees = new LinkedHashMap<>();
        List<Call> calls = CallGraph.findCalls(caller);
        if (!calls.isEmpty()) {
            Frequencies<BasicBlock> frequencies = CfgAnalyses.of(caller).computeFrequencies();
            for (Call call : calls) {
                double frequency = frequencies.block(call.block());
                frequencyByCall.put(call, frequency);
                callees.merge((Function) call.callee(), frequency, Double::sum);
            }
        }
        return callees;
    }
}
