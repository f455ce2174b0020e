package sysy.reference.opt.idiom;

import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sysy.ir.Builder;
import sysy.ir.Constant;
import sysy.ir.Op;
import sysy.ir.Value;

/**
 * A bitwise function in algebraic normal form (ANF). Each result bit depends on one bit position of the inputs, and
 * the positions are in ascending or reversed order.
 *
 * <p>The ANF of a Boolean function is an exclusive or of products of its inputs. Each product is indexed by the bit
 * set of its inputs.
 *
 * @param masks for each product, the mask of the result bits in which it appears
 * @param reversed whether the bit order is reversed
 * @param shift the right shift applied to the products, after any bit reversal; negative for a left shift
 */
record BitFormula(List<Integer> masks, boolean reversed, int shift) {
    private static final int MAX_BIT_INDEX = Integer.SIZE - 1;

    /**
     * Returns the formula of the bit vector {@code word} over {@code inputCount} input words, or null if it has no such
     * form.
     */
    static @Nullable BitFormula of(int[] word, int inputCount, BddManager bdd) {
        int[] masks = new int[1 << inputCount];
        Set<Integer> forwardShifts = new HashSet<>();
        Set<Integer> reversedShifts = new HashSet<>();
        for (int bit = 0; bit < word.length; bit++) {
            int position = bdd.getTopVariable(word[bit]) / inputCount;
            if (word[bit] > BddManager.TRUE) {
                forwardShifts.add(position - bit);
                reversedShifts.add(MAX_BIT_INDEX - position - bit);
            }
            for (int inputSet = 0; inputSet < masks.length; inputSet++) {
                int value = word[bit];
                for (int input = 0; input < inputCount; input++) {
                    value = bdd.getCofactor(value, position * inputCount + input, (inputSet >> input & 1) == 1);
                }
                if (value > BddManager.TRUE) {
                    return null;
                }
                // Moebius transform: a truth table row contributes to every product that includes all its true
                // inputs.
                for (int product = 0; product < masks.length; product++) {
                    masks[product] ^= (product & inputSet) == inputSet ? value << bit : 0;
                }
            }
        }
        Set<Integer> shifts = forwardShifts.size() <= 1 ? forwardShifts : reversedShifts;
        return shifts.size() > 1
                ? null
                : new BitFormula(
                        Arrays.stream(masks).boxed().toList(),
                        forwardShifts.size() > 1,
                        shifts.stream().findAny().orElse(0));
    }

    Value emitInstructions(List<Value> inputs, Builder builder) {
        Value result = Constant.ofInt(0);
        for (int inputSet = 1; inputSet < masks.size(); inputSet++) {
            int shiftedMask = shift >= 0 ? masks.get(inputSet) << shift : masks.get(inputSet) >>> -shift;
            int mask = reversed ? Integer.reverse(shiftedMask) : shiftedMask;
            // The inputs are non-negative, so the sign bit of the mask is irrelevant.
            Value product = Constant.ofInt(mask == Integer.MAX_VALUE ? -1 : mask);
            for (int input = 0; input < inputs.size(); input++) {
                product = (inputSet >> input & 1) == 1 ? builder.binary(Op.AND, inputs.get(input), product) : product;
            }
            result = builder.binary(Op.XOR, result, product);
        }
        result = builder.binary(
                shift >= 0 ? Op.LSHR : Op.SHL, reversed ? emitBitReverse(result, builder) : result, Math.abs(shift));
        return builder.binary(Op.XOR, result, masks.getFirst());
    }

    /** Emits the bit reversal of {@code word} by swapping adjacent groups of 1, 2, 4, 8 and 16 bits. */
    private static Value emitBitReverse(Value word, Builder builder) {
        Value result = word;
        for (int width = 1; width < Integer.SIZE; width *= 2) {
            long lowHalves = 0xFFFF_FFFFL / ((1L << width) + 1);
            Value up = builder.binary(Op.SHL, builder.binary(Op.AND, result, lowHalves), width);
            Value down = builder.binary(Op.AND, builder.binary(Op.LSHR, result, width), lowHalves);
            result = builder.binary(Op.OR, down, up);
        }
        return result;
    }
}
