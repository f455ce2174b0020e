package sysy.reference.opt.idiom;

import java.util.List;
import sysy.ir.Builder;
import sysy.ir.Builtin;
import sysy.ir.Call;
import sysy.ir.Constant;
import sysy.ir.Function;
import sysy.ir.FunctionTransform;
import sysy.ir.Instruction;
import sysy.ir.Type;

/**
 * Inline expansion of {@code memset}: replaces a short zeroing call with vector stores, which cost less than the
 * call and its argument setup.
 */
public final class MemsetExpansion implements FunctionTransform {
    private static final int MAX_BYTES = 384;

    @Override
    public void run(Function function) {
        for (Instruction instruction : function.instructions()) {
            if (instruction instanceof Call call
                    && call.callee() == Builtin.MEMSET
                    && call.operand(1).isConstant(0)
                    && call.operand(2) instanceof Constant size
                    && size.value() <= MAX_BYTES
                    && size.value() % Type.WORD_BYTES == 0) {
                Builder builder = Builder.before(call);
                long offset = 0;
                for (Type type : List.of(Type.V4I32, Type.I32)) {
                    for (; offset + type.bytes() <= size.value(); offset += type.bytes()) {
                        builder.store(Constant.zero(type), builder.offset(call.operand(0), offset));
                    }
                }
                call.erase();
            }
        }
    }
}
