package sysy.mir;

import java.util.List;
import sysy.aarch64.Effect;
import sysy.aarch64.Label;
import sysy.graph.FlowGraph;

/** CFG transformations. Each invalidates any {@link Cfg} that was built before it. */
public final class Branches {
    private Branches() {}

    /** Replaces each fall-through with an explicit jump, so that blocks can be inserted and reordered. */
    public static void makeJumpsExplicit(MirFunction function) {
        List<Block> blocks = function.blocks();
        for (int i = 0; i + 1 < blocks.size(); i++) {
            if (blocks.get(i).fallsThrough()) {
                blocks.get(i).add(Instrs.jump(blocks.get(i + 1)));
            }
        }
    }

    /** Redirects the terminators of {@code block} that target {@code from} to {@code to}. */
    public static void retarget(Block block, Label from, Label to) {
        block.terminators()
                .replaceAll(instr ->
                        !instr.has(Effect.EXITS) && instr.target().equals(from) ? instr.withTarget(to) : instr);
    }

    /**
     * Splits the edge from {@code from} to {@code to}. Returns the new block, which contains only a jump and is
     * appended to {@code function}.
     */
    public static Block splitEdge(MirFunction function, Block from, Block to) {
        if (from.fallsThrough()) {
            from.add(Instrs.jump(function.blocks().get(function.blocks().indexOf(from) + 1)));
        }
        Block edgeBlock = function.newBlock();
        edgeBlock.add(Instrs.jump(to));
        retarget(from, to.label(), edgeBlock.label());
        return edgeBlock;
    }

    /**
     * Inserts {@code code} on the edge from {@code from} to {@code to}, splitting it if it is a critical edge. The
     * same {@code cfg} can be passed to any number of calls, provided that each is for a different edge.
     */
    public static void insertOnEdge(Cfg cfg, Block from, Block to, List<Instr> code) {
        if (code.isEmpty()) {
            return;
        }
        if (from.conditionalBranch().isEmpty()) {
            from.body().addAll(code);
        } else if (cfg.predecessors(to).size() == 1) {
            to.instructions().addAll(0, code);
        } else {
            splitEdge(cfg.function(), from, to).body().addAll(code);
        }
    }

    /** Removes the blocks that cannot be reached from the entry. */
    public static void removeUnreachable(MirFunction function) {
        FlowGraph<Block> graph = Cfg.of(function).graph();
        function.blocks().removeIf(block -> !graph.isReachable(block));
    }
}
