package sysy.opt;

import sysy.ir.Builtin;
import sysy.ir.Call;
import sysy.ir.Function;
import sysy.ir.FunctionTransform;
import sysy.ir.Instruction;

/**
 * Marks each runtime library call as an intrinsic. It is still lowered to a {@code bl}, but its memory effects are
 * now known, so passes can move, merge and delete loads and stores across it.
 */
public final class IntrinsicUpgrade implements FunctionTransform {
    @Override
    public void run(Function function) {
        for (Instruction instruction : function.instructions()) {
            if (instruction instanceof Call call
                    && call.callee() instanceof Builtin builtin
                    && builtin.isObservable()) {
                call.makeIntrinsic();
            }
        }
    }
}
