package sysy.sim.uop;

/** The semantics of the data movement micro-ops. Moving an undefined value is legal. */
public final class MoveOps {
    private MoveOps() {}

    static long apply(MicroOpcode op, long a, long b, long c) {
        return switch (op) {
            case COPY32 -> copy32(a);
            case COPY64 -> copy64(a);
            case HIGH -> high(a);
            case PACK -> pack(a, b);
            case DEFINE -> define(a);
            case SELECT -> select(a, b, c);
            case RESTORE -> restore(a, b, c);
            default -> throw new IllegalArgumentException(op.name());
        };
    }

    public static long copy32(long a) {
        return Poison.is(a) ? Poison.markNarrowed(a) : a & IntegerOps.WORD;
    }

    public static long copy64(long a) {
        return a;
    }

    /** Poison stays whole, so that a register which is saved in a float register comes back as it was. */
    public static long high(long a) {
        return Poison.is(a) ? a : a >>> 32;
    }

    /**
     * Concatenates two words. If only one is poison, it becomes an arbitrary word, since the other may still be
     * used.
     */
    public static long pack(long a, long b) {
        return Poison.is(a) && Poison.is(b)
                ? (a == Poison.markNarrowed(b) ? b : a)
                : Poison.getLowWord(a) | Poison.getLowWord(b) << 32;
    }

    /**
     * Replaces poison with 0, for a value that may be used only in part when the simulator cannot track which part.
     */
    public static long define(long a) {
        return Poison.is(a) ? 0 : a;
    }

    public static long select(long a, long b, long c) {
        return Poison.is(c) ? c : choose(a, b, c);
    }

    /** A selection whose condition is known to be 1 or 0. */
    public static long choose(long a, long b, long c) {
        return b ^ ((a ^ b) & -c);
    }

    /**
     * Returns the caller's value {@code c} if the register value {@code a} still equals its token {@code b}, else
     * {@code a}.
     */
    public static long restore(long a, long b, long c) {
        return a == b ? c : a;
    }
}
