package sysy.graph;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class GraphTest {
    private static FlowGraph<Integer> buildGraph(List<List<Integer>> edges) {
        return FlowGraph.of(IntStream.range(0, edges.size()).boxed().toList(), edges::get);
    }

    private static FlowGraph<Integer> buildRandomGraph(int seed) {
        Random random = new Random(seed);
        int size = 1 + random.nextInt(14);
        return buildGraph(IntStream.range(0, size)
                .mapToObj(
                        node -> random.ints(random.nextInt(4), 0, size).boxed().toList())
                .toList());
    }

    /** Returns whether there is a path from {@code from} to {@code to} that does not contain {@code avoided}. */
    private static boolean hasPathAvoiding(FlowGraph<Integer> graph, int from, int to, int avoided) {
        Set<Integer> visited = new HashSet<>(List.of(avoided));
        Deque<Integer> worklist = new ArrayDeque<>(List.of(from));
        while (!worklist.isEmpty()) {
            int node = worklist.pop();
            if (visited.add(node)) {
                worklist.addAll(graph.successors(node));
            }
        }
        return to != avoided && visited.contains(to);
    }

    @Test
    void dominatorsAndLoopsMatchTheirDefinitionsOnRandomGraphs() {
        for (int seed = 0; seed < 1000; seed++) {
            FlowGraph<Integer> graph = buildRandomGraph(seed);
            Dominators<Integer> dominators = Dominators.of(graph);
            Loops<Integer> loops = Loops.of(graph, dominators);
            Frequencies<Integer> frequencies = Frequencies.of(
                    graph, loops, (from, to) -> 1.0 / graph.successors(from).size());
            for (int node : graph.reversePostorder()) {
                for (int other : graph.reversePostorder()) {
                    assertEquals(
                            !hasPathAvoiding(graph, 0, node, other), dominators.dominates(other, node), "seed " + seed);
                }
                for (Loop<Integer> loop : loops.all()) {
                    boolean expectedInLoop = node == loop.header()
                            || loop.latches().stream()
                                    .anyMatch(latch -> hasPathAvoiding(graph, node, latch, loop.header()));
                    assertEquals(expectedInLoop, loop.contains(node), "seed " + seed);
                    assertEquals(expectedInLoop, loop.blocks().contains(node), "seed " + seed);
                }
                assertTrue(frequencies.block(node) > 0 && Double.isFinite(frequencies.block(node)), "seed " + seed);
            }
        }
    }

    @Test
    void nestedLoopsMultiplyFrequencies() {
        FlowGraph<Integer> graph = buildGraph(List.of(List.of(1), List.of(2), List.of(2, 3), List.of(1, 4), List.of()));
        Loops<Integer> loops = Loops.of(graph, Dominators.of(graph));
        Frequencies<Integer> frequencies =
                Frequencies.of(graph, loops, (from, to) -> from < 2 ? 1 : to <= from ? 0.9 : 0.1);
        assertEquals(List.of(1, 2), loops.all().stream().map(Loop::header).toList());
        assertEquals(2, loops.depth(2));
        assertEquals(100, frequencies.block(2), 1e-6);
        assertEquals(1, frequencies.block(4), 1e-6);
    }

    @Test
    void onlyOuterLoopsOfDeepNestExceedHeightLimit() {
        // Node i is the header of loop i, whose latch is node last - i.
        int last = 81;
        FlowGraph<Integer> graph = buildGraph(IntStream.rangeClosed(0, last)
                .mapToObj(node -> node == last
                        ? List.<Integer>of()
                        : node <= last / 2 ? List.of(node + 1) : List.of(last - node, node + 1))
                .toList());
        Loops<Integer> loops = Loops.of(graph, Dominators.of(graph));
        assertEquals(
                List.of(1, 2, 3, 4, 5, 6, 7, 8),
                loops.all().stream().filter(Loop::isTall).map(Loop::header).toList());
    }

    @Test
    void deepGraphDoesNotOverflowStack() {
        int size = 200_000;
        FlowGraph<Integer> graph = buildGraph(IntStream.range(0, size)
                .mapToObj(node -> List.of(node + 1 < size ? node + 1 : 1))
                .toList());
        Dominators<Integer> dominators = Dominators.of(graph);
        assertEquals(size - 2, dominators.immediate(size - 1));
        assertEquals(
                size - 1, Loops.of(graph, dominators).all().getFirst().blocks().size());
    }
}
