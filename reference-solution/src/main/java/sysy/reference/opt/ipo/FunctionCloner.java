package sysy.reference.opt.ipo;

import java.util.List;
import sysy.ir.BasicBlock;
import sysy.ir.Builder;
import sysy.ir.Constant;
import sysy.ir.Function;
import sysy.ir.Op;
import sysy.ir.Parameter;
import sysy.ir.Terminator;
import sysy.ir.Type;
import sysy.ir.Value;
import sysy.ir.transform.Cloner;

/** Function cloning, optionally without unused parameters or the return value. */
final class FunctionCloner {
    private FunctionCloner() {}

    /**
     * Returns a clone of {@code original} with only the parameters in {@code retainedParameters}; the others must be unused. If
     * {@code returnType} is void, the clone discards its return value. Calls in the clone, including recursive
     * calls, keep their original callees.
     */
    static Function cloneFunction(Function original, String name, List<Parameter> retainedParameters, Type returnType) {
        Function copy = new Function(
                name, returnType, retainedParameters.stream().map(Value::type).toList());
        Cloner cloner = new Cloner();
        for (Parameter parameter : original.parameters()) {
            cloner.substitute(parameter, Constant.zero(parameter.type()));
        }
        for (int i = 0; i < retainedParameters.size(); i++) {
            cloner.substitute(retainedParameters.get(i), copy.parameters().get(i));
        }
        cloner.copyRegion(original.flowGraph().reversePostorder(), copy);
        for (BasicBlock block : copy.blocks()) {
            Terminator exit = block.terminator();
            if (exit.is(Op.RETURN) && returnType == Type.VOID) {
                exit.erase();
                Builder.appendingTo(block, exit.line()).ret();
            }
        }
        return copy;
    }
}
