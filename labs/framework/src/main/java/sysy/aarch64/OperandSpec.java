package sysy.aarch64;

/**
 * An operand descriptor in the instruction table: its constraint, and whether its registers are used or defined.
 */
public record OperandSpec(Role role, OperandKind kind) {
    /**
     * Whether an operand is read or written. An address is always a USE, although write-back also defines its base.
     */
    public enum Role {
        USE,
        DEF,
        /** A tied (two-address) operand, read and then written, such as the destination of {@code movk}. */
        USE_DEF
    }

    static OperandSpec use(OperandKind kind) {
        return new OperandSpec(Role.USE, kind);
    }

    static OperandSpec def(OperandKind kind) {
        return new OperandSpec(Role.DEF, kind);
    }

    static OperandSpec useDef(OperandKind kind) {
        return new OperandSpec(Role.USE_DEF, kind);
    }
}
