package sysy.ir;

import java.util.List;

/** A call. The operands are the arguments, which are never vectors. */
public final class Call extends Instruction {
    private final Callee callee;

    private boolean intrinsic;

    Call(Callee callee, List<? extends Value> arguments) {
        super(Op.CALL, callee.returnType(), arguments);
        this.callee = callee;
    }

    public Callee callee() {
        return callee;
    }

    @Override
    Instruction withOperands(List<? extends Value> operands) {
        Call copy = new Call(callee, operands);
        copy.intrinsic = intrinsic;
        return copy;
    }

    /**
     * Returns whether passes may assume that this call has only the side effects that {@link Builtin} lists.
     * Otherwise it is an opaque library call that may read or write any global.
     */
    public boolean isIntrinsic() {
        return intrinsic;
    }

    public void makeIntrinsic() {
        intrinsic = true;
    }
}
