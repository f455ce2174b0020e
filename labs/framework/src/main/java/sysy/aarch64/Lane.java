package sysy.aarch64;

import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** One element of a vector register: {@code v2.s[1]}. */
public record Lane(Reg reg, View element, int index) implements Operand {
    @Override
    public void forEachReg(Consumer<Reg> action) {
        action.accept(reg);
    }

    @Override
    public Lane mapRegs(UnaryOperator<Reg> replacement) {
        return new Lane(replacement.apply(reg), element, index);
    }

    @Override
    public String toString() {
        return reg + "." + element + "[" + index + "]";
    }
}
