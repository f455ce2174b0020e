package sysy.graph;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The dominator tree: a node dominates another if every path from the entry to the other passes through it.
 *
 * <p>The method is Semi-NCA (Georgiadis, "Linear-Time Algorithms for Dominators and Related Problems", 2005). It finds
 * semidominators as Lengauer and Tarjan do, with path compression. A node's immediate dominator is then the nearest
 * common ancestor of its semidominator and its DFS tree parent. Unreachable nodes are not in the tree: they
 * neither dominate nor are dominated.
 */
public final class Dominators<N> {
    private final FlowGraph<N> graph;
    private final int[] immediateDominators;
    private final int[][] children;
    private final DepthFirstSearch tree;

    private Dominators(FlowGraph<N> graph) {
        this.graph = graph;
        immediateDominators = computeImmediateDominators(graph);
        int[] childCounts = new int[graph.size()];
        for (int parent : immediateDominators) {
            if (parent >= 0) {
                childCounts[parent]++;
            }
        }
        children = new int[graph.size()][];
        for (int node = 0; node < children.length; node++) {
            children[node] = new int[childCounts[node]];
        }
        // Children are kept in postorder, because the search of the tree takes the last one first.
        Arrays.fill(childCounts, 0);
        for (int node : graph.getDepthFirstSearch().postorder) {
            if (immediateDominators[node] >= 0) {
                children[immediateDominators[node]][childCounts[immediateDominators[node]]++] = node;
            }
        }
        tree = new DepthFirstSearch(children);
    }

    public static <N> Dominators<N> of(FlowGraph<N> graph) {
        return new Dominators<>(graph);
    }

    /** Returns the immediate dominator (idom) of {@code node}, or null for the entry and for unreachable nodes. */
    public @Nullable N immediate(N node) {
        int parent = immediateDominators[graph.index(node)];
        return parent < 0 ? null : graph.getNode(parent);
    }

    /**
     * Returns whether {@code dominator} dominates {@code node}, in constant time. A reachable node dominates
     * itself.
     */
    public boolean dominates(N dominator, N node) {
        return dominatesAt(graph.index(dominator), graph.index(node));
    }

    /** Returns the nodes that {@code node} immediately dominates, in reverse postorder. */
    public List<N> children(N node) {
        return graph.getNodesAt(children[graph.index(node)]).reversed();
    }

    /** Returns the nearest common dominator of {@code first} and {@code second}, which must be reachable. */
    public N commonDominator(N first, N second) {
        int a = graph.index(first);
        int b = graph.index(second);
        int ancestor = tree.preorderNumber[a] < tree.preorderNumber[b] ? a : b;
        while (!dominatesAt(ancestor, a) || !dominatesAt(ancestor, b)) {
            ancestor = immediateDominators[ancestor];
        }
        return graph.getNode(ancestor);
    }

    /**
     * Returns the dominator tree in preorder: each reachable node is directly followed by all that it
     * dominates.
     */
    public List<N> preorder() {
        return graph.getNodesAt(tree.preorder);
    }

    boolean dominatesAt(int dominator, int node) {
        return tree.isAncestor(dominator, node);
    }

    /**
     * Returns the immediate dominator of each node by node index, or -1 if it has none. The computation uses DFS
     * preorder numbers, in which every ancestor of a node is less than the node.
     */
    private static int[] computeImmediateDominators(FlowGraph<?> graph) {
        DepthFirstSearch search = graph.getDepthFirstSearch();
        int count = search.preorder.length;
        int[] dominator = new int[count];
        for (int node = 1; node < count; node++) {
            dominator[node] = search.preorderNumber[search.parent[search.preorder[node]]];
        }
        int[] ancestor = dominator.clone();
        int[] semi = new int[count];
        int[] lowestSemi = new int[count];
        List<Integer> path = new ArrayList<>();
        for (int node = count - 1; node > 0; node--) {
            semi[node] = dominator[node];
            for (int predecessor : graph.getPredecessorIndices(search.preorder[node])) {
                int from = search.preorderNumber[predecessor];
                if (from > node) {
                    compressPath(from, node, ancestor, lowestSemi, path);
                    semi[node] = Math.min(semi[node], lowestSemi[from]);
                } else if (from >= 0) {
                    semi[node] = Math.min(semi[node], from);
                }
            }
            lowestSemi[node] = semi[node];
        }
        int[] result = new int[graph.size()];
        Arrays.fill(result, -1);
        for (int node = 1; node < count; node++) {
            while (dominator[node] > semi[node]) {
                dominator[node] = dominator[dominator[node]];
            }
            result[search.preorder[node]] = search.preorder[dominator[node]];
        }
        return result;
    }

    /** Path compression from {@code start} through the processed nodes: those numbered above {@code current}. */
    private static void compressPath(int start, int current, int[] ancestor, int[] lowestSemi, List<Integer> path) {
        for (int node = start; ancestor[node] > current; node = ancestor[node]) {
            path.add(node);
        }
        while (!path.isEmpty()) {
            int node = path.removeLast();
            lowestSemi[node] = Math.min(lowestSemi[node], lowestSemi[ancestor[node]]);
            ancestor[node] = ancestor[ancestor[node]];
        }
    }
}
