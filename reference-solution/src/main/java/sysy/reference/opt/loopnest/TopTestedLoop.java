package sysy.reference.opt.loopnest;

import java.util.List;
import org.jspecify.annotations.Nullable;
import sysy.ir.BasicBlock;
import sysy.ir.Builder;
import sysy.ir.Compare;
import sysy.ir.Condition;
import sysy.ir.Instruction;
import sysy.ir.Op;
import sysy.ir.Phi;
import sysy.ir.Terminator;
import sysy.ir.Type;
import sysy.ir.analysis.CanonicalLoop;
import sysy.ir.analysis.OffsetValue;

/** A top-tested (unrotated) counted loop. Its header only tests the counter, and is the only exiting block. */
record TopTestedLoop(CanonicalLoop loop, InductionDescriptor counter) {
    static @Nullable TopTestedLoop of(CanonicalLoop loop) {
        BasicBlock header = loop.getHeader();
        Terminator branch = header.terminator();
        if (!loop.getExitingBlocks().equals(List.of(header))
                || header == loop.getLatch()
                || !loop.contains(branch.target(0))
                || !(branch.condition() instanceof Compare test && test.left() instanceof Phi phi)
                || phi.block() != header
                || phi.type() != Type.I32
                || test.useCount() != 1
                || header.firstAfterPhis() != test
                || test.next() != branch
                || !loop.isInvariant(test.right())) {
            return null;
        }
        OffsetValue next = OffsetValue.of(loop.getBackedgeValue(phi));
        Condition ascendingCondition =
                next.constant() > 0 ? test.condition() : test.condition().swapped();
        boolean isCounted = next.variable() == phi
                && Math.abs(next.constant()) == 1
                && (ascendingCondition == Condition.LT || ascendingCondition == Condition.LE);
        return isCounted
                ? new TopTestedLoop(
                        loop,
                        new InductionDescriptor(
                                phi, loop.getInitialValue(phi), next.constant(), test.condition(), test.right()))
                : null;
    }

    BasicBlock getBody() {
        return loop.getHeader().terminator().target(0);
    }

    BasicBlock getExit() {
        return loop.getHeader().terminator().target(1);
    }

    /** Returns the header's phis other than the counter. */
    List<Phi> getCarriedPhis() {
        List<Phi> phis = loop.getHeader().phis();
        phis.remove(counter.phi());
        return phis;
    }

    /** Returns whether {@code phi} is a sum reduction, whose result does not depend on the iteration order. */
    boolean isSumReduction(Phi phi) {
        return loop.getBackedgeValue(phi) instanceof Instruction next
                && next.is(Op.ADD)
                && next.useCount() == 1
                && phi.users().stream()
                        .filter(user -> loop.contains(user.block()))
                        .toList()
                        .equals(List.of(next));
    }

    /** Makes the loop iterate over the range of {@code other}, and returns the new induction variable. */
    Phi adoptIterationRange(InductionDescriptor other) {
        Phi phi = loop.getHeader().addPhi(Type.I32);
        phi.add(loop.getPreheader(), other.initial());
        phi.add(loop.getLatch(), Builder.before(loop.getLatch().terminator()).binary(Op.ADD, phi, other.step()));
        Terminator branch = loop.getHeader().terminator();
        ((Instruction) branch.condition())
                .replaceWith(Builder.before(branch).compare(other.condition(), phi, other.bound()));
        return phi;
    }
}
