package sysy.fuzz.generator;

import static sysy.fuzz.generator.RandomSource.alternative;

import java.util.List;

/** Generates numeric literals, biased toward the limits of AArch64 immediates and of the types' ranges. */
record LiteralGenerator(RandomSource random) {
    private static final List<Integer> BOUNDARY_CONSTANTS = List.of(
            255, 4095, 4097, 65535, 65537, 0xFFF000, 0x1000001, 0x55555555, 0x0F0F0F0F, 0x7FFF0000, Integer.MAX_VALUE);
    private static final List<Integer> DIVISORS =
            List.of(2, 2, 3, 4, 5, 6, 7, 8, 10, 13, 16, 100, 256, 641, 10007, 65536, 998244353, 1 << 30, 0x7FFFFFFF);

    String generateLiteral(ScalarType type) {
        return type == ScalarType.INT ? generateInt() : generateFloat();
    }

    String generateInt() {
        return random.chooseWeighted(
                "integer",
                alternative(10, () -> String.valueOf(random.nextIntBetween(1, 9))),
                alternative(4, () -> String.valueOf(random.nextIntBetween(-2, 2))),
                alternative(4, () -> String.valueOf(random.nextIntBetween(-100, 100))),
                alternative(3, () -> pickSign() + ((1 << random.nextIntBetween(2, 30)) + random.nextIntBetween(-1, 1))),
                alternative(2, () -> pickSign() + random.pick(BOUNDARY_CONSTANTS)),
                alternative(1, () -> "0x" + Integer.toHexString(random.nextIntBetween(0, Integer.MAX_VALUE))),
                alternative(
                        1,
                        () -> random.nextBoolean(50)
                                ? "(-2147483647 - 1)"
                                : "0" + Integer.toOctalString(random.nextIntBetween(0, 511))));
    }

    String generateFloat() {
        return random.chooseWeighted(
                "real",
                alternative(4, () -> pickSign() + random.nextIntBetween(0, 2) + "." + random.nextIntBetween(1, 99)),
                alternative(
                        4,
                        () -> pickSign()
                                + random.pick("0.5", "1.0", "2.0", "0.25", "1.5", "0.125", "3.", ".75", "0.0")),
                alternative(
                        1,
                        () -> pickSign() + random.pick("1e-3", "1E4", "0x1.8p+1", "0x.AP-3", "16777217.0", "1e-40")));
    }

    /** Returns a constant divisor other than 0 and -1, for which division can be undefined. */
    String generateDivisor() {
        return random.nextBoolean(3)
                ? "1"
                : pickSign() + (random.nextBoolean(75) ? random.pick(DIVISORS) : random.nextIntBetween(2, 5000));
    }

    /** Returns a value of {@code type} for the program's standard input. */
    String generateInputValue(ScalarType type) {
        if (type == ScalarType.FLOAT) {
            return pickSign() + random.nextIntBetween(0, 9) + "." + random.nextIntBetween(0, 99);
        }
        return random.chooseWeighted(
                "input",
                alternative(6, () -> String.valueOf(random.nextIntBetween(-50, 100))),
                alternative(2, () -> String.valueOf(random.nextIntBetween(0, 3))),
                alternative(2, () -> String.valueOf(random.nextIntBetween(Integer.MIN_VALUE, Integer.MAX_VALUE))),
                alternative(1, () -> String.valueOf(Integer.MAX_VALUE + random.nextIntBetween(-2, 3))));
    }

    private String pickSign() {
        return random.nextBoolean(20) ? "-" : "";
    }
}
