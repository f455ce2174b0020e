package sysy.reference.opt.loop;

import java.util.HashSet;
import java.util.Set;
import sysy.graph.Loop;
import sysy.ir.BasicBlock;
import sysy.ir.analysis.CanonicalLoop;

/**
 * The loops that enclose a loop to which a pass has added blocks. Their loop information is stale, because it lacks
 * the new blocks, so the pass must skip them.
 */
public final class InvalidatedLoops {
    private final Set<Loop<BasicBlock>> loops = new HashSet<>();

    public void addEnclosingLoops(CanonicalLoop changed) {
        Loop<BasicBlock> outer = changed.loop().parent();
        while (outer != null && loops.add(outer)) {
            outer = outer.parent();
        }
    }

    public boolean contains(CanonicalLoop loop) {
        return loops.contains(loop.loop());
    }
}
