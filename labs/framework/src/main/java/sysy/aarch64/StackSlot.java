package sysy.aarch64;

import org.jspecify.annotations.Nullable;

/**
 * An abstract stack object (a frame index in LLVM) whose offset is not assigned yet. It is the base of an
 * {@link Address}, as in {@code [slot3, #8]}, until frame lowering replaces it with an offset from sp.
 *
 * @param position for an argument, its offset in bytes from sp at the call; otherwise 0
 */
public record StackSlot(int number, Kind kind, int size, int alignment, int position) implements Operand {
    /** The purpose of a slot. Only a local can be address-taken. */
    public enum Kind {
        /** A local array or variable of the source program. */
        LOCAL,
        /** A spill slot. */
        SPILL,
        /** A stack argument of this function, {@code position} bytes above the value of sp at function entry. */
        INCOMING,
        /** An argument for a callee, which must be {@code position} bytes above sp at the call. */
        OUTGOING
    }

    public boolean isArgument() {
        return kind == Kind.INCOMING || kind == Kind.OUTGOING;
    }

    @Override
    public int hashCode() {
        return number;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof StackSlot slot
                && slot.number == number
                && slot.kind == kind
                && slot.size == size
                && slot.alignment == alignment
                && slot.position == position;
    }

    @Override
    public String toString() {
        return "slot" + number;
    }
}
