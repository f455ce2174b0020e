package sysy.reference.opt.loop;

import sysy.ir.Builder;
import sysy.ir.Condition;
import sysy.ir.Op;
import sysy.ir.Type;
import sysy.ir.Value;
import sysy.ir.analysis.MemoryLocation;

/**
 * Pointer bounds for run-time checks: the addresses of the lowest and the highest element that a constant-stride
 * pointer accesses in a loop. Both are computed before the loop.
 */
public record AccessBounds(Value lowest, Value highest) {
    /**
     * Emits the bounds of a pointer that starts at {@code first} and advances by {@code step} bytes per iteration.
     *
     * @param backedgeCount the backedge-taken count (the trip count minus 1), an unsigned {@code i32}
     */
    public static AccessBounds of(Value first, long step, Value backedgeCount, Builder builder) {
        if (step == 0) {
            return new AccessBounds(first, first);
        }
        Value wideCount = builder.emit(Op.ZEXT, Type.I64, backedgeCount);
        Value last = builder.address(first, step > 0 ? wideCount : builder.negate(wideCount), Math.abs(step));
        return step > 0 ? new AccessBounds(first, last) : new AccessBounds(last, first);
    }

    /** Emits an {@code i1} that is true if both bounds lie within {@code array}, a global or an alloca. */
    public Value emitIsWithin(Value array, Builder builder) {
        return builder.binary(
                Op.AND,
                builder.compare(Condition.UGE, lowest, array),
                builder.compare(Condition.ULT, highest, builder.offset(array, MemoryLocation.getObjectSize(array))));
    }

    public Value emitIsDisjointFrom(AccessBounds other, Builder builder) {
        return builder.binary(
                Op.OR,
                builder.compare(Condition.ULT, highest, other.lowest),
                builder.compare(Condition.UGT, lowest, other.highest));
    }
}
