package sysy.graph;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The loop nesting forest of natural loops (LLVM's {@code LoopInfo}).
 *
 * <p>Headers are visited in postorder, so inner loops are found first. A backward search runs from each back edge
 * to the header, and a union-find structure collapses each completed inner loop into its header (Tarjan, "Testing
 * Flow Graph Reducibility", 1974). An irreducible cycle, which has several entries, has no back edge and is not a
 * loop.
 */
public final class Loops<N> {
    private final FlowGraph<N> graph;
    private final List<@Nullable Loop<N>> innermost;
    private final List<Loop<N>> preorder = new ArrayList<>();

    private Loops(FlowGraph<N> graph, Dominators<N> dominators) {
        this.graph = graph;
        innermost = new ArrayList<>(Collections.nCopies(graph.size(), null));
        int[] representatives = new int[graph.size()];
        for (int node = 0; node < representatives.length; node++) {
            representatives[node] = node;
        }
        for (int header : graph.getDepthFirstSearch().postorder) {
            discoverLoop(header, dominators, representatives);
        }
        populateForest();
    }

    public static <N> Loops<N> of(FlowGraph<N> graph, Dominators<N> dominators) {
        return new Loops<>(graph, dominators);
    }

    /** Returns the innermost loop that contains {@code node}, or null if there is none. */
    public @Nullable Loop<N> loopOf(N node) {
        return graph.contains(node) ? innermost.get(graph.index(node)) : null;
    }

    /** Returns the loop nesting depth of {@code node}, which is 0 outside all loops. */
    public int depth(N node) {
        Loop<N> loop = loopOf(node);
        return loop == null ? 0 : loop.depth();
    }

    /** Returns all loops in preorder: each is directly followed by its descendants. */
    public List<Loop<N>> all() {
        return Collections.unmodifiableList(preorder);
    }

    /** Returns all loops, each after its descendants. */
    public List<Loop<N>> innerFirst() {
        return List.copyOf(preorder.reversed());
    }

    /** Returns the reachable nodes in reverse postorder, but with each loop contiguous, starting at its header. */
    public List<N> groupedOrder() {
        List<N> topLevelNodes = new ArrayList<>();
        Map<N, List<N>> members = new HashMap<>();
        for (N node : graph.reversePostorder()) {
            // A header represents its whole loop among the members of the parent loop.
            Loop<N> loop = loopOf(node);
            Loop<N> owner = loop != null && loop.header().equals(node) ? loop.parent() : loop;
            (owner == null ? topLevelNodes : members.computeIfAbsent(owner.header(), header -> new ArrayList<>()))
                    .add(node);
        }
        List<N> order = new ArrayList<>();
        Deque<N> worklist = new ArrayDeque<>(topLevelNodes);
        while (!worklist.isEmpty()) {
            N node = worklist.pop();
            order.add(node);
            List<N> loopMembers = members.getOrDefault(node, List.of());
            for (int i = loopMembers.size() - 1; i >= 0; i--) {
                worklist.push(loopMembers.get(i));
            }
        }
        return order;
    }

    List<N> collectBlocks(Loop<N> loop) {
        if (loop.children.isEmpty()) {
            return loop.ownBlocks();
        }
        BitSet rpoNumbers = new BitSet();
        for (Loop<N> inner : preorder.subList(loop.preorderNumber, loop.preorderNumber + loop.loopCount)) {
            for (N node : inner.ownBlocks) {
                rpoNumbers.set(graph.getRpoNumber(graph.index(node)));
            }
        }
        return rpoNumbers.stream().mapToObj(graph.reversePostorder()::get).toList();
    }

    private void discoverLoop(int header, Dominators<N> dominators, int[] representatives) {
        Deque<Integer> worklist = new ArrayDeque<>(0);
        List<N> latches = new ArrayList<>();
        for (int from : graph.getPredecessorIndices(header)) {
            if (dominators.dominatesAt(header, from)) {
                latches.add(graph.getNode(from));
                worklist.push(from);
            }
        }
        if (latches.isEmpty()) {
            return;
        }
        Loop<N> loop = new Loop<>(this, graph.getNode(header), latches);
        innermost.set(header, loop);
        while (!worklist.isEmpty()) {
            int node = findRepresentative(representatives, worklist.pop());
            if (node == header) {
                continue;
            }
            representatives[node] = header;
            Loop<N> inner = innermost.get(node);
            if (inner == null) {
                innermost.set(node, loop);
            } else {
                inner.parent = loop;
                loop.loopCount += inner.loopCount;
                loop.height = Math.max(loop.height, inner.height + 1);
            }
            for (int from : graph.getPredecessorIndices(node)) {
                if (graph.getRpoNumber(from) >= 0) {
                    worklist.push(from);
                }
            }
        }
    }

    /**
     * Union-find lookup: returns the header of the outermost completed loop that contains {@code start}, or
     * {@code start} itself if there is none.
     */
    private static int findRepresentative(int[] representatives, int start) {
        int node = start;
        while (representatives[node] != node) {
            representatives[node] = representatives[representatives[node]];
            node = representatives[node];
        }
        return node;
    }

    /** Sets each loop's own nodes, children, depth and preorder number. */
    private void populateForest() {
        Deque<Loop<N>> worklist = new ArrayDeque<>();
        for (N node : graph.reversePostorder()) {
            Loop<N> loop = loopOf(node);
            if (loop == null) {
                continue;
            }
            if (loop.ownBlocks.isEmpty()) {
                (loop.parent == null ? worklist : loop.parent.children).add(loop);
            }
            loop.ownBlocks.add(node);
        }
        while (!worklist.isEmpty()) {
            Loop<N> loop = worklist.pop();
            loop.depth = loop.parent == null ? 1 : loop.parent.depth + 1;
            loop.preorderNumber = preorder.size();
            preorder.add(loop);
            for (int i = loop.children.size() - 1; i >= 0; i--) {
                worklist.push(loop.children.get(i));
            }
        }
    }
}
