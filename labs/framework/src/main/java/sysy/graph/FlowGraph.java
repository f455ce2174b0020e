package sysy.graph;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** A snapshot of a control-flow graph (CFG). Changing an edge invalidates it, so build a new one afterward. */
public final class FlowGraph<N> {
    private final List<N> nodes;
    private final Map<N, Integer> indices;
    private final int[][] successors;
    private final int[][] predecessors;
    private final DepthFirstSearch search;
    private final int[] rpoNumbers;
    private final List<N> reversePostorder;

    private FlowGraph(List<N> nodes, Function<N, List<N>> successorsOf) {
        this.nodes = List.copyOf(nodes);
        indices = new HashMap<>(2 * nodes.size());
        for (N node : nodes) {
            indices.put(node, indices.size());
        }
        successors = computeDistinctSuccessors(successorsOf);
        predecessors = reverseEdges(successors);
        search = new DepthFirstSearch(successors);
        rpoNumbers = new int[size()];
        Arrays.fill(rpoNumbers, -1);
        List<N> order = new ArrayList<>(size());
        for (int i = search.postorder.length - 1; i >= 0; i--) {
            rpoNumbers[search.postorder[i]] = order.size();
            order.add(getNode(search.postorder[i]));
        }
        reversePostorder = Collections.unmodifiableList(order);
    }

    /** Builds the graph of {@code nodes}, whose first element is the entry. */
    public static <N> FlowGraph<N> of(List<N> nodes, Function<N, List<N>> successors) {
        return new FlowGraph<>(nodes, successors);
    }

    public List<N> nodes() {
        return nodes;
    }

    public N entry() {
        return nodes.getFirst();
    }

    public int size() {
        return nodes.size();
    }

    /** Returns the index of {@code node} in {@link #nodes()}. */
    public int index(N node) {
        Integer index = indices.get(node);
        if (index == null) {
            throw new IllegalArgumentException(node + " is not in the graph");
        }
        return index;
    }

    /** Returns whether {@code node} was in the graph when the snapshot was taken. */
    public boolean contains(N node) {
        return indices.containsKey(node);
    }

    /** Returns the distinct successors of {@code node}: parallel edges count once. */
    public List<N> successors(N node) {
        return getNodesAt(successors[index(node)]);
    }

    /** Returns the distinct predecessors of {@code node}, including unreachable ones. */
    public List<N> predecessors(N node) {
        return getNodesAt(predecessors[index(node)]);
    }

    /** Returns the reachable nodes in reverse postorder (RPO): a topological order, except for retreating edges. */
    public List<N> reversePostorder() {
        return reversePostorder;
    }

    public boolean isReachable(N node) {
        return rpoNumbers[index(node)] >= 0;
    }

    N getNode(int index) {
        return nodes.get(index);
    }

    /** Returns the reverse postorder number of node {@code index}, or -1 if it is unreachable. */
    int getRpoNumber(int index) {
        return rpoNumbers[index];
    }

    int[] getPredecessorIndices(int index) {
        return predecessors[index];
    }

    DepthFirstSearch getDepthFirstSearch() {
        return search;
    }

    List<N> getNodesAt(int[] nodeIndices) {
        List<N> result = new ArrayList<>(nodeIndices.length);
        for (int index : nodeIndices) {
            result.add(nodes.get(index));
        }
        return result;
    }

    private int[][] computeDistinctSuccessors(Function<N, List<N>> successorsOf) {
        int[][] result = new int[size()][];
        int[] lastSource = new int[size()];
        Arrays.fill(lastSource, -1);
        for (int from = 0; from < size(); from++) {
            List<N> targets = successorsOf.apply(getNode(from));
            int[] distinct = new int[targets.size()];
            int count = 0;
            for (N target : targets) {
                int to = index(target);
                if (lastSource[to] != from) {
                    lastSource[to] = from;
                    distinct[count++] = to;
                }
            }
            result[from] = count == distinct.length ? distinct : Arrays.copyOf(distinct, count);
        }
        return result;
    }

    /** Returns the transpose of the adjacency lists {@code edges}. Each resulting list is in ascending order. */
    private static int[][] reverseEdges(int[][] edges) {
        int[] counts = new int[edges.length];
        for (int[] targets : edges) {
            for (int to : targets) {
                counts[to]++;
            }
        }
        int[][] reversed = new int[edges.length][];
        for (int node = 0; node < edges.length; node++) {
            reversed[node] = new int[counts[node]];
        }
        for (int from = edges.length - 1; from >= 0; from--) {
            for (int to : edges[from]) {
                reversed[to][--counts[to]] = from;
            }
        }
        return reversed;
    }
}
