package sysy.ir;

import org.jspecify.annotations.Nullable;

/** A numeric constant. A vector constant is a splat (equal in every lane), and a pointer constant is null. */
public final class Constant extends Value {
    public static final Constant FALSE = new Constant(Type.I1, 0);
    public static final Constant TRUE = new Constant(Type.I1, 1);

    private final long value;

    private Constant(Type type, long value) {
        super(type);
        this.value = value;
    }

    /** Returns {@code value} truncated to the width of {@code type}. For a float type it is the bit pattern. */
    public static Constant of(Type type, long value) {
        return new Constant(type, type.bits() == 1 ? value & 1 : type.bits() == Integer.SIZE ? (int) value : value);
    }

    public static Constant zero(Type type) {
        return new Constant(type, 0);
    }

    public static Constant ofInt(int value) {
        return new Constant(Type.I32, value);
    }

    public static Constant ofFloat(float value) {
        return new Constant(Type.FLOAT, Float.floatToRawIntBits(value));
    }

    public static Constant ofBoolean(boolean value) {
        return value ? TRUE : FALSE;
    }

    /** Returns the sign-extended integer, 0 or 1 for {@code i1}, or the bit pattern of a float. */
    public long value() {
        return value;
    }

    public int intValue() {
        return (int) value;
    }

    public float floatValue() {
        return Float.intBitsToFloat(intValue());
    }

    /** Returns whether all bits are zero, which is false for negative zero. */
    public boolean isZero() {
        return value == 0;
    }

    @Override
    public boolean isConstant(long other) {
        return value == other && type().isInteger();
    }

    @Override
    void link(Use use) {
        // Constants are shared between programs, so they are immutable and have no use list.
    }

    @Override
    void unlink(Use use) {}

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Constant that && type() == that.type() && value == that.value;
    }

    @Override
    public int hashCode() {
        return Long.hashCode(value) * 31 + type().name().hashCode();
    }

    @Override
    public String toString() {
        return type() + " " + (type().isFloat() ? Float.toString(floatValue()) : Long.toString(value));
    }
}
