package sysy.postlink;

import java.util.List;
import sysy.mir.Block;
import sysy.mir.Branches;
import sysy.mir.Instr;
import sysy.mir.MirFunction;

/**
 * Loop unrolling by two, by tail duplication, for small single-block loops with high trip counts. The
 * block branches to a copy of itself, exit test included, and the copy branches back, so that block
 * placement can make every other iteration fall through.
 */
final class SingleBlockLoopUnroller {
    private static final int BODY_SIZE_LIMIT = 16;

    /** Corresponds to about 33 iterations. The static estimate for a loop without a profile is lower. */
    private static final double BACK_EDGE_PROBABILITY_THRESHOLD = 0.97;

    private SingleBlockLoopUnroller() {}

    static void run(MirFunction function) {
        List<Block> loops = function.blocks().stream()
                .filter(SingleBlockLoopUnroller::isProfitable)
                .toList();
        if (!loops.isEmpty()) {
            Branches.makeJumpsExplicit(function);
        }
        for (Block loop : loops) {
            Block copy = function.newBlock();
            copy.instructions().addAll(loop.instructions());
            Branches.retarget(loop, loop.label(), copy.label());
        }
    }

    private static boolean isProfitable(Block block) {
        return block.body().size() < BODY_SIZE_LIMIT
                && block.body().stream().noneMatch(Instr::isCall)
                && block.conditionalBranch()
                        .filter(branch -> branch.target().equals(block.label())
                                && branch.notes().taken().orElse(0) > BACK_EDGE_PROBABILITY_THRESHOLD)
                        .isPresent();
    }
}
