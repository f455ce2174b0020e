package sysy.sim.interpreter;

/**
 * A trap that terminates the run. It carries a reason, a value and a micro-op index; the message is built later.
 */
public final class Trap extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** The cause of a trap. Each constant documents the meaning of {@link Trap#value()}. */
    public enum Reason {
        /** The poison. */
        UNDEFINED_ADDRESS,
        /** The poison. */
        UNDEFINED_BRANCH,
        /** The poison. */
        UNDEFINED_ARGUMENT,
        /** The poison. */
        UNDEFINED_EXIT_CODE,
        /** The address. */
        BAD_ADDRESS,
        /** The address. */
        BELOW_SP,
        /** The address. */
        READ_ONLY,
        /** The new sp. */
        BAD_SP,
        /** sp. */
        MISALIGNED_SP,
        /** How far sp is from where it was on entry. */
        SP_NOT_RESTORED,
        /** The register's index. */
        NOT_KEPT,
        /** The bytes of stack in use. */
        STACK_OVERFLOW,
        /** The target. */
        BAD_JUMP,
        /** Nothing. */
        NO_WAY_ON,
        /** The limit. */
        MEMORY_LIMIT,
        /** The limit. */
        OUTPUT_LIMIT,
        /** Nothing. */
        OUT_OF_FUEL
    }

    private final Reason reason;
    private final long value;
    private final int pc;

    Trap(Reason reason, long value, int pc) {
        super(null, null, false, false);
        this.reason = reason;
        this.value = value;
        this.pc = pc;
    }

    public Reason reason() {
        return reason;
    }

    public long value() {
        return value;
    }

    /** The index of the micro-operation at fault. */
    public int pc() {
        return pc;
    }
}
