package sysy.aarch64;

import java.util.List;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Consecutive vector registers, {@code {v0.4s, v1.4s}}, or one lane of each, {@code {v0.s}[1]}. */
public record RegList(List<RegOperand> regs, OptionalInt lane) implements Operand {
    public RegList {
        regs = List.copyOf(regs);
    }

    @Override
    public void forEachReg(Consumer<Reg> action) {
        regs.forEach(operand -> operand.forEachReg(action));
    }

    @Override
    public RegList mapRegs(UnaryOperator<Reg> replacement) {
        return new RegList(
                regs.stream().map(operand -> operand.mapRegs(replacement)).toList(), lane);
    }

    @Override
    public String toString() {
        String list = regs.stream()
                .map(operand -> operand.reg() + "." + operand.view())
                .collect(Collectors.joining(", ", "{", "}"));
        return lane.isPresent() ? list + "[" + lane.getAsInt() + "]" : list;
    }
}
