package sysy.sim.translate;

import java.util.Arrays;
import java.util.function.IntBinaryOperator;
import java.util.function.IntUnaryOperator;

/** Lane-wise combinators over arrays of cells, used to define the semantics of vector instructions. */
final class LaneOps {
    private LaneOps() {}

    static int[] map(int[] values, IntUnaryOperator operation) {
        int[] result = new int[values.length];
        for (int i = 0; i < result.length; i++) {
            result[i] = operation.applyAsInt(values[i]);
        }
        return result;
    }

    static int[] zip(int[] left, int[] right, IntBinaryOperator operation) {
        int[] result = new int[left.length];
        for (int i = 0; i < result.length; i++) {
            result[i] = operation.applyAsInt(left[i], right[i]);
        }
        return result;
    }

    /** Combines adjacent pairs of {@code values}; the result has half as many elements. */
    static int[] combinePairwise(int[] values, IntBinaryOperator operation) {
        return zip(deinterleave(values, 0), deinterleave(values, 1), operation);
    }

    static int[] reduce(int[] values, IntBinaryOperator operation) {
        return values.length == 1 ? values : reduce(combinePairwise(values, operation), operation);
    }

    static int[] deinterleave(int[] values, int first) {
        int[] result = new int[values.length / 2];
        Arrays.setAll(result, i -> values[2 * i + first]);
        return result;
    }

    static int[] concatenate(int[] low, int[] high) {
        int[] result = Arrays.copyOf(low, low.length + high.length);
        System.arraycopy(high, 0, result, low.length, high.length);
        return result;
    }

    static int[] slice(int[] values, int first, int count) {
        return Arrays.copyOfRange(values, first, first + count);
    }
}
