package sysy.aarch64;

import java.util.Objects;

/** The AAPCS64 calling convention. */
public final class Abi {
    /** The number of argument registers in each register class. Further arguments are passed on the stack. */
    public static final int ARGUMENT_REGISTERS = 8;

    /** The size of a stack argument slot, even for a 4-byte int or float. */
    public static final int STACK_ARGUMENT_BYTES = 8;

    public static final int STACK_ALIGNMENT = 16;

    /**
     * The link register, which holds the return address. Every call overwrites it, so a non-leaf function must save
     * it.
     */
    public static final PhysReg LINK = PhysReg.X30;

    /** The platform register, reserved for the operating system. */
    public static final PhysReg PLATFORM = PhysReg.X18;

    /**
     * The callee-saved float registers. A call preserves only their low 64 bits, so it clobbers a 128-bit vector.
     */
    public static final PhysRegs CALLEE_SAVED_FLOAT = PhysRegs.range(PhysReg.V8, PhysReg.V15);

    public static final PhysRegs CALLEE_SAVED =
            PhysRegs.range(PhysReg.X19, PhysReg.X29).union(CALLEE_SAVED_FLOAT);

    /** The registers that a function must save before writing them and restore before returning. */
    public static final PhysRegs PRESERVED = CALLEE_SAVED.plus(LINK);

    /** The caller-saved registers, which a call may clobber. */
    public static final PhysRegs CALLER_SAVED =
            PhysRegs.range(PhysReg.X0, PhysReg.V31).minus(CALLEE_SAVED);

    /** The registers that any call may clobber, even to an empty function: linker veneers use x16 and x17. */
    public static final PhysRegs ALWAYS_CLOBBERED = PhysRegs.of(PhysReg.X16, PhysReg.X17, LINK);

    private Abi() {}

    /**
     * Returns the argument register at zero-based {@code position} in {@code regClass}. Position 0 also holds the
     * return value.
     */
    public static PhysReg argument(RegClass regClass, int position) {
        Objects.checkIndex(position, ARGUMENT_REGISTERS);
        return regClass == RegClass.INT ? PhysReg.x(position) : PhysReg.v(position);
    }
}
