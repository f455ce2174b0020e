package sysy.reference.opt.scalar;

import java.util.ArrayList;
import java.util.List;
import sysy.ir.Builder;
import sysy.ir.ElementAddress;
import sysy.ir.Instruction;
import sysy.ir.Value;

/**
 * Structural equivalence of expression trees. It detects the same expression in different arms of a branch, which
 * dominator-based value numbering misses because neither occurrence dominates the other.
 */
final class ExpressionEquivalence {
    private static final int MAX_DEPTH = 4;

    private ExpressionEquivalence() {}

    static boolean areEquivalent(Value a, Value b) {
        return areEquivalent(a, b, MAX_DEPTH);
    }

    /**
     * Returns one expression that computes all {@code values}, emitting instructions with {@code builder} as
     * needed. The values must satisfy {@link #areEquivalent} pairwise, and their shared operands must dominate the
     * insertion point.
     */
    static Value emitCommonExpression(List<Value> values, Builder builder) {
        if (values.stream().allMatch(values.getFirst()::equals)) {
            return values.getFirst();
        }
        Instruction representative = (Instruction) values.getFirst();
        List<Value> operands = new ArrayList<>();
        for (int i = 0; i < representative.operandCount(); i++) {
            int index = i;
            operands.add(emitCommonExpression(
                    values.stream()
                            .map(value -> ((Instruction) value).operand(index))
                            .toList(),
                    builder));
        }
        return builder.copy(representative, operands);
    }

    private static boolean areEquivalent(Value a, Value b, int depth) {
        if (a.equals(b)) {
            return true;
        }
        if (depth == 0 || !(a instanceof Instruction x && b instanceof Instruction y) || x.op() != y.op()) {
            return false;
        }
        boolean sameOperation = x instanceof ElementAddress address
                ? address.stride() == ((ElementAddress) y).stride()
                : x.op().isBinary();
        return sameOperation
                && areEquivalent(x.operand(0), y.operand(0), depth - 1)
                && areEquivalent(x.operand(1), y.operand(1), depth - 1);
    }
}
