package sysy.ir.analysis;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import sysy.ir.Builder;
import sysy.ir.Constant;
import sysy.ir.Op;
import sysy.ir.Type;
import sysy.ir.Value;

/**
 * The step of an induction variable per iteration: {@code factor}, multiplied by {@code scale} if that
 * is not null.
 */
public record InductionStep(long factor, @Nullable Value scale) {
    public static final InductionStep NONE = new InductionStep(0, null);

    public boolean isConstant() {
        return scale == null;
    }

    public boolean is(long constant) {
        return scale == null && factor == constant;
    }

    /** Emits the step of an integer induction variable as an {@code i32}. */
    public Value emit(Builder builder) {
        return scale == null ? Constant.of(Type.I32, factor) : builder.binary(Op.MUL, scale, factor);
    }

    InductionStep multiply(long multiplier) {
        return factor * multiplier == 0 ? NONE : new InductionStep(factor * multiplier, scale);
    }

    /** Returns the sum of this step and {@code other}, or null if both are nonzero and their scales differ. */
    @Nullable
    InductionStep add(InductionStep other) {
        if (factor == 0 || other.factor == 0) {
            return factor == 0 ? other : this;
        }
        return Objects.equals(scale, other.scale) ? new InductionStep(1, scale).multiply(factor + other.factor) : null;
    }
}
