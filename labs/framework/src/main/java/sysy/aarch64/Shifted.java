package sysy.aarch64;

import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** A register or an immediate with a shift or extension: {@code w2, lsl #3}, {@code w2, sxtw #2}, {@code #1, lsl #12}. */
public record Shifted(Operand value, Shift shift, int amount) implements Operand {
    @Override
    public void forEachReg(Consumer<Reg> action) {
        value.forEachReg(action);
    }

    @Override
    public Shifted mapRegs(UnaryOperator<Reg> replacement) {
        return new Shifted(value.mapRegs(replacement), shift, amount);
    }

    @Override
    public String toString() {
        return value + ", " + shift + (amount == 0 && shift.isExtension() ? "" : " #" + amount);
    }
}
