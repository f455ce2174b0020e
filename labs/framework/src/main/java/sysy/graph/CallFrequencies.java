package sysy.graph;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Call frequency propagation: estimates each function's entry count for one run of the program. It is the call
 * graph's counterpart of {@link Frequencies}.
 *
 * <p>Callers are visited before callees. A function that calls itself {@code c} times per entry is entered
 * {@code 1 / (1 - c)} times per external call. SysY has no mutual recursion, so any other call that closes a cycle
 * is ignored.
 */
public final class CallFrequencies {
    /** The limit on entries per external call, since predicted probabilities can imply infinite recursion. */
    private static final double MAX_ENTRIES_PER_CALL = 1e4;

    private static final double MAX_FREQUENCY = 1e30;

    private CallFrequencies() {}

    /**
     * Returns the entry count of each function that is reachable from {@code main}.
     *
     * @param callees for each caller, the number of calls to each callee per entry of the caller
     */
    public static <F> Map<F, Double> of(F main, Map<F, Map<F, Double>> callees) {
        List<F> functions = new ArrayList<>(callees.keySet());
        Collections.swap(functions, 0, functions.indexOf(main));
        FlowGraph<F> graph = FlowGraph.of(
                functions,
                caller -> List.copyOf(callees.getOrDefault(caller, Map.of()).keySet()));
        Map<F, Double> externalCallCounts = new HashMap<>(Map.of(main, 1.0));
        Map<F, Double> entryCounts = new HashMap<>();
        for (F caller : graph.reversePostorder()) {
            Map<F, Double> callsPerEntry = callees.getOrDefault(caller, Map.of());
            double exitProbability = Math.max(1 - callsPerEntry.getOrDefault(caller, 0.0), 1 / MAX_ENTRIES_PER_CALL);
            double entryCount = Math.min(MAX_FREQUENCY, externalCallCounts.getOrDefault(caller, 0.0) / exitProbability);
            entryCounts.put(caller, entryCount);
            for (Map.Entry<F, Double> call : callsPerEntry.entrySet()) {
                externalCallCounts.put(
                        call.getKey(),
                        externalCallCounts.getOrDefault(call.getKey(), 0.0) + entryCount * call.getValue());
            }
        }
        return entryCounts;
    }
}
