package sysy.graph;

import java.util.List;
import java.util.function.ToDoubleBiFunction;

/**
 * Block frequency analysis: the execution count of each node and edge per entry into the graph, computed from the
 * edge probabilities.
 *
 * <p>The method is from Wu and Larus, "Static Branch Frequency and Program Profile Analysis", 1994. Inner loops are
 * processed first. A frequency of 1 is propagated from the header through the loop. The sum {@code c} over the back
 * edges is the cyclic probability, and the header executes {@code 1 / (1 - c)} times per loop entry. A final pass
 * propagates a frequency of 1 from the graph's entry. An edge that closes an irreducible cycle is ignored, and so
 * are the back edges of a loop that exceeds the {@linkplain Loop#isTall height limit}.
 */
public final class Frequencies<N> {
    private static final double MAX_TRIP_COUNT = 1e6;

    // Frequencies are clamped, so that deep loop nests neither overflow nor underflow.
    private static final double MIN_FREQUENCY = 1e-30;
    private static final double MAX_FREQUENCY = 1e30;

    private final FlowGraph<N> graph;
    private final ToDoubleBiFunction<N, N> probability;
    private final double[] frequency;
    private final double[] backEdgeTakenCounts;

    private Frequencies(FlowGraph<N> graph, Loops<N> loops, ToDoubleBiFunction<N, N> probability) {
        this.graph = graph;
        this.probability = probability;
        frequency = new double[graph.size()];
        backEdgeTakenCounts = new double[graph.size()];
        for (Loop<N> loop : loops.innerFirst()) {
            if (loop.isTall()) {
                continue;
            }
            propagateFrequencies(loop.blocks());
            double cyclicProbability = 0;
            for (N latch : loop.latches()) {
                cyclicProbability += edge(latch, loop.header());
            }
            backEdgeTakenCounts[graph.index(loop.header())] =
                    1 / Math.max(1 - cyclicProbability, 1 / MAX_TRIP_COUNT) - 1;
        }
        propagateFrequencies(graph.reversePostorder());
    }

    /** {@code edgeProbability(from, to)} is the total probability of all edges from {@code from} to {@code to}. */
    public static <N> Frequencies<N> of(FlowGraph<N> graph, Loops<N> loops, ToDoubleBiFunction<N, N> edgeProbability) {
        return new Frequencies<>(graph, loops, edgeProbability);
    }

    /**
     * Returns the block frequency of {@code node}: finite, and positive unless the node is unreachable. The entry
     * has frequency 1, unless it is a loop header.
     */
    public double block(N node) {
        return frequency[graph.index(node)];
    }

    public double edge(N from, N to) {
        return block(from) * probability.applyAsDouble(from, to);
    }

    /** Propagates a frequency of 1 from the first node of {@code region}, which is in reverse postorder. */
    private void propagateFrequencies(List<N> region) {
        boolean isFirst = true;
        for (N node : region) {
            int index = graph.index(node);
            double incomingFrequency = isFirst ? 1 : sumIncomingFrequencies(index);
            frequency[index] =
                    Math.clamp(incomingFrequency * (1 + backEdgeTakenCounts[index]), MIN_FREQUENCY, MAX_FREQUENCY);
            isFirst = false;
        }
    }

    private double sumIncomingFrequencies(int node) {
        double sum = 0;
        for (int from : graph.getPredecessorIndices(node)) {
            if (graph.getRpoNumber(from) >= 0 && graph.getRpoNumber(from) < graph.getRpoNumber(node)) {
                sum += edge(graph.getNode(from), graph.getNode(node));
            }
        }
        return sum;
    }
}
