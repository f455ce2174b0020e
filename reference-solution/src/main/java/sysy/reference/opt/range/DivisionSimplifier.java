package sysy.reference.opt.range;

import org.jspecify.annotations.Nullable;
import sysy.ir.Builder;
import sysy.ir.Compare;
import sysy.ir.Condition;
import sysy.ir.Constant;
import sysy.ir.Instruction;
import sysy.ir.Op;
import sysy.ir.Type;
import sysy.ir.Value;
import sysy.ir.analysis.OffsetValue;
import sysy.ir.analysis.RangeAnalysis;
import sysy.ir.analysis.ValueRange;

/**
 * Strength reduction of division and remainder. SysY has no bitwise operators, so programs divide by powers of two
 * instead, and most of the cost is the rounding correction for a negative dividend. These rules detect where the
 * correction is unnecessary.
 */
final class DivisionSimplifier {
    private DivisionSimplifier() {}

    /**
     * Returns a cheaper equivalent of {@code division}, given the ranges {@code dividend} and {@code divisor}, or
     * null.
     */
    static @Nullable Value simplifyDivision(
            Instruction division, ValueRange dividend, ValueRange divisor, RangeAnalysis ranges) {
        Value left = division.operand(0);
        boolean isRemainder = division.is(Op.SREM) || division.is(Op.UREM);
        if (isRemainder && dividend.getMaxMagnitude() < divisor.min()) {
            return left;
        }
        if (!(division.operand(1) instanceof Constant) || divisor.min() < 2) {
            return null;
        }
        Builder builder = Builder.before(division);
        long divisorValue = divisor.min();
        if (left instanceof Instruction product
                && product.is(Op.MUL)
                && product.operand(1) instanceof Constant factor
                && factor.value() % divisorValue == 0
                && !ranges.getRange(product).equals(ValueRange.FULL)) {
            return builder.binary(Op.MUL, product.operand(0), isRemainder ? 0 : factor.value() / divisorValue);
        }
        if (Long.bitCount(divisorValue) == 1
                && (dividend.isNonNegative()
                        || (KnownBits.computePossibleOnes(left, division.block(), ranges) & (divisorValue - 1)) == 0)) {
            return isRemainder
                    ? builder.binary(Op.AND, left, divisorValue - 1)
                    : builder.binary(
                            dividend.isNonNegative() ? Op.LSHR : Op.ASHR,
                            left,
                            Long.numberOfTrailingZeros(divisorValue));
        }
        Op unsigned = isRemainder ? Op.UREM : Op.UDIV;
        return !dividend.isNonNegative() || division.is(unsigned) ? null : builder.binary(unsigned, left, divisorValue);
    }

    /**
     * Returns a cheaper equivalent of {@code user} if it discards the sign of a signed quotient or remainder, or
     * null.
     */
    static @Nullable Value simplifySignInsensitiveUser(Instruction user) {
        if (user.type() != Type.I32) {
            return null;
        }
        return switch (user.op()) {
            case ABS -> emitAbsoluteValue(user.operand(0), Builder.before(user));
            case AND -> simplifyParityTest(user);
            case SREM -> simplifyFloorMod(user.operand(0), user.operand(1), user);
            case SELECT -> simplifyFloorModSelect(user);
            default -> null;
        };
    }

    /**
     * Emits the absolute value of {@code value} if it is a signed quotient or remainder by a power of two;
     * otherwise returns null.
     */
    private static @Nullable Value emitAbsoluteValue(Value value, Builder builder) {
        long divisorValue = Math.max(getPowerOfTwoDivisor(value, Op.SDIV), getPowerOfTwoDivisor(value, Op.SREM));
        if (divisorValue == 0) {
            return null;
        }
        Value dividend = ((Instruction) value).operand(0);
        Value inner = emitAbsoluteValue(dividend, builder);
        inner = inner != null ? inner : builder.emit(Op.ABS, Type.I32, dividend);
        return value.is(Op.SDIV)
                ? builder.binary(Op.LSHR, inner, Long.numberOfTrailingZeros(divisorValue))
                : builder.binary(Op.AND, inner, divisorValue - 1);
    }

    /**
     * Rewrites {@code q & 1} to {@code abs(q) & 1} for a quotient or remainder q by a power of two; otherwise
     * returns null.
     */
    private static @Nullable Value simplifyParityTest(Instruction and) {
        Builder builder = Builder.before(and);
        Value magnitude = and.operand(1).isConstant(1) && and.operand(0).useCount() == 1
                ? emitAbsoluteValue(and.operand(0), builder)
                : null;
        return magnitude == null ? null : builder.binary(Op.AND, magnitude, 1);
    }

    /**
     * Rewrites {@code r < 0 ? r + m : r} to a mask, where r is a remainder by the power of two m; otherwise returns
     * null.
     */
    private static @Nullable Value simplifyFloorModSelect(Instruction select) {
        if (select.operand(0) instanceof Compare compare
                && compare.condition() == Condition.LT
                && compare.right().isConstant(0)
                && compare.left().equals(select.operand(2))
                && compare.left().is(Op.SREM)
                && OffsetValue.of(select.operand(1)).variable().equals(compare.left())) {
            return simplifyFloorMod(select.operand(1), ((Instruction) compare.left()).operand(1), select);
        }
        return null;
    }

    /**
     * Emits {@code x & (m - 1)} before {@code insertionPoint} if {@code value} is {@code x % m + m} and {@code modulus}
     * is the power of two m; otherwise returns null.
     */
    private static @Nullable Value simplifyFloorMod(Value value, Value modulus, Instruction insertionPoint) {
        OffsetValue sum = OffsetValue.of(value);
        long divisorValue = getPowerOfTwoDivisor(sum.variable(), Op.SREM);
        return divisorValue > 0 && sum.constant() == divisorValue && modulus.isConstant(divisorValue)
                ? Builder.before(insertionPoint)
                        .binary(Op.AND, ((Instruction) sum.variable()).operand(0), divisorValue - 1)
                : null;
    }

    /** Returns the divisor if {@code value} has opcode {@code op} and divides by a power of two, otherwise 0. */
    private static long getPowerOfTwoDivisor(Value value, Op op) {
        return value.is(op)
                        && ((Instruction) value).operand(1) instanceof Constant divisor
                        && divisor.value() > 0
                        && Long.bitCount(divisor.value()) == 1
                ? divisor.value()
                : 0;
    }
}
