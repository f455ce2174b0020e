package sysy.reference.opt.idiom;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import sysy.ir.Compare;
import sysy.ir.Condition;
import sysy.ir.Constant;
import sysy.ir.Instruction;
import sysy.ir.Op;

/**
 * Bit blasting: evaluates integer operations on bit vectors whose elements are nodes of a {@link BddManager}, least
 * significant bit first. A Boolean is a vector of one bit.
 */
final class BitBlaster {
    private static final int SIGN_BIT = Integer.SIZE - 1;

    private final BddManager bdd;

    BitBlaster(BddManager bdd) {
        this.bdd = bdd;
    }

    static int[] encodeConstant(Constant constant) {
        return createBitVector(constant.type().bits(), bit -> (constant.intValue() >> bit) & 1);
    }

    int[] selectBits(int condition, int[] ifTrue, int[] ifFalse) {
        return createBitVector(ifTrue.length, bit -> bdd.ifThenElse(condition, ifTrue[bit], ifFalse[bit]));
    }

    /**
     * Returns the bit vector of {@code instruction} applied to {@code operands}, or null if that is
     * unsupported.
     */
    int @Nullable [] encodeInstruction(Instruction instruction, List<int[]> operands) {
        int[] a = operands.getFirst();
        int[] b = operands.getLast();
        return switch (instruction.op()) {
            case ADD -> add(a, b, BddManager.FALSE);
            case SUB -> subtract(a, b);
            case MUL -> multiply(a, b);
            case AND -> createBitVector(a.length, bit -> bdd.and(a[bit], b[bit]));
            case OR -> createBitVector(a.length, bit -> bdd.or(a[bit], b[bit]));
            case XOR -> createBitVector(a.length, bit -> bdd.xor(a[bit], b[bit]));
            case ABS -> selectBits(a[SIGN_BIT], subtract(new int[a.length], a), a);
            case ZEXT -> Arrays.copyOf(a, Integer.SIZE);
            case SELECT -> selectBits(a[0], operands.get(1), b);
            case ICMP -> new int[] {compare(((Compare) instruction).condition(), a, b)};
            case SHL, LSHR, SDIV, UDIV, SREM, UREM -> encodeShiftOrDivision(instruction.op(), a, b);
            default -> null;
        };
    }

    private int @Nullable [] encodeShiftOrDivision(Op op, int[] a, int[] b) {
        if (Arrays.stream(b).anyMatch(bit -> bit > BddManager.TRUE)) {
            return null;
        }
        int value = IntStream.range(0, b.length).map(bit -> b[bit] << bit).sum();
        if (!op.isDivision()) {
            return shiftRight(a, op == Op.SHL ? -(value & SIGN_BIT) : value & SIGN_BIT);
        }
        // A division is a shift only for a power-of-two divisor and a non-negative dividend.
        if (value <= 0 || Integer.bitCount(value) != 1 || a[SIGN_BIT] != BddManager.FALSE) {
            return null;
        }
        int shiftAmount = Integer.numberOfTrailingZeros(value);
        return op == Op.SDIV || op == Op.UDIV
                ? shiftRight(a, shiftAmount)
                : Arrays.copyOf(Arrays.copyOf(a, shiftAmount), a.length);
    }

    private int[] add(int[] a, int[] b, int carryIn) {
        int[] sum = new int[a.length];
        int carry = carryIn;
        for (int bit = 0; bit < sum.length; bit++) {
            int halfSum = bdd.xor(a[bit], b[bit]);
            sum[bit] = bdd.xor(halfSum, carry);
            carry = bdd.ifThenElse(halfSum, carry, a[bit]);
        }
        return sum;
    }

    private int[] subtract(int[] a, int[] b) {
        return add(a, createBitVector(b.length, bit -> bdd.not(b[bit])), BddManager.TRUE);
    }

    private int[] multiply(int[] a, int[] b) {
        int[] product = new int[a.length];
        for (int bit = 0; bit < b.length; bit++) {
            if (b[bit] != BddManager.FALSE) {
                product = add(product, selectBits(b[bit], shiftRight(a, -bit), new int[a.length]), BddManager.FALSE);
            }
        }
        return product;
    }

    /**
     * Returns the BDD of {@code condition} on {@code a} and {@code b}. The most significant differing bit
     * determines it.
     */
    private int compare(Condition condition, int[] a, int[] b) {
        int ifLess = condition.holds(0, 1) ? BddManager.TRUE : BddManager.FALSE;
        int ifGreater = condition.holds(1, 0) ? BddManager.TRUE : BddManager.FALSE;
        int result = condition.holds(0, 0) ? BddManager.TRUE : BddManager.FALSE;
        for (int bit = 0; bit < a.length; bit++) {
            int isGreater = bit == SIGN_BIT && !condition.isUnsigned() ? b[bit] : a[bit];
            result = bdd.ifThenElse(bdd.xor(a[bit], b[bit]), bdd.ifThenElse(isGreater, ifGreater, ifLess), result);
        }
        return result;
    }

    /** Shifts {@code a} logically right by {@code distance} bits, or left if {@code distance} is negative. */
    private static int[] shiftRight(int[] a, int distance) {
        return createBitVector(
                a.length,
                bit -> bit + distance >= 0 && bit + distance < a.length ? a[bit + distance] : BddManager.FALSE);
    }

    private static int[] createBitVector(int width, IntUnaryOperator bits) {
        int[] vector = new int[width];
        Arrays.setAll(vector, bits);
        return vector;
    }
}
