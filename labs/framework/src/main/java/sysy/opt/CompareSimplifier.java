package sysy.opt;

import org.jspecify.annotations.Nullable;
import sysy.ir.Builder;
import sysy.ir.Compare;
import sysy.ir.Condition;
import sysy.ir.Constant;
import sysy.ir.Folding;
import sysy.ir.Instruction;
import sysy.ir.Op;
import sysy.ir.Value;

/** Algebraic simplification of comparisons and selects. */
final class CompareSimplifier {
    private CompareSimplifier() {}

    static boolean canNegate(Compare compare) {
        return compare.is(Op.ICMP) || compare.condition().isEquality();
    }

    static @Nullable Value simplifyCompare(Compare compare) {
        Condition condition = compare.condition();
        Value left = compare.left();
        Builder builder = Builder.before(compare);
        if (left instanceof Constant constant) {
            return compare.right() instanceof Constant right
                    ? getBooleanConstant(compare, Folding.compare(condition, constant, right))
                    : builder.compare(condition.swapped(), /* left= */ compare.right(), /* right= */ left);
        }
        if (compare.is(Op.FCMP)) {
            return null;
        }
        if (left.equals(compare.right())) {
            return getBooleanConstant(compare, condition.holds(0, 0));
        }
        if (!(left instanceof Instruction inner && compare.right() instanceof Constant right)) {
            return null;
        }
        if (inner.is(Op.ZEXT) && inner.operand(0).type() == compare.type()) {
            return foldCompareOfSelect(compare, inner.operand(0), 1, 0, builder);
        }
        if (inner.is(Op.SELECT) && inner.operand(1) instanceof Constant a && inner.operand(2) instanceof Constant b) {
            return foldCompareOfSelect(compare, inner.operand(0), a.value(), b.value(), builder);
        }
        return condition.isEquality() && inner.type().bits() == Integer.SIZE
                ? simplifyEquality(condition, inner, right.value(), builder)
                : null;
    }

    /**
     * Folds {@code compare}, whose left operand is {@code test ? ifTrue : ifFalse} and whose right operand is a
     * constant.
     */
    private static Value foldCompareOfSelect(Compare compare, Value test, long ifTrue, long ifFalse, Builder builder) {
        long right = ((Constant) compare.right()).value();
        boolean whenTrue = compare.condition().holds(ifTrue, right);
        if (whenTrue == compare.condition().holds(ifFalse, right)) {
            return getBooleanConstant(compare, whenTrue);
        }
        return whenTrue ? test : builder.not(test);
    }

    private static @Nullable Value simplifyEquality(
            Condition condition, Instruction left, long right, Builder builder) {
        if ((left.is(Op.SUB) || left.is(Op.XOR)) && right == 0 && left.useCount() == 1) {
            return builder.compare(condition, left.operand(0), left.operand(1));
        }
        if (!left.op().isBinary() || !(left.operand(1) instanceof Constant constant)) {
            return null;
        }
        long value = constant.value();
        if (left.is(Op.ADD) && left.useCount() == 1) {
            return builder.compare(condition, left.operand(0), right - value);
        }
        if (left.is(Op.AND) && right == value && Long.bitCount(value) == 1) {
            return builder.compare(condition.negated(), left, 0);
        }
        // A remainder by a power of two is the low bits, with the sign of the dividend unless they are all zero.
        if (left.is(Op.SREM) && value > 0 && Long.bitCount(value) == 1 && right >= 0 && right < value) {
            long mask = right == 0 ? value - 1 : (value - 1) | Integer.MIN_VALUE;
            return builder.compare(condition, builder.binary(Op.AND, left.operand(0), mask), right);
        }
        return null;
    }

    static @Nullable Value simplifySelect(Instruction select) {
        Value condition = select.operand(0);
        Value ifTrue = select.operand(1);
        Value ifFalse = select.operand(2);
        Builder builder = Builder.before(select);
        if (condition instanceof Constant constant) {
            return constant.isZero() ? ifFalse : ifTrue;
        }
        if (ifTrue.equals(ifFalse)) {
            return ifTrue;
        }
        if (condition instanceof Instruction not
                && not.is(Op.XOR)
                && not.operand(1).isConstant(1)) {
            return builder.select(not.operand(0), /* ifTrue= */ ifFalse, /* ifFalse= */ ifTrue);
        }
        if (select.type() == condition.type()) {
            if (ifTrue instanceof Constant constant) {
                return constant.isZero()
                        ? builder.binary(Op.AND, builder.not(condition), ifFalse)
                        : builder.binary(Op.OR, condition, ifFalse);
            }
            return ifFalse.isConstant(0) ? builder.binary(Op.AND, condition, ifTrue) : null;
        }
        if (ifTrue.isConstant(1) && ifFalse.isConstant(0)) {
            return builder.emit(Op.ZEXT, select.type(), condition);
        }
        if (ifTrue.isConstant(0) && ifFalse.isConstant(1)) {
            return builder.emit(Op.ZEXT, select.type(), builder.not(condition));
        }
        return MinMaxAbsMatcher.matchSelect(select);
    }

    private static Constant getBooleanConstant(Compare compare, boolean value) {
        return Constant.of(compare.type(), value ? 1 : 0);
    }
}
