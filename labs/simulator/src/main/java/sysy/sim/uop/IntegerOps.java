package sysy.sim.uop;

/** What the integer micro-operations compute. Flags are four bits: N is 8, Z is 4, C is 2 and V is 1. */
public final class IntegerOps {
    static final long WORD = 0xffffffffL;

    private IntegerOps() {}

    static long apply(MicroOpcode op, long a, long b) {
        return switch (op) {
            case ADD32 -> add32(a, b);
            case ADD64 -> add64(a, b);
            case SUB32 -> sub32(a, b);
            case SUB64 -> sub64(a, b);
            case MUL32 -> mul32(a, b);
            case MUL64 -> mul64(a, b);
            case AND32 -> and32(a, b);
            case AND64 -> and64(a, b);
            case OR32 -> or32(a, b);
            case OR64 -> or64(a, b);
            case XOR32 -> xor32(a, b);
            case XOR64 -> xor64(a, b);
            case SDIV32 -> sdiv32(a, b);
            case SDIV64 -> sdiv64(a, b);
            case UDIV32 -> udiv32(a, b);
            case UDIV64 -> udiv64(a, b);
            case SHL32 -> shl32(a, b);
            case SHL64 -> shl64(a, b);
            case LSR32 -> lsr32(a, b);
            case LSR64 -> lsr64(a, b);
            case ASR32 -> asr32(a, b);
            case ASR64 -> asr64(a, b);
            case ROR32 -> ror32(a, b);
            case ROR64 -> ror64(a, b);
            case CLZ32 -> clz32(a);
            case CLZ64 -> clz64(a);
            case EQUAL32 -> equal32(a, b);
            case EQUAL64 -> equal64(a, b);
            case LESS32 -> less32(a, b);
            case LESS64 -> less64(a, b);
            case BELOW32 -> below32(a, b);
            case BELOW64 -> below64(a, b);
            case ADD_FLAGS32 -> addFlags32(a, b);
            case ADD_FLAGS64 -> addFlags64(a, b);
            case SUB_FLAGS32 -> subFlags32(a, b);
            case SUB_FLAGS64 -> subFlags64(a, b);
            case SMULH -> smulh(a, b);
            case UMULH -> umulh(a, b);
            case EXTEND -> extend(a, b);
            case HOLDS -> holds(a, b);
            case LOOK_UP -> lookUp(a, b);
            default -> throw new IllegalArgumentException(op.name());
        };
    }

    public static long add32(long a, long b) {
        return ((int) a + (int) b) & WORD;
    }

    public static long add64(long a, long b) {
        return a + b;
    }

    public static long sub32(long a, long b) {
        return ((int) a - (int) b) & WORD;
    }

    public static long sub64(long a, long b) {
        return a - b;
    }

    public static long mul32(long a, long b) {
        int product = (int) a * (int) b;
        return product & WORD;
    }

    public static long mul64(long a, long b) {
        return a * b;
    }

    public static long and32(long a, long b) {
        return ((int) a & (int) b) & WORD;
    }

    public static long and64(long a, long b) {
        return a & b;
    }

    public static long or32(long a, long b) {
        return ((int) a | (int) b) & WORD;
    }

    public static long or64(long a, long b) {
        return a | b;
    }

    public static long xor32(long a, long b) {
        return ((int) a ^ (int) b) & WORD;
    }

    public static long xor64(long a, long b) {
        return a ^ b;
    }

    public static long sdiv32(long a, long b) {
        return (int) b == 0 ? 0 : ((int) a / (int) b) & WORD;
    }

    public static long sdiv64(long a, long b) {
        return b == 0 ? 0 : a / b;
    }

    public static long udiv32(long a, long b) {
        return (int) b == 0 ? 0 : (a & WORD) / (b & WORD);
    }

    public static long udiv64(long a, long b) {
        return b == 0 ? 0 : Long.divideUnsigned(a, b);
    }

    public static long shl32(long a, long b) {
        return ((int) a << (int) b) & WORD;
    }

    public static long shl64(long a, long b) {
        return a << b;
    }

    public static long lsr32(long a, long b) {
        return ((int) a >>> (int) b) & WORD;
    }

    public static long lsr64(long a, long b) {
        return a >>> b;
    }

    public static long asr32(long a, long b) {
        return ((int) a >> (int) b) & WORD;
    }

    public static long asr64(long a, long b) {
        return a >> b;
    }

    public static long ror32(long a, long b) {
        return Integer.rotateRight((int) a, (int) b) & WORD;
    }

    public static long ror64(long a, long b) {
        return Long.rotateRight(a, (int) b);
    }

    public static long clz32(long a) {
        return Integer.numberOfLeadingZeros((int) a);
    }

    public static long clz64(long a) {
        return Long.numberOfLeadingZeros(a);
    }

    /** The commonest comparisons are arithmetic, so that a select does not become a branch that the host mispredicts. */
    public static long equal32(long a, long b) {
        return (((a ^ b) & WORD) - 1) >>> 63;
    }

    public static long equal64(long a, long b) {
        return a == b ? 1 : 0;
    }

    public static long less32(long a, long b) {
        return ((long) (int) a - (int) b) >>> 63;
    }

    public static long less64(long a, long b) {
        return a < b ? 1 : 0;
    }

    public static long below32(long a, long b) {
        return (a & WORD) < (b & WORD) ? 1 : 0;
    }

    public static long below64(long a, long b) {
        return a + Long.MIN_VALUE < b + Long.MIN_VALUE ? 1 : 0;
    }

    public static long addFlags32(long a, long b) {
        return addFlags64(a << 32, b << 32);
    }

    public static long addFlags64(long a, long b) {
        long sum = a + b;
        return flags(sum, (a & b) | ((a | b) & ~sum), (sum ^ a) & (sum ^ b));
    }

    public static long subFlags32(long a, long b) {
        return subFlags64(a << 32, b << 32);
    }

    public static long subFlags64(long a, long b) {
        long difference = a - b;
        return flags(difference, (a & ~b) | ((a | ~b) & ~difference), (a ^ b) & (a ^ difference));
    }

    public static long smulh(long a, long b) {
        return Math.multiplyHigh(a, b);
    }

    public static long umulh(long a, long b) {
        return Math.multiplyHigh(a, b) + ((a >> 63) & b) + ((b >> 63) & a);
    }

    /** Sign-extends a word and shifts it left. */
    public static long extend(long a, long b) {
        return (long) (int) a << b;
    }

    /** Whether the flags {@code a} meet a condition, given as one bit for each of the 16 values of the flags. */
    public static long holds(long a, long b) {
        return (b >>> a) & 1;
    }

    /** The bytes that the four indices in {@code b} pick from one word of a table. The word's number is above it in {@code a}. */
    public static long lookUp(long a, long b) {
        long result = 0;
        for (int shift = 0; shift < 32; shift += 8) {
            long index = (b >>> shift) & 0xff;
            if (index / 4 == a >>> 32) {
                result |= ((a >>> (8 * (index % 4))) & 0xff) << shift;
            }
        }
        return result;
    }

    /** The carry and the overflow are the sign bits of those arguments. */
    private static long flags(long result, long carry, long overflow) {
        return (result >>> 63) << 3 | (~(result | -result) >>> 63) << 2 | (carry >>> 63) << 1 | overflow >>> 63;
    }
}
