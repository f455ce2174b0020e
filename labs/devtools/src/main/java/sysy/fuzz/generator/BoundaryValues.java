package sysy.fuzz.generator;

import static java.util.stream.Collectors.joining;

import java.util.List;

/**
 * Boundary values of int: those at which arithmetic wraps, and common sentinels for an unbounded limit. Every
 * generated program reads them into a global array, so each can appear as a literal or as an opaque value.
 */
final class BoundaryValues {
    static final List<Integer> VALUES = List.of(
            -1,
            0,
            Integer.MAX_VALUE,
            Integer.MAX_VALUE - 1,
            Integer.MIN_VALUE,
            Integer.MIN_VALUE + 1,
            (1 << 30) - 1,
            1 << 30,
            (1 << 30) + 1);

    static final String DECLARATION = "int boundary[" + VALUES.size() + "];\n";
    static final String READ_STATEMENT = "getarray(boundary);\n";
    static final String INPUT = VALUES.stream().map(String::valueOf).collect(joining(" ", VALUES.size() + " ", ""));

    private BoundaryValues() {}

    /** Returns an operand that evaluates to {@code value}, which must be one of {@link #VALUES}. */
    static String format(RandomSource random, int value) {
        if (random.nextBoolean(75)) {
            return "boundary[" + VALUES.indexOf(value) + "]";
        }
        return value == Integer.MIN_VALUE ? "(-2147483647 - 1)" : "(" + value + ")";
    }

    /** Returns an operand that evaluates to one of {@link #VALUES}, most often the largest int. */
    static String pickOperand(RandomSource random) {
        return format(random, random.nextBoolean(40) ? Integer.MAX_VALUE : random.pick(VALUES));
    }
}
