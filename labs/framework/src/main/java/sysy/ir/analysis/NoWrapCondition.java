package sysy.ir.analysis;

import sysy.ir.Builder;
import sysy.ir.Constant;
import sysy.ir.Op;
import sysy.ir.Value;

/**
 * A result of {@link WrapAnalysis}: a static proof that nothing wraps, or a run-time check that is true only if
 * nothing does.
 */
@FunctionalInterface
public interface NoWrapCondition {
    NoWrapCondition PROVEN = _ -> Constant.TRUE;

    /** Emits the check as an {@code i1}. {@code builder} must insert before the loop. */
    Value emit(Builder builder);

    default boolean isProven() {
        return equals(PROVEN);
    }

    default NoWrapCondition and(NoWrapCondition other) {
        if (isProven() || other.isProven()) {
            return isProven() ? other : this;
        }
        return builder -> builder.binary(Op.AND, emit(builder), other.emit(builder));
    }
}
