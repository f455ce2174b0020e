package sysy.reference.opt.loop;

import java.util.Arrays;
import java.util.List;
import sysy.ir.BasicBlock;
import sysy.ir.Builder;
import sysy.ir.ElementAddress;
import sysy.ir.Op;
import sysy.ir.Phi;
import sysy.ir.Terminator;
import sysy.ir.Value;
import sysy.ir.analysis.CanonicalLoop;
import sysy.ir.transform.CfgUpdater;
import sysy.ir.transform.Cloner;

/**
 * Loop body cloning for unrolling: copies of the body, each of which jumps to the next. The loop must be in
 * loop-closed SSA (LCSSA) form, and its latch must be an exiting block.
 */
public final class LoopBodyCloner {
    private final CanonicalLoop loop;
    private final List<Phi> phis;
    private final Cloner[] copies;

    /**
     * Creates {@code count} copies. In the first, {@code values} replace the header's phis. Only the last keeps the
     * latch's exit test.
     */
    LoopBodyCloner(CanonicalLoop loop, List<? extends Value> values, int count) {
        this.loop = loop;
        phis = loop.getHeader().phis();
        copies = new Cloner[count];
        for (int i = 0; i < count; i++) {
            copies[i] = new Cloner();
            for (int k = 0; k < phis.size(); k++) {
                copies[i].substitute(
                        phis.get(k), i == 0 ? values.get(k) : copies[i - 1].get(loop.getBackedgeValue(phis.get(k))));
            }
            copies[i].copyRegion(loop.getBlocks(), loop.getHeader().function());
            if (i > 0) {
                removeLatchBranch(loop, copies[i - 1]).jump(copies[i].get(loop.getHeader()));
            }
        }
    }

    BasicBlock getEntryBlock() {
        return copies[0].get(loop.getHeader());
    }

    /** Returns the value that corresponds to {@code value} in the last copy. */
    Value getLastCopy(Value value) {
        return copies[copies.length - 1].get(value);
    }

    /** Returns the value that corresponds to {@code value} in each copy, in iteration order. */
    List<Value> getAllCopies(Value value) {
        return Arrays.stream(copies).map(copy -> copy.get(value)).toList();
    }

    boolean contains(BasicBlock block) {
        return loop.getBlocks().stream()
                .anyMatch(original -> Arrays.stream(copies).anyMatch(copy -> copy.get(original) == block));
    }

    /** Removes the last copy's latch branch, and returns a builder for the caller to append a new terminator. */
    Builder removeLatchBranch() {
        return removeLatchBranch(loop, copies[copies.length - 1]);
    }

    /** Returns an estimate of the number of machine instructions in one iteration of {@code loop}. */
    public static long estimateBodyCost(CanonicalLoop loop) {
        return loop.getInstructions().stream()
                .filter(instruction -> !(instruction instanceof Phi
                        || instruction instanceof ElementAddress
                        || instruction.is(Op.JUMP)))
                .count();
    }

    /**
     * Removes the branch from the latch's clone in {@code copy}, and returns a builder that appends to that block.
     */
    public static Builder removeLatchBranch(CanonicalLoop loop, Cloner copy) {
        BasicBlock latch = copy.get(loop.getLatch());
        Terminator latchBranch = latch.terminator();
        CfgUpdater.removePhiOperands(latchBranch.otherTarget(copy.get(loop.getHeader())), latch);
        latchBranch.erase();
        return Builder.appendingTo(latch, latchBranch.line());
    }
}
