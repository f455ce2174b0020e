package sysy.sim.uop;

/**
 * Poison: the representation of an undefined value. It is a bit pattern, so copies, spills and saves propagate it
 * at no cost.
 *
 * <p>The low word of poison is {@link #MARK}. The high word is 16 fixed bits, one bit that says whether the value
 * has been truncated to 32 bits, and the 15-bit index of its {@link PoisonOrigin}. No 32-bit result matches this
 * pattern, and one 64-bit result in 2^48 does.
 */
public final class Poison {
    /** The origin of uninitialized stack memory. */
    public static final int FRESH_STACK = 0;

    /** The origin used once the origin indexes are exhausted. */
    public static final int UNKNOWN = 1;

    public static final int MAX_ORIGIN = 0x7fff;
    public static final int MARK = 0x9d71_c6e4;

    private static final long PATTERN = 0xb5a3_0000_9d71_c6e4L;
    private static final long FIXED_BITS = 0xffff_0000_ffff_ffffL;
    private static final long NARROWED = 1L << 47;

    private Poison() {}

    public static long of(int origin) {
        return PATTERN | (long) origin << Integer.SIZE;
    }

    public static boolean is(long value) {
        return (value & FIXED_BITS) == PATTERN;
    }

    /** A quicker test, which also holds for one ordinary value in 2^32. */
    public static boolean mayBe(long value) {
        return (int) value == MARK;
    }

    public static int getOrigin(long poison) {
        return (int) (poison >> Integer.SIZE) & MAX_ORIGIN;
    }

    /** Marks the loss of the upper half, so that saving only w19 does not pass for saving x19. */
    public static long markNarrowed(long poison) {
        return poison | NARROWED;
    }

    /** Returns the low word of {@code value}, or, if it is poison, its high word, which is no longer poison. */
    static long getLowWord(long value) {
        return is(value) ? value >>> Integer.SIZE : value & IntegerOps.WORD;
    }

    /** Whether a word looks like what {@link #getLowWord} makes of poison. */
    public static boolean isUndefinedWord(int word) {
        return is((long) word << Integer.SIZE | Integer.toUnsignedLong(MARK));
    }

    /**
     * Returns the result of {@code op} with a poison input: poison, unless the other input determines the result.
     */
    static long propagate(MicroOpcode op, long a, long b, long c) {
        long other = is(a) ? b : a;
        boolean isAbsorbing = switch (op) {
            case AND32, AND64, MUL32, MUL64 -> other == 0;
            // A compiler may evaluate both sides of "a || b" and combine the two truth values.
            case OR32, OR64 -> other == 1 || other == IntegerOps.WORD;
            default -> false;
        };
        return isAbsorbing ? other : markNarrowed(is(a) ? a : is(b) ? b : c);
    }
}
