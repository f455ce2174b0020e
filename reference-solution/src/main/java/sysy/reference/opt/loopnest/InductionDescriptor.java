package sysy.reference.opt.loopnest;

import sysy.ir.Builder;
import sysy.ir.Condition;
import sysy.ir.Op;
import sysy.ir.Phi;
import sysy.ir.Value;
import sysy.ir.analysis.CanonicalLoop;
import sysy.ir.analysis.CountedLoop;

/**
 * A basic induction variable and its range: {@code phi} starts at {@code initial} and advances by {@code step}
 * while {@code phi condition bound} is true.
 */
record InductionDescriptor(Phi phi, Value initial, int step, Condition condition, Value bound) {
    static InductionDescriptor of(CountedLoop counted) {
        return new InductionDescriptor(
                counted.counter(), counted.getInitialValue(), counted.step(), counted.condition(), counted.bound());
    }

    /** Returns whether the initial value and the bound are invariant in {@code outer}, an enclosing loop. */
    boolean hasInvariantBoundsIn(CanonicalLoop outer) {
        return outer.isInvariant(initial) && outer.isInvariant(bound);
    }

    boolean hasSameRange(InductionDescriptor other) {
        return initial.equals(other.initial)
                && step == other.step
                && condition == other.condition
                && bound.equals(other.bound);
    }

    /** Emits an {@code i1} that is true if the loop has at least one iteration. */
    Value emitEntryTest(Builder builder) {
        return builder.compare(condition, initial, bound);
    }

    /** Emits the number of integers in the range, which includes the bound only if the condition is inclusive. */
    Value emitExtent(Builder builder) {
        Value distance = step > 0 ? builder.binary(Op.SUB, bound, initial) : builder.binary(Op.SUB, initial, bound);
        return builder.binary(Op.ADD, distance, condition == Condition.LE || condition == Condition.GE ? 1 : 0);
    }
}
