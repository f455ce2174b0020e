package sysy.reference.codegen.isel;

/**
 * The magic number for division by a constant (Granlund and Montgomery, 1994). For every 32-bit x,
 * {@code x * multiplier >> shift} is x divided by the constant and rounded down, or one less than an exact negative
 * quotient. Adding 1 for a negative x therefore gives C's quotient.
 *
 * @param multiplier the scaled reciprocal of the divisor, rounded up; less than 2<sup>32</sup>
 */
record DivisionMagic(long multiplier, int shift) {
    /** @param divisor from 3 to 2<sup>31</sup> - 1, and not a power of two */
    static DivisionMagic of(long divisor) {
        for (int shift = Integer.SIZE; ; shift++) {
            long multiplier = (1L << shift) / divisor + 1;
            // The rounding error of the multiplier, which must not change the quotient even for x = 2^31.
            long roundingError = multiplier * divisor - (1L << shift);
            if (roundingError <= 1L << (shift - 31)) {
                return new DivisionMagic(multiplier, shift);
            }
        }
    }

    boolean fitsSignedWord() {
        return multiplier <= Integer.MAX_VALUE;
    }
}
