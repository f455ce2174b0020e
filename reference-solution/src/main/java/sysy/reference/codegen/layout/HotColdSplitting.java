package sysy.reference.codegen.layout;

import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import sysy.aarch64.Effect;
import sysy.aarch64.Label;
import sysy.mir.Block;
import sysy.mir.Branches;
import sysy.mir.Instr;
import sysy.mir.Instrs;
import sysy.mir.MirFunction;

/**
 * Hot/cold splitting: marks the blocks that never executed in the profile as cold, so that they are emitted after
 * all hot code and do not occupy its cache lines.
 *
 * <p>The distance between the two parts may exceed the range of a conditional branch. A branch between them
 * therefore targets a trampoline in its own part, which jumps to the destination.
 */
final class HotColdSplitting {
    /** The probability threshold at or below which an edge was never taken in the profile. */
    private static final double NEVER_TAKEN_PROBABILITY = 1.5e-6;
    /** One cache line. Moving fewer instructions frees no line. */
    private static final int MIN_COLD_INSTRUCTIONS = 16;

    private HotColdSplitting() {}

    /** Moves the cold blocks to the end. Jumps must be explicit. */
    static void run(MirFunction function) {
        Set<Block> hot = findHotBlocks(function);
        int coldInstructions = 0;
        for (Block block : function.blocks()) {
            coldInstructions += hot.contains(block) ? 0 : block.instructions().size();
        }
        if (coldInstructions >= MIN_COLD_INSTRUCTIONS) {
            function.blocks().forEach(block -> block.setCold(!hot.contains(block)));
            Map<Label, Block> trampolines = new HashMap<>();
            List.copyOf(function.blocks()).forEach(block -> insertTrampolines(function, block, trampolines));
            function.blocks().sort(Comparator.comparing(Block::isCold));
        }
    }

    private static Set<Block> findHotBlocks(MirFunction function) {
        Set<Block> hot = new HashSet<>(List.of(function.entry()));
        Deque<Block> worklist = new ArrayDeque<>(hot);
        while (!worklist.isEmpty()) {
            double remainingProbability = 1;
            for (Instr instr : worklist.pop().terminators()) {
                double probability =
                        instr.has(Effect.BRANCHES) ? instr.notes().taken().orElse(0.5) : remainingProbability;
                remainingProbability -= probability;
                if (!instr.has(Effect.EXITS)
                        && probability > NEVER_TAKEN_PROBABILITY
                        && hot.add(function.block(instr.target()))) {
                    worklist.push(function.block(instr.target()));
                }
            }
        }
        return hot;
    }

    /**
     * Routes the edges of a conditional branch between hot and cold code through trampolines. This includes the
     * jump after it, since branch inversion may swap the two targets.
     */
    private static void insertTrampolines(MirFunction function, Block block, Map<Label, Block> trampolines) {
        for (Instr instr :
                block.conditionalBranch().isPresent() ? List.copyOf(block.terminators()) : List.<Instr>of()) {
            Block target = function.block(instr.target());
            if (target.isCold() != block.isCold()) {
                Block trampoline = trampolines.computeIfAbsent(target.label(), _ -> {
                    Block newBlock = function.newBlock();
                    newBlock.setCold(block.isCold());
                    newBlock.add(Instrs.jump(target));
                    return newBlock;
                });
                Branches.retarget(block, target.label(), trampoline.label());
            }
        }
    }
}
