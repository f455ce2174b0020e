package sysy.opt;

import org.jspecify.annotations.Nullable;
import sysy.ir.Builder;
import sysy.ir.Compare;
import sysy.ir.Condition;
import sysy.ir.Constant;
import sysy.ir.Folding;
import sysy.ir.Instruction;
import sysy.ir.Op;
import sysy.ir.Type;
import sysy.ir.Value;

/** Idiom recognition for selects that compute a minimum, a maximum or an absolute value. */
final class MinMaxAbsMatcher {
    private MinMaxAbsMatcher() {}

    static @Nullable Value matchSelect(Instruction select) {
        if (select.type().scalar() != Type.I32
                || !(select.operand(0) instanceof Compare compare)
                || compare.left().type() != select.type()
                || compare.condition().isEquality()
                || compare.condition().isUnsigned()) {
            return null;
        }
        boolean less = compare.condition() == Condition.LT || compare.condition() == Condition.LE;
        Value whenLess = select.operand(less ? 1 : 2);
        Value whenGreater = select.operand(less ? 2 : 1);
        Value left = compare.left();
        Value right = compare.right();
        Builder builder = Builder.before(select);
        if (whenLess.equals(left) && whenGreater.equals(right)) {
            return builder.binary(Op.SMIN, left, right);
        }
        if (whenLess.equals(right) && whenGreater.equals(left)) {
            return builder.binary(Op.SMAX, left, right);
        }
        if (whenLess.equals(right) && isClamp(whenGreater, Op.SMIN, compare)) {
            return builder.binary(Op.SMAX, whenGreater, right);
        }
        if (whenGreater.equals(right) && isClamp(whenLess, Op.SMAX, compare)) {
            return builder.binary(Op.SMIN, whenLess, right);
        }
        return right.isConstant(0) && whenGreater.equals(left) && isNegation(whenLess, left)
                ? builder.emit(Op.ABS, select.type(), left)
                : null;
    }

    /**
     * Returns whether {@code value} applies {@code op} to the compared value and a constant, forming the other
     * bound of a clamp.
     */
    private static boolean isClamp(Value value, Op op, Compare compare) {
        return value instanceof Instruction limit
                && limit.is(op)
                && limit.operand(0).equals(compare.left())
                && limit.operand(1) instanceof Constant otherBound
                && compare.right() instanceof Constant comparedBound
                && Folding.binary(op, comparedBound, otherBound).equals(comparedBound);
    }

    private static boolean isNegation(Value value, Value operand) {
        if (!(value instanceof Instruction negation) || !negation.is(Op.SUB)) {
            return false;
        }
        return (negation.operand(0).isConstant(0) && negation.operand(1).equals(operand))
                || (operand instanceof Instruction difference
                        && difference.is(Op.SUB)
                        && difference.operand(0).equals(negation.operand(1))
                        && difference.operand(1).equals(negation.operand(0)));
    }
}
