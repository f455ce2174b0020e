package sysy.mir;

import java.util.List;
import java.util.OptionalDouble;
import sysy.aarch64.Abi;
import sysy.aarch64.Address;
import sysy.aarch64.Cond;
import sysy.aarch64.Imm;
import sysy.aarch64.Label;
import sysy.aarch64.Opcode;
import sysy.aarch64.PhysRegs;
import sysy.aarch64.Reg;
import sysy.aarch64.RegClass;
import sysy.aarch64.RegOperand;
import sysy.aarch64.StackSlot;
import sysy.aarch64.Symbol;
import sysy.aarch64.View;

/**
 * Factory methods for instructions whose opcode or linkage depends on the operands. For all others, use
 * {@link Instr#of}.
 */
public final class Instrs {
    private Instrs() {}

    /** Returns a copy of a value of {@code width} from {@code from} to {@code to}, whose classes may differ. */
    public static Instr copy(Reg to, Reg from, View width) {
        if (width.bytes() > 8) {
            return Instr.of(Opcode.MOV_V, to.as(View.V16B), from.as(View.V16B));
        }
        boolean isInt = to.regClass() == RegClass.INT && from.regClass() == RegClass.INT;
        return Instr.of(isInt ? Opcode.MOV : Opcode.FMOV, toSizedOperand(to, width), toSizedOperand(from, width));
    }

    private static RegOperand toSizedOperand(Reg reg, View width) {
        boolean isWide = width.bytes() == 8;
        return reg.as(reg.regClass() == RegClass.INT ? (isWide ? View.X : View.W) : (isWide ? View.D : View.S));
    }

    public static Instr load(RegOperand to, StackSlot slot) {
        return Instr.of(Opcode.LDR, to, Address.of(slot));
    }

    public static Instr store(RegOperand from, StackSlot slot) {
        return Instr.of(Opcode.STR, from, Address.of(slot));
    }

    public static Instr constant(RegOperand to, long value) {
        return Instr.of(Opcode.LI, to, new Imm(to.view() == View.W ? (int) value : value));
    }

    public static Instr jump(Block target) {
        return Instr.of(Opcode.B, target.label());
    }

    /**
     * Returns an AAPCS64 call that uses the registers {@code arguments} and defines {@code results} (zero or one).
     */
    public static Instr call(String callee, List<RegOperand> arguments, List<RegOperand> results) {
        Linkage linkage = new Linkage(arguments, results, Abi.CALLER_SAVED, PhysRegs.NONE);
        return new Instr(Opcode.BL, List.of(new Symbol(callee)), linkage, Notes.NONE);
    }

    public static Instr tailCall(String callee, List<RegOperand> arguments) {
        Linkage linkage = new Linkage(arguments, List.of(), Linkage.usualClobbers(Opcode.TAIL_CALL), PhysRegs.NONE);
        return new Instr(Opcode.TAIL_CALL, List.of(new Symbol(callee)), linkage, Notes.NONE);
    }

    /** Returns a {@code ret} that uses {@code results}: the register of the return value, or none. */
    public static Instr ret(List<RegOperand> results) {
        return new Instr(
                Opcode.RET, List.of(), new Linkage(results, List.of(), PhysRegs.NONE, PhysRegs.NONE), Notes.NONE);
    }

    /**
     * Returns {@code branch} with its condition inverted, its taken probability complemented, and {@code target} as
     * its target.
     */
    public static Instr inverted(Instr branch, Label target) {
        Instr invertedBranch = switch (branch.opcode()) {
            case B_COND -> branch.with(Opcode.B_COND, ((Cond) branch.operand(0)).negate(), target);
            case CBZ -> branch.with(Opcode.CBNZ, branch.operand(0), target);
            case CBNZ -> branch.with(Opcode.CBZ, branch.operand(0), target);
            case TBZ -> branch.with(Opcode.TBNZ, branch.operand(0), branch.operand(1), target);
            case TBNZ -> branch.with(Opcode.TBZ, branch.operand(0), branch.operand(1), target);
            default -> throw new IllegalArgumentException(branch + " is not a conditional branch");
        };
        OptionalDouble taken = branch.notes().taken();
        return taken.isPresent()
                ? invertedBranch.withNotes(branch.notes().withTaken(1 - taken.getAsDouble()))
                : invertedBranch;
    }
}
