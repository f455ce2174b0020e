package sysy.mir;

import java.util.Locale;
import sysy.aarch64.StackSlot;

/**
 * Alias information for a load or store: the underlying object, or class of objects, that it accesses, as far as
 * instruction selection could determine.
 */
public record Region(Kind kind, String name) {
    public static final Region UNKNOWN = new Region(Kind.UNKNOWN, "");
    public static final Region PARAMETER = new Region(Kind.PARAMETER, "");
    public static final Region STACK = new Region(Kind.STACK, "");

    /** The storage class. A region with a name denotes a single object. */
    public enum Kind {
        UNKNOWN,
        /** An array that the caller passed as an argument. */
        PARAMETER,
        /** A global array. */
        ARRAY,
        /** A global scalar. Its address never escapes, so no pointer aliases it. */
        SCALAR,
        /** A local variable of this function. */
        LOCAL,
        /** Spill slots, callee-saved register slots and stack arguments. No pointer aliases them. */
        STACK
    }

    public static Region of(StackSlot slot) {
        return slot.kind() == StackSlot.Kind.LOCAL ? new Region(Kind.LOCAL, slot.toString()) : STACK;
    }

    /** Whether an access to this region may alias an access to {@code other}. */
    public boolean mayOverlap(Region other) {
        return (kind == other.kind && name.equals(other.name)) || mayContain(other) || other.mayContain(this);
    }

    private boolean mayContain(Region other) {
        return kind == Kind.UNKNOWN || (kind == Kind.PARAMETER && other.kind == Kind.ARRAY);
    }

    @Override
    public String toString() {
        return kind.name().toLowerCase(Locale.ROOT) + (name.isEmpty() ? "" : ":" + name);
    }
}
