package sysy.reference.opt.loop;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import sysy.ir.Builder;
import sysy.ir.Function;
import sysy.ir.FunctionTransform;
import sysy.ir.Instruction;
import sysy.ir.Op;
import sysy.ir.Phi;
import sysy.ir.Value;
import sysy.ir.analysis.CanonicalLoop;
import sysy.ir.analysis.InductionVariables;
import sysy.ir.transform.LoopSimplify;

/**
 * Reassociation of sums, minima and maxima so that the loop-carried operand is used last, which shortens the
 * recurrence. The other operations can then overlap with the previous iteration, or be vectorized.
 */
public final class RecurrenceReassociation implements FunctionTransform {
    @Override
    public void run(Function function) {
        for (CanonicalLoop loop : LoopSimplify.simplifyLoops(function)) {
            if (loop.isInnermost()) {
                shortenRecurrences(loop);
            }
        }
    }

    private static void shortenRecurrences(CanonicalLoop loop) {
        InductionVariables inductions = new InductionVariables(loop);
        Set<Value> recurrenceDependent = new HashSet<>(loop.getHeader().phis());
        recurrenceDependent.removeIf(phi -> inductions.getStep(phi) != null
                || loop.getBackedgeValue((Phi) phi).is(Op.LOAD));
        for (Instruction instruction : loop.getInstructions()) {
            List<Value> dependentOperands = instruction.operands().stream()
                    .filter(recurrenceDependent::contains)
                    .toList();
            if (dependentOperands.isEmpty()) {
                continue;
            }
            recurrenceDependent.add(instruction);
            if (dependentOperands.size() == 1
                    && instruction.op().isCommutative()
                    && dependentOperands.getFirst() instanceof Instruction inner
                    && inner.is(instruction.op())
                    && inner.useCount() == 1
                    && inner.block() == instruction.block()
                    && recurrenceDependent.contains(inner.operand(0))
                            != recurrenceDependent.contains(inner.operand(1))) {
                int dependentIndex = recurrenceDependent.contains(inner.operand(0)) ? 0 : 1;
                Value other = instruction.operand(instruction.operand(0) == inner ? 1 : 0);
                instruction.setOperand(
                        1, Builder.before(instruction).binary(inner.op(), inner.operand(1 - dependentIndex), other));
                instruction.setOperand(0, inner.operand(dependentIndex));
                inner.erase();
            }
        }
    }
}
