package sysy.opt;

import sysy.ir.Function;
import sysy.ir.transform.CfgUpdater;

/**
 * Runs instruction combining, dead code elimination and CFG simplification, for a pass that needs its own output
 * simplified before it continues.
 */
public final class CleanupPasses {
    /** An iteration may fold only one branch of a long chain, so iterations are limited to keep the time linear. */
    private static final int MAX_ITERATIONS = 12;

    private CleanupPasses() {}

    public static void run(Function function) {
        CfgUpdater.removeUnreachableBlocks(function);
        int blockCount = Integer.MAX_VALUE;
        for (int iteration = 0; iteration < MAX_ITERATIONS && function.blocks().size() < blockCount; iteration++) {
            blockCount = function.blocks().size();
            new InstCombine().run(function);
            DeadCodeElimination.removeDeadCode(function);
            new SimplifyCfg().run(function);
        }
    }
}
