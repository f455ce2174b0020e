package sysy.mir;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import sysy.aarch64.Effect;
import sysy.graph.Dominators;
import sysy.graph.FlowGraph;
import sysy.graph.Frequencies;
import sysy.graph.Loop;
import sysy.graph.Loops;

/**
 * A snapshot of a function's control-flow graph (CFG). Dominators, loops and block frequencies are computed lazily.
 */
public final class Cfg {
    /** The default probability that a loop-exiting branch stays in the loop: a trip count of about eight. */
    private static final double STAY_IN_LOOP_PROBABILITY = 0.88;

    private final MirFunction function;
    private final FlowGraph<Block> graph;
    private final Map<Block, Notes> branchNotes = new HashMap<>();
    private @Nullable Dominators<Block> dominators;
    private @Nullable Loops<Block> loops;
    private @Nullable Frequencies<Block> frequencies;

    private Cfg(MirFunction function) {
        this.function = function;
        List<Block> blocks = List.copyOf(function.blocks());
        Map<Block, List<Block>> successors = new HashMap<>();
        for (int i = 0; i < blocks.size(); i++) {
            Block block = blocks.get(i);
            List<Block> targets = new ArrayList<>(2);
            for (Instr instr : block.terminators()) {
                if (!instr.has(Effect.EXITS)) {
                    targets.add(function.block(instr.target()));
                    branchNotes.putIfAbsent(block, instr.notes());
                }
            }
            if (block.fallsThrough() && i + 1 < blocks.size()) {
                targets.add(blocks.get(i + 1));
            }
            successors.put(block, targets);
        }
        this.graph = FlowGraph.of(blocks, block -> successors.getOrDefault(block, List.of()));
    }

    public static Cfg of(MirFunction function) {
        return new Cfg(function);
    }

    public MirFunction function() {
        return function;
    }

    public FlowGraph<Block> graph() {
        return graph;
    }

    /** Returns the blocks in layout order. */
    public List<Block> blocks() {
        return graph.nodes();
    }

    /** Returns the index of {@code block} in {@link #blocks}. */
    public int index(Block block) {
        return graph.index(block);
    }

    /** Returns the successors of {@code block}. The target of its conditional branch, if any, is first. */
    public List<Block> successors(Block block) {
        return graph.successors(block);
    }

    public List<Block> predecessors(Block block) {
        return graph.predecessors(block);
    }

    /** Returns the reachable blocks in reverse postorder: each precedes its successors, except along back edges. */
    public List<Block> reversePostorder() {
        return graph.reversePostorder();
    }

    public Dominators<Block> dominators() {
        if (dominators == null) {
            dominators = Dominators.of(graph);
        }
        return dominators;
    }

    public Loops<Block> loops() {
        if (loops == null) {
            loops = Loops.of(graph, dominators());
        }
        return loops;
    }

    /** Returns the block frequency: the expected execution count of {@code block} per call of the function. */
    public double frequency(Block block) {
        if (frequencies == null) {
            frequencies = Frequencies.of(graph, loops(), this::probability);
        }
        return frequencies.block(block);
    }

    /** Returns the edge frequency: the expected execution count of the edge per call of the function. */
    public double frequency(Block from, Block to) {
        return frequency(from) * probability(from, to);
    }

    /** Returns the branch probability of the edge from {@code from} to its successor {@code to}. */
    public double probability(Block from, Block to) {
        List<Block> successors = successors(from);
        if (successors.size() < 2) {
            return 1;
        }
        double taken = branchNotes
                .getOrDefault(from, Notes.NONE)
                .taken()
                .orElseGet(() -> estimateTakenProbability(from, successors));
        return to.equals(successors.getFirst()) ? taken : 1 - taken;
    }

    /** Estimates the taken probability of a branch without metadata, by the loop branch heuristic. */
    private double estimateTakenProbability(Block from, List<Block> successors) {
        Loop<Block> loop = loops().loopOf(from);
        if (loop == null || loop.contains(successors.get(0)) == loop.contains(successors.get(1))) {
            return 0.5;
        }
        return loop.contains(successors.getFirst()) ? STAY_IN_LOOP_PROBABILITY : 1 - STAY_IN_LOOP_PROBABILITY;
    }
}
