package sysy.check;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import sysy.mir.Block;
import sysy.mir.Cfg;

/** Iterative forward dataflow analysis, with a worklist in reverse postorder. */
final class ForwardDataflowSolver {
    private ForwardDataflowSolver() {}

    /**
     * Iterates to a fixed point.
     *
     * @param transfer returns a block's out-state from its in-state, which it must not modify
     * @param transferEdge returns a copy of a predecessor's out-state, adapted to the given successor
     * @param meet merges the second state into the first, and returns whether the first changed
     * @return the in-state of each reachable block
     */
    static <S> Map<Block, S> solve(
            Cfg cfg,
            S entryState,
            BiFunction<Block, S, S> transfer,
            BiFunction<Block, S, S> transferEdge,
            BiPredicate<S, S> meet) {
        List<Block> order = cfg.reversePostorder();
        Map<Block, Integer> orderIndexes = new HashMap<>();
        order.forEach(block -> orderIndexes.put(block, orderIndexes.size()));
        Map<Block, S> states = new HashMap<>(Map.of(order.getFirst(), entryState));
        NavigableSet<Integer> worklist = new TreeSet<>(List.of(0));
        while (!worklist.isEmpty()) {
            Block block = order.get(Objects.requireNonNull(worklist.pollFirst()));
            S outState = transfer.apply(block, Objects.requireNonNull(states.get(block)));
            for (Block successor : cfg.successors(block)) {
                S incoming = transferEdge.apply(successor, outState);
                S previous = states.putIfAbsent(successor, incoming);
                if (previous == null || meet.test(previous, incoming)) {
                    worklist.add(Objects.requireNonNull(orderIndexes.get(successor)));
                }
            }
        }
        return states;
    }
}
