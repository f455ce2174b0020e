package sysy.mir;

import sysy.aarch64.Address;
import sysy.aarch64.StackSlot;

/** Alias analysis for machine loads and stores. */
public final class Memory {
    private Memory() {}

    /**
     * Whether {@code first} and {@code second}, two memory accesses in the same block, may alias.
     *
     * @param sameBaseValue true if a base register that both use is not redefined from {@code first} up to
     *     {@code second}; false is the conservative value
     */
    public static boolean mayOverlap(Instr first, Instr second, boolean sameBaseValue) {
        if (!first.notes().region().mayOverlap(second.notes().region())) {
            return false;
        }
        Address firstAddress = first.address();
        Address secondAddress = second.address();
        if (firstAddress.base() instanceof StackSlot firstSlot
                && secondAddress.base() instanceof StackSlot secondSlot
                && !firstSlot.equals(secondSlot)) {
            return firstSlot.isArgument()
                    && firstSlot.kind() == secondSlot.kind()
                    && firstSlot.position() == secondSlot.position();
        }
        boolean isBaseInvariant = sameBaseValue || firstAddress.base() instanceof StackSlot;
        if (isBaseInvariant
                && firstAddress.isPlain()
                && secondAddress.isPlain()
                && firstAddress.base().equals(secondAddress.base())) {
            return firstAddress.displacement() < secondAddress.displacement() + second.accessBytes()
                    && secondAddress.displacement() < firstAddress.displacement() + first.accessBytes();
        }
        return true;
    }
}
