package sysy.aarch64;

/** Immediate legality: predicates for the constants that each kind of instruction can encode. */
public final class Immediates {
    private Immediates() {}

    /**
     * Whether {@code value} is an immediate of add, sub or cmp: 12 bits, optionally shifted left by 12. For a
     * negative value, negate it and swap add and sub.
     */
    public static boolean isArithmetic(long value) {
        return (value & ~0xfffL) == 0 || (value & ~0xfff000L) == 0;
    }

    /**
     * Whether {@code value} is a logical (bitmask) immediate of and, orr, eor or tst: a rotated run of ones,
     * replicated to the width of {@code view}.
     */
    public static boolean isLogical(long value, View view) {
        long pattern = view == View.W ? (value & 0xffffffffL) * 0x100000001L : value;
        int period = Long.SIZE;
        while (period > 2 && Long.rotateRight(pattern, period / 2) == pattern) {
            period /= 2;
        }
        // One run of ones has exactly two bit transitions in each period.
        return Long.bitCount(pattern ^ Long.rotateRight(pattern, 1)) == 2 * (Long.SIZE / period);
    }

    /**
     * Whether one mov can materialize {@code value}: one 16-bit chunk with all other bits zero or all one, or a
     * logical immediate.
     */
    public static boolean isMove(long value, View view) {
        return chunksOtherThan(0, value, view) <= 1
                || chunksOtherThan(0xffff, value, view) <= 1
                || isLogical(value, view);
    }

    /**
     * Returns how many 16-bit chunks of {@code value}, at the width of {@code view}, differ from {@code filler}.
     */
    public static int chunksOtherThan(int filler, long value, View view) {
        int count = 0;
        for (int shift = 0; shift < view.bits(); shift += 16) {
            count += ((value >>> shift) & 0xffff) == filler ? 0 : 1;
        }
        return count;
    }

    /**
     * Whether {@code value} is an fmov immediate: a magnitude from 0.125 to 31 with at most four fraction bits.
     * Zero is not encodable.
     */
    public static boolean isFloat(double value) {
        int exponent = Math.getExponent(value);
        return exponent >= -3 && exponent <= 4 && (Double.doubleToRawLongBits(value) << 16) == 0;
    }

    /**
     * Whether an ldr or str of size {@code bytes} can encode {@code offset}: as a scaled offset of 0 to 4095 times
     * {@code bytes}, or as an unscaled offset.
     */
    public static boolean isOffset(long offset, int bytes) {
        return isUnscaledOffset(offset) || (offset >= 0 && offset % bytes == 0 && offset / bytes <= 4095);
    }

    /** Whether {@code offset} fits the signed 9-bit field of pre-index and post-index addressing, ldur and stur. */
    public static boolean isUnscaledOffset(long offset) {
        return offset >= -256 && offset <= 255;
    }

    /** Whether an ldp or stp of two registers of size {@code bytes} can encode {@code offset}. */
    public static boolean isPairOffset(long offset, int bytes) {
        return offset % bytes == 0 && offset / bytes >= -64 && offset / bytes <= 63;
    }
}
