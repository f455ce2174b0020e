package sysy.ir;

import java.util.List;

/**
 * An address computation (LLVM's {@code getelementptr}, GEP): the pointer {@code base + index * stride}. The index
 * is an {@code i64}, or an {@code i32} that is sign-extended.
 */
public final class ElementAddress extends Instruction {
    private final long stride;

    ElementAddress(Value base, Value index, long stride) {
        super(Op.ADDRESS, Type.PTR, List.of(base, index));
        this.stride = stride;
    }

    public Value base() {
        return operand(0);
    }

    public Value index() {
        return operand(1);
    }

    /** Returns the stride in bytes, which is never negative. */
    public long stride() {
        return stride;
    }

    @Override
    Instruction withOperands(List<? extends Value> operands) {
        return new ElementAddress(operands.get(0), operands.get(1), stride);
    }
}
