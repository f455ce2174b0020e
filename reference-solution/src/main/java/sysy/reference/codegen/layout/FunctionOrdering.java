package sysy.reference.codegen.layout;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import sysy.aarch64.Opcode;
import sysy.graph.CallFrequencies;
import sysy.mir.Block;
import sysy.mir.Cfg;
import sysy.mir.Instr;
import sysy.mir.MirFunction;

/**
 * Function ordering, so that hot callers and callees share cache lines and pages: HFSort's call-chain clustering,
 * from Ottoni and Maher, "Optimizing Function Placement for Large-Scale Data-Center Applications", 2017.
 *
 * <p>Each function starts as a cluster. From the densest down, a function's cluster is appended to that of its likeliest
 * caller. Clusters are emitted in descending order of density: executed instructions per byte.
 */
final class FunctionOrdering {
    private static final double MIN_CALL_FRACTION = 0.1;
    private static final long MAX_CLUSTER_BYTES = 1 << 20;
    private static final int MAX_DENSITY_DEGRADATION = 8;

    /** Functions that are placed contiguously. Clusters sort by descending density. */
    private static final class Cluster implements Comparable<Cluster> {
        final List<MirFunction> functions = new ArrayList<>();
        long bytes;
        double instructions;

        double getDensity() {
            return instructions / bytes;
        }

        @Override
        public int compareTo(Cluster other) {
            return Double.compare(other.getDensity(), getDensity());
        }
    }

    private final Map<String, Cluster> clusters = new LinkedHashMap<>();
    // The weighted call graph: calls to each callee per invocation, and calls from each caller per program run.
    private final Map<String, Map<String, Double>> callees = new LinkedHashMap<>();
    private final Map<String, Map<String, Double>> callers = new HashMap<>();

    private FunctionOrdering(List<MirFunction> functions) {
        for (MirFunction function : functions) {
            clusters.put(function.name(), new Cluster());
        }
        for (MirFunction function : functions) {
            computeWeightsPerInvocation(function);
        }
    }

    /**
     * Returns {@code functions} in layout order, or unchanged if there is no {@code main} to derive call
     * frequencies from.
     */
    static List<MirFunction> orderFunctions(List<MirFunction> functions) {
        if (functions.size() < 2) {
            return functions;
        }
        FunctionOrdering order = new FunctionOrdering(functions);
        return order.clusters.containsKey("main") ? order.run() : functions;
    }

    private void computeWeightsPerInvocation(MirFunction function) {
        Cfg cfg = Cfg.of(function);
        Cluster cluster = getCluster(function.name());
        cluster.functions.add(function);
        Map<String, Double> calls = new LinkedHashMap<>();
        for (Block block : function.blocks()) {
            cluster.bytes += block.isCold() ? 0 : 4L * block.instructions().size();
            cluster.instructions += cfg.frequency(block) * block.instructions().size();
            for (Instr instr : block.instructions()) {
                if ((instr.isCall() || instr.opcode() == Opcode.TAIL_CALL) && clusters.containsKey(instr.callee())) {
                    calls.put(instr.callee(), calls.getOrDefault(instr.callee(), 0.0) + cfg.frequency(block));
                }
            }
        }
        callees.put(function.name(), calls);
    }

    private List<MirFunction> run() {
        Map<String, Double> entries = CallFrequencies.of("main", callees);
        for (Map.Entry<String, Map<String, Double>> caller : callees.entrySet()) {
            scaleWeightsByEntryCount(caller.getKey(), entries.getOrDefault(caller.getKey(), 0.0), caller.getValue());
        }
        for (Cluster cluster : sortClustersByDensity()) {
            mergeIntoHottestCaller(cluster.functions.getFirst().name());
        }
        List<MirFunction> order = new ArrayList<>();
        for (Cluster cluster : sortClustersByDensity()) {
            order.addAll(cluster.functions);
        }
        return order;
    }

    private void scaleWeightsByEntryCount(String caller, double entryCount, Map<String, Double> calls) {
        getCluster(caller).instructions *= entryCount;
        for (Map.Entry<String, Double> call : calls.entrySet()) {
            if (entryCount > 0 && !call.getKey().equals(caller)) {
                callers.computeIfAbsent(call.getKey(), _ -> new LinkedHashMap<>())
                        .put(caller, entryCount * call.getValue());
            }
        }
    }

    private List<Cluster> sortClustersByDensity() {
        List<Cluster> distinct = new ArrayList<>(new LinkedHashSet<>(clusters.values()));
        Collections.sort(distinct);
        return distinct;
    }

    private void mergeIntoHottestCaller(String callee) {
        String hottestCaller = callee;
        double maxCalls = 0;
        double totalCalls = 0;
        for (Map.Entry<String, Double> calls :
                callers.getOrDefault(callee, Map.of()).entrySet()) {
            totalCalls += calls.getValue();
            if (calls.getValue() > maxCalls) {
                maxCalls = calls.getValue();
                hottestCaller = calls.getKey();
            }
        }
        Cluster callerCluster = getCluster(hottestCaller);
        Cluster calleeCluster = getCluster(callee);
        long bytes = callerCluster.bytes + calleeCluster.bytes;
        double instructions = callerCluster.instructions + calleeCluster.instructions;
        if (!callerCluster.equals(calleeCluster)
                && maxCalls >= MIN_CALL_FRACTION * totalCalls
                && bytes <= MAX_CLUSTER_BYTES
                && MAX_DENSITY_DEGRADATION * instructions / bytes >= callerCluster.getDensity()) {
            callerCluster.functions.addAll(calleeCluster.functions);
            callerCluster.bytes = bytes;
            callerCluster.instructions = instructions;
            for (MirFunction function : calleeCluster.functions) {
                clusters.put(function.name(), callerCluster);
            }
        }
    }

    private Cluster getCluster(String name) {
        return Objects.requireNonNull(clusters.get(name));
    }
}
