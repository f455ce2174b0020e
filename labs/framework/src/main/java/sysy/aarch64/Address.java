package sysy.aarch64;

import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/**
 * A memory operand: a base, an offset and an addressing mode.
 *
 * @param base a 64-bit {@link RegOperand} or a {@link StackSlot}
 * @param offset an {@link Imm}, an index register (optionally {@link Shifted}), or the low bits of a {@link Symbol}
 */
public record Address(Operand base, Operand offset, Mode mode) implements Operand {
    /** The addressing mode: whether and when base plus offset is written back to the base register. */
    public enum Mode {
        /** {@code [x1, #8]}: no write-back. */
        OFFSET,
        /** {@code [x1, #8]!}: write-back before the access. */
        PRE_INDEX,
        /** {@code [x1], #8}: write-back after the access. */
        POST_INDEX
    }

    public static Address of(Operand base) {
        return of(base, 0);
    }

    public static Address of(Operand base, long offset) {
        return new Address(base, new Imm(offset), Mode.OFFSET);
    }

    public static Address indexed(RegOperand base, Operand index) {
        return new Address(base, index, Mode.OFFSET);
    }

    public boolean writesBack() {
        return mode != Mode.OFFSET;
    }

    /** Whether this is a base plus an immediate offset, with no index register and no write-back. */
    public boolean isPlain() {
        return mode == Mode.OFFSET && offset instanceof Imm;
    }

    /** Returns the immediate offset in bytes, or 0 if the offset is a register or a symbol. */
    public long displacement() {
        return offset instanceof Imm imm ? imm.value() : 0;
    }

    @Override
    public void forEachReg(Consumer<Reg> action) {
        base.forEachReg(action);
        offset.forEachReg(action);
    }

    @Override
    public Address mapRegs(UnaryOperator<Reg> replacement) {
        return new Address(base.mapRegs(replacement), offset.mapRegs(replacement), mode);
    }

    @Override
    public String toString() {
        return switch (mode) {
            case OFFSET -> isPlain() && displacement() == 0 ? "[" + base + "]" : "[" + base + ", " + offset + "]";
            case PRE_INDEX -> "[" + base + ", " + offset + "]!";
            case POST_INDEX -> "[" + base + "], " + offset;
        };
    }
}
