package sysy.reference.opt.scalar;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import sysy.ir.BasicBlock;
import sysy.ir.Builder;
import sysy.ir.Function;
import sysy.ir.FunctionTransform;
import sysy.ir.Phi;
import sysy.ir.Value;
import sysy.ir.analysis.CanonicalLoop;
import sysy.ir.transform.LoopSimplify;
import sysy.opt.CleanupPasses;

/**
 * Common code sinking: replaces a phi whose operands are equivalent expressions with one copy of the expression
 * after the join. SysY has no {@code for} statement, so a loop repeats its increment before each {@code continue};
 * the counter is recognized as an induction variable only after these increments are merged.
 */
public final class SinkCommonCode implements FunctionTransform {
    @Override
    public void run(Function function) {
        Set<BasicBlock> headers = new HashSet<>();
        Set<BasicBlock> latches = new HashSet<>();
        for (CanonicalLoop loop : LoopSimplify.simplifyLoops(function)) {
            headers.add(loop.getHeader());
            latches.add(loop.getLatch());
        }
        for (BasicBlock block : function.flowGraph().reversePostorder()) {
            for (Phi phi : headers.contains(block) ? List.<Phi>of() : block.phis()) {
                List<Value> values = phi.operands();
                if (values.stream()
                        .allMatch(value -> ExpressionEquivalence.areEquivalent(value, values.getFirst())
                                && (latches.contains(block) || value.useCount() == 1))) {
                    phi.replaceWith(
                            ExpressionEquivalence.emitCommonExpression(values, Builder.before(block.firstAfterPhis())));
                }
            }
        }
        CleanupPasses.run(function);
    }
}
