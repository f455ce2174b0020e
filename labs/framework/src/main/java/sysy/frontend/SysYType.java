package sysy.frontend;

import java.util.List;
import sysy.ir.Type;

/** A SysY type: an element type, and the dimensions if it is an array. An array parameter's first dimension is 0. */
record SysYType(Type element, List<Integer> dimensions) {
    /** Element counts saturate at this value, which exceeds every size limit and cannot cause overflow. */
    private static final long MAX_LENGTH = 1L << 31;

    static SysYType ofScalar(Type type) {
        return new SysYType(type, List.of());
    }

    boolean isArray() {
        return !dimensions.isEmpty();
    }

    /** Returns the type that results from applying {@code count} subscripts. */
    SysYType dropDimensions(int count) {
        return new SysYType(element, dimensions.subList(count, dimensions.size()));
    }

    /** Returns at index i the element count of the sub-array that i subscripts select, for i from 0 to the rank. */
    long[] computeSubarrayLengths() {
        long[] lengths = new long[dimensions.size() + 1];
        lengths[dimensions.size()] = 1;
        for (int i = dimensions.size() - 1; i >= 0; i--) {
            lengths[i] = Math.min(MAX_LENGTH, lengths[i + 1] * dimensions.get(i));
        }
        return lengths;
    }

    long getElementCount() {
        return computeSubarrayLengths()[0];
    }

    /** Formats this type as that of a parameter, whose first dimension is empty: {@code int[][3]}. */
    String formatAsParameter() {
        StringBuilder text = new StringBuilder(element == Type.FLOAT ? "float" : "int");
        for (int i = 0; i < dimensions.size(); i++) {
            text.append(i == 0 ? "[]" : "[" + dimensions.get(i) + "]");
        }
        return text.toString();
    }
}
