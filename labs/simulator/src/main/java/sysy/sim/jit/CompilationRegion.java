package sysy.sim.jit;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.function.IntPredicate;
import sysy.sim.interpreter.MachineState;
import sysy.sim.uop.MicroOpcode;
import sysy.sim.uop.TranslationBlock;

/**
 * Region formation: selects the executed blocks reachable from a head block, hottest first, until the method would
 * be too large for the JVM to optimize. Calls and returns are ordinary edges, so a region may span functions and
 * the JVM stack does not grow.
 */
final class CompilationRegion {
    /** HotSpot stops inlining once a method and all that it has inlined come to 8000 bytes. */
    private static final int MAX_WEIGHT = 7_000;

    /** An edge that is this many times less frequent than the head is left to the interpreter. */
    private static final int COLD_EDGE_RATIO = 2_000;

    private final MachineState machine;
    private final JitCfg graph;
    private final BitSet members = new BitSet();
    private final BitSet directAccesses = new BitSet();
    private final List<JitBlock> order = new ArrayList<>();
    private final Map<Integer, List<JitBlock>> successors = new HashMap<>();

    private int weight;

    /** Forms a region from {@code head}, without the other blocks whose start index satisfies {@code isExcluded}. */
    CompilationRegion(MachineState machine, JitCfg graph, JitBlock head, IntPredicate isExcluded) {
        this.machine = machine;
        this.graph = graph;
        selectBlocks(head, isExcluded);
        if (contains(head.start())) {
            visitPostorder(head);
            Collections.reverse(order);
        }
    }

    /** In reverse postorder, so the head is first. Empty if the head cannot be compiled. */
    List<JitBlock> getBlocks() {
        return order;
    }

    /** See {@link JitCfg#estimateWeight}. */
    int getWeight() {
        return weight;
    }

    JitBlock getHead() {
        return order.getFirst();
    }

    /** Whether a block of the region starts at micro-op {@code pc}. */
    boolean contains(int pc) {
        return members.get(pc);
    }

    /** Whether micro-op {@code pc} is compiled as a direct access to the flat memory region. */
    boolean isDirect(int pc) {
        return directAccesses.get(pc);
    }

    /** The successors inside the region. */
    List<JitBlock> getSuccessors(JitBlock block) {
        return successors.getOrDefault(block.start(), List.of());
    }

    /** Whether {@code block} has an edge that leaves the region, or ends in a return. */
    boolean hasExit(JitBlock block) {
        return machine.code.uops()[block.end() - 1].op() == MicroOpcode.RETURN
                || getSuccessors(block).size() < graph.getSuccessors(block).size();
    }

    /** Returns an upper bound on the instructions executed without passing a loop header. */
    int countInstructions() {
        return order.stream()
                .filter(JitBlock::endsSegment)
                .mapToInt(block -> block.segment().length())
                .sum();
    }

    private void selectBlocks(JitBlock head, IntPredicate isExcluded) {
        PriorityQueue<JitBlock> candidates = new PriorityQueue<>(
                Comparator.comparingLong(this::getExecutionCount).reversed().thenComparingInt(JitBlock::start));
        BitSet seen = new BitSet();
        candidates.add(head);
        seen.set(head.start());

        while (!candidates.isEmpty()) {
            JitBlock block = candidates.remove();
            if (weight + graph.estimateWeight(block) > MAX_WEIGHT) {
                continue;
            }
            weight += graph.estimateWeight(block);
            members.set(block.start());
            for (int pc = block.start(); pc < block.end(); pc++) {
                directAccesses.set(pc, MemoryAccessEmitter.handles(machine, pc));
            }
            for (JitBlock successor : graph.getSuccessors(block)) {
                if (getEdgeCount(block, successor) > getExecutionCount(head) / COLD_EDGE_RATIO
                        && !seen.get(successor.start())
                        && !isExcluded.test(successor.start())) {
                    seen.set(successor.start());
                    candidates.add(successor);
                }
            }
        }
    }

    private void visitPostorder(JitBlock block) {
        List<JitBlock> inside = new ArrayList<>(graph.getSuccessors(block));
        inside.removeIf(successor -> !contains(successor.start()));
        successors.put(block.start(), inside);
        for (JitBlock successor : inside) {
            if (!successors.containsKey(successor.start())) {
                visitPostorder(successor);
            }
        }
        order.add(block);
    }

    private long getEdgeCount(JitBlock from, JitBlock to) {
        TranslationBlock segment = from.segment();
        return from.endsSegment() && machine.code.getTerminator(segment).op().branches()
                ? machine.exits[segment.getExitIndex(to.segment().index() == segment.target())]
                : getExecutionCount(to);
    }

    private long getExecutionCount(JitBlock block) {
        return machine.exits[block.segment().getExitIndex(false)]
                + machine.exits[block.segment().getExitIndex(true)];
    }
}
