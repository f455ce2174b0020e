package sysy.sim.interpreter;

import sysy.sim.uop.Poison;

/**
 * The word encoding of guest memory, and helpers for the flat region, the part that is backed by one array.
 *
 * <p>Four word values are sentinels: {@link Poison#MARK}, which starts 64 bits of poison stored verbatim, and the
 * three below. A program value that equals a sentinel is preserved through {@link #ESCAPED}.
 */
public final class FlatMemoryRegion {
    /** An uninitialized stack word. */
    public static final int UNINITIALIZED = Poison.MARK + 1;

    /** The value is in a side table: it is 32-bit poison, or it equals a sentinel. */
    static final int ESCAPED = Poison.MARK + 2;

    /** A word that belongs to no section. */
    static final int UNMAPPED = Poison.MARK + 3;

    /** The sentinels differ only in this many low bits. */
    public static final int SENTINEL_BITS = 2;

    /** A byte offset into the flat region with any of these bits is misaligned, negative or too large. */
    public static final long INVALID_OFFSET_MASK = ~((1L << 33) - 4);

    private FlatMemoryRegion() {}

    static boolean isSentinel(int word) {
        return word >> SENTINEL_BITS == Poison.MARK >> SENTINEL_BITS;
    }

    /** Whether {@code value} is stored verbatim: it is poison, or neither word is a sentinel. */
    static boolean isStoredVerbatim(long value) {
        return isSentinel((int) value) ? Poison.is(value) : !isSentinel((int) (value >> Integer.SIZE));
    }

    static long read64(int[] words, int index) {
        return (words[index] & 0xffffffffL) | (long) words[index + 1] << Integer.SIZE;
    }

    static void write64(int[] words, int index, long value) {
        words[index] = (int) value;
        words[index + 1] = (int) (value >> Integer.SIZE);
    }
}
