package sysy.aarch64;

import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** One operand of an instruction. Operands are immutable, and {@code toString} gives their assembly syntax. */
public sealed interface Operand
        permits RegOperand, Lane, RegList, Shifted, Imm, FloatImm, Cond, Label, Symbol, StackSlot, Address {

    /** Calls {@code action} for each register in this operand, such as the base and index of an address. */
    default void forEachReg(Consumer<Reg> action) {}

    /** Returns this operand with {@code replacement} applied to each register. Views are unchanged. */
    default Operand mapRegs(UnaryOperator<Reg> replacement) {
        return this;
    }
}
