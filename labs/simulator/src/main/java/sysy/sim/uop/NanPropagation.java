package sysy.sim.uop;

/** AArch64 NaN propagation: the first signaling input, quieted; else the first quiet NaN; else the default NaN. */
enum NanPropagation {
    SINGLE(0x7fffffffL, 0x7f800000L, 1L << 22),
    DOUBLE(Long.MAX_VALUE, 0x7ff0000000000000L, 1L << 51);

    private final long magnitudeMask;
    private final long infinity;
    private final long quietBit;

    NanPropagation(long magnitudeMask, long infinity, long quietBit) {
        this.magnitudeMask = magnitudeMask;
        this.infinity = infinity;
        this.quietBit = quietBit;
    }

    long getDefaultNan() {
        return infinity | quietBit;
    }

    long of(long a, long b) {
        long chosen = selectOperand(a, b);
        return isNan(chosen) ? chosen | quietBit : getDefaultNan();
    }

    /** For {@code a * b + c}, where the addend counts as the first input. */
    long ofFused(long a, long b, long c) {
        long smaller = Math.min(a & magnitudeMask, b & magnitudeMask);
        long larger = Math.max(a & magnitudeMask, b & magnitudeMask);
        return smaller == 0 && larger == infinity && !isSignaling(c) ? getDefaultNan() : of(c, selectOperand(a, b));
    }

    private long selectOperand(long a, long b) {
        return isSignaling(a) || (isNan(a) && !isSignaling(b)) ? a : b;
    }

    private boolean isNan(long bits) {
        return (bits & magnitudeMask) > infinity;
    }

    private boolean isSignaling(long bits) {
        return isNan(bits) && (bits & quietBit) == 0;
    }
}
