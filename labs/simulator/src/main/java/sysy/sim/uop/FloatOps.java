package sysy.sim.uop;

/** What the floating-point micro-operations compute. Java rounds as the processor does, but leaves NaNs to {@link NanPropagation}. */
public final class FloatOps {
    private FloatOps() {}

    static long apply(MicroOpcode op, long a, long b, long c) {
        return switch (op) {
            case FADD32 -> fadd32(a, b);
            case FADD64 -> fadd64(a, b);
            case FSUB32 -> fsub32(a, b);
            case FSUB64 -> fsub64(a, b);
            case FMUL32 -> fmul32(a, b);
            case FMUL64 -> fmul64(a, b);
            case FDIV32 -> fdiv32(a, b);
            case FDIV64 -> fdiv64(a, b);
            case FMA32 -> fma32(a, b, c);
            case FMA64 -> fma64(a, b, c);
            case FSQRT32 -> fsqrt32(a);
            case FSQRT64 -> fsqrt64(a);
            case FCMP32 -> fcmp32(a, b);
            case FCMP64 -> fcmp64(a, b);
            case FROM_SIGNED32 -> fromSigned32(a);
            case FROM_SIGNED64 -> fromSigned64(a);
            case FROM_UNSIGNED32 -> fromUnsigned32(a);
            case FROM_UNSIGNED64 -> fromUnsigned64(a);
            case TO_SIGNED32 -> toSigned32(a);
            case TO_SIGNED64 -> toSigned64(a);
            case TO_UNSIGNED32 -> toUnsigned32(a);
            case TO_UNSIGNED64 -> toUnsigned64(a);
            case WIDEN -> widen(a);
            case NARROW -> narrow(a);
            default -> throw new IllegalArgumentException(op.name());
        };
    }

    public static long fadd32(long a, long b) {
        return result(asFloat(a) + asFloat(b), a, b);
    }

    public static long fadd64(long a, long b) {
        return result(asDouble(a) + asDouble(b), a, b);
    }

    public static long fsub32(long a, long b) {
        return result(asFloat(a) - asFloat(b), a, b);
    }

    public static long fsub64(long a, long b) {
        return result(asDouble(a) - asDouble(b), a, b);
    }

    public static long fmul32(long a, long b) {
        return result(asFloat(a) * asFloat(b), a, b);
    }

    public static long fmul64(long a, long b) {
        return result(asDouble(a) * asDouble(b), a, b);
    }

    public static long fdiv32(long a, long b) {
        return result(asFloat(a) / asFloat(b), a, b);
    }

    public static long fdiv64(long a, long b) {
        return result(asDouble(a) / asDouble(b), a, b);
    }

    public static long fma32(long a, long b, long c) {
        float sum = Math.fma(asFloat(a), asFloat(b), asFloat(c));
        return Float.isNaN(sum) ? NanPropagation.SINGLE.ofFused(a, b, c) : bits(sum);
    }

    public static long fma64(long a, long b, long c) {
        double sum = Math.fma(asDouble(a), asDouble(b), asDouble(c));
        return Double.isNaN(sum) ? NanPropagation.DOUBLE.ofFused(a, b, c) : bits(sum);
    }

    public static long fsqrt32(long a) {
        return result((float) Math.sqrt(asFloat(a)), a, a);
    }

    public static long fsqrt64(long a) {
        return result(Math.sqrt(asDouble(a)), a, a);
    }

    public static long fcmp32(long a, long b) {
        return compare(asFloat(a), asFloat(b));
    }

    public static long fcmp64(long a, long b) {
        return compare(asDouble(a), asDouble(b));
    }

    /** Converts a 64-bit integer. */
    public static long fromSigned32(long a) {
        return bits((float) a);
    }

    public static long fromSigned64(long a) {
        return bits((double) a);
    }

    public static long fromUnsigned32(long a) {
        return bits(a >= 0 ? (float) a : 2 * (float) halved(a));
    }

    public static long fromUnsigned64(long a) {
        return bits(a >= 0 ? (double) a : 2 * (double) halved(a));
    }

    /** Converts a double. Like the processor, Java saturates and turns NaN into 0. */
    public static long toSigned32(long a) {
        return (int) asDouble(a) & IntegerOps.WORD;
    }

    public static long toSigned64(long a) {
        return (long) asDouble(a);
    }

    public static long toUnsigned32(long a) {
        return Math.max(0, Math.min((long) asDouble(a), IntegerOps.WORD));
    }

    public static long toUnsigned64(long a) {
        double value = asDouble(a);
        return value >= 0x1p63 ? (long) (value - 0x1p63) | Long.MIN_VALUE : Math.max(0, (long) value);
    }

    public static long widen(long a) {
        return Float.isNaN(asFloat(a))
                ? (a >>> 31) << 63 | NanPropagation.DOUBLE.getDefaultNan() | (a & 0x7fffff) << 29
                : bits((double) asFloat(a));
    }

    public static long narrow(long a) {
        return Double.isNaN(asDouble(a))
                ? (a >>> 63) << 31 | NanPropagation.SINGLE.getDefaultNan() | ((a >>> 29) & 0x7fffff)
                : bits((float) asDouble(a));
    }

    /** Half an unsigned value, keeping the lost bit so that it still decides the rounding. */
    private static long halved(long a) {
        return a >>> 1 | (a & 1);
    }

    private static long compare(double a, double b) {
        return a < b ? 0b1000 : a > b ? 0b0010 : a == b ? 0b0110 : 0b0011;
    }

    private static long result(float value, long a, long b) {
        return Float.isNaN(value) ? NanPropagation.SINGLE.of(a, b) : Float.floatToRawIntBits(value) & IntegerOps.WORD;
    }

    private static long result(double value, long a, long b) {
        return Double.isNaN(value) ? NanPropagation.DOUBLE.of(a, b) : bits(value);
    }

    private static float asFloat(long bits) {
        return Float.intBitsToFloat((int) bits);
    }

    private static double asDouble(long bits) {
        return Double.longBitsToDouble(bits);
    }

    private static long bits(float value) {
        return Float.floatToRawIntBits(value) & IntegerOps.WORD;
    }

    private static long bits(double value) {
        return Double.doubleToRawLongBits(value);
    }
}
