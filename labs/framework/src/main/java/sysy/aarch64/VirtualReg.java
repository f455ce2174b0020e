package sysy.aarch64;

import org.jspecify.annotations.Nullable;

/**
 * A virtual register, written {@code %w7}. MIR is not in SSA form, so it may have several definitions.
 *
 * @param width the width of the value, and therefore of a copy or spill of it
 */
public record VirtualReg(int number, View width) implements Reg {
    @Override
    public RegClass regClass() {
        return width.regClass();
    }

    @Override
    public int index() {
        return PhysReg.COUNT + number;
    }

    /** Returns this register as a full-width operand. */
    public RegOperand operand() {
        return as(width);
    }

    // Explicit because the generated hash would use the enum's identity hash, which differs between runs.
    @Override
    public int hashCode() {
        return number;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof VirtualReg reg && reg.number == number && reg.width == width;
    }

    @Override
    public String toString() {
        return "%" + width + number;
    }
}
