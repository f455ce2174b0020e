package sysy.ir.analysis;

import java.util.function.LongBinaryOperator;
import sysy.ir.Condition;
import sysy.ir.Op;

/**
 * A closed interval of signed 32-bit integers, from {@code min} to {@code max}. It is empty for a value that is
 * never computed.
 */
public record ValueRange(long min, long max) {
    public static final ValueRange FULL = new ValueRange(Integer.MIN_VALUE, Integer.MAX_VALUE);
    public static final ValueRange EMPTY = new ValueRange(Integer.MAX_VALUE, Integer.MIN_VALUE);

    public static ValueRange ofConstant(long value) {
        return new ValueRange(value, value);
    }

    /**
     * Returns the range of an operation whose exact results are between {@code min} and {@code max}, or
     * {@link #FULL} if it can wrap.
     */
    public static ValueRange ofWrapping(long min, long max) {
        return min < Integer.MIN_VALUE || max > Integer.MAX_VALUE ? FULL : new ValueRange(min, max);
    }

    public boolean isEmpty() {
        return min > max;
    }

    public boolean isNonNegative() {
        return min >= 0;
    }

    public boolean isWithin(long low, long high) {
        return low <= min && max <= high;
    }

    /** Returns the largest absolute value in the range. */
    public long getMaxMagnitude() {
        return Math.max(Math.abs(min), Math.abs(max));
    }

    public ValueRange union(ValueRange other) {
        return new ValueRange(Math.min(min, other.min), Math.max(max, other.max));
    }

    public ValueRange intersect(long low, long high) {
        long newMin = Math.max(min, low);
        long newMax = Math.min(max, high);
        return newMin > newMax ? EMPTY : new ValueRange(newMin, newMax);
    }

    /**
     * Returns the values of this range that satisfy {@code value condition x} for some {@code x} in
     * {@code other}.
     */
    public ValueRange constrain(Condition condition, ValueRange other) {
        if (other.isEmpty()) {
            return EMPTY;
        }
        return switch (condition) {
            case EQ -> intersect(other.min, other.max);
            case NE ->
                other.min < other.max
                        ? this
                        : intersect(min == other.min ? min + 1 : min, max == other.min ? max - 1 : max);
            case LT -> intersect(min, other.max - 1);
            case LE -> intersect(min, other.max);
            case GT -> intersect(other.min + 1, max);
            case GE -> intersect(other.min, max);
            case ULT -> other.isNonNegative() ? intersect(0, other.max - 1) : this;
            case ULE -> other.isNonNegative() ? intersect(0, other.max) : this;
            case UGT -> isNonNegative() && other.isNonNegative() ? intersect(other.min + 1, max) : this;
            case UGE -> isNonNegative() && other.isNonNegative() ? intersect(other.min, max) : this;
        };
    }

    /**
     * Returns the range of the binary operation {@code op}, with the left operand in this range and the right in
     * {@code other}.
     */
    public ValueRange apply(Op op, ValueRange other) {
        if (isEmpty() || other.isEmpty()) {
            return EMPTY;
        }
        boolean nonNegative = isNonNegative() && other.isNonNegative();
        boolean validShift = other.isWithin(0, Integer.SIZE - 1);
        return switch (op) {
            case ADD -> ofWrapping(min + other.min, max + other.max);
            case SUB -> ofWrapping(min - other.max, max - other.min);
            case MUL -> applyToBounds(other, (a, b) -> a * b);
            case SDIV -> computeQuotient(other);
            case SREM -> computeRemainder(other);
            case UDIV -> nonNegative ? computeQuotient(other) : FULL;
            case UREM -> nonNegative ? computeRemainder(other) : FULL;
            case AND ->
                isNonNegative() || other.isNonNegative()
                        ? new ValueRange(0, Math.min(getUnsignedMax(), other.getUnsignedMax()))
                        : FULL;
            case OR, XOR -> nonNegative ? new ValueRange(0, 2 * Long.highestOneBit(max | other.max | 1) - 1) : FULL;
            case SHL -> validShift ? applyToBounds(other, (a, b) -> a << b) : FULL;
            case ASHR -> validShift ? applyToBounds(other, (a, b) -> a >> b) : FULL;
            case LSHR -> validShift ? ofWrapping(0, getUnsignedMax() >> other.min) : FULL;
            case SMIN -> applyToBounds(other, Math::min);
            case SMAX -> applyToBounds(other, Math::max);
            default -> FULL;
        };
    }

    private long getUnsignedMax() {
        return isNonNegative() ? max : 0xFFFF_FFFFL;
    }

    private ValueRange computeQuotient(ValueRange divisor) {
        if (divisor.min > 0) {
            return applyToBounds(divisor, (a, b) -> a / b);
        }
        return divisor.min == 0 ? union(ofConstant(0)) : ofWrapping(-getMaxMagnitude(), getMaxMagnitude());
    }

    private ValueRange computeRemainder(ValueRange divisor) {
        ValueRange signed = union(ofConstant(0));
        // A divisor of 0 leaves the dividend as it is.
        boolean mayBeZero = divisor.min <= 0 && divisor.max >= 0;
        return mayBeZero ? signed : signed.intersect(1 - divisor.getMaxMagnitude(), divisor.getMaxMagnitude() - 1);
    }

    /**
     * Returns the range of {@code operation}, which must be monotonic in each operand, by evaluating it at the
     * bounds.
     */
    private ValueRange applyToBounds(ValueRange other, LongBinaryOperator operation) {
        long a = operation.applyAsLong(min, other.min);
        long b = operation.applyAsLong(min, other.max);
        long c = operation.applyAsLong(max, other.min);
        long d = operation.applyAsLong(max, other.max);
        return ofWrapping(Math.min(Math.min(a, b), Math.min(c, d)), Math.max(Math.max(a, b), Math.max(c, d)));
    }
}
