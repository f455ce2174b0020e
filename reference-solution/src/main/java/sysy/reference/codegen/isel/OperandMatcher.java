package sysy.reference.codegen.isel;

import org.jspecify.annotations.Nullable;
import sysy.aarch64.Imm;
import sysy.aarch64.Immediates;
import sysy.aarch64.Opcode;
import sysy.aarch64.Operand;
import sysy.aarch64.RegOperand;
import sysy.aarch64.Shift;
import sysy.aarch64.Shifted;
import sysy.ir.Constant;
import sysy.ir.Instruction;
import sysy.ir.Op;
import sysy.ir.Type;
import sysy.ir.Value;

/**
 * Pattern matching for the flexible second operand of integer instructions: an immediate, or a plain, shifted or
 * extended register.
 */
final class OperandMatcher {
    /** A match of {@code value} shifted by the constant {@code amount}. */
    record ShiftMatch(Value value, Shift shift, int amount) {}

    private OperandMatcher() {}

    /** Returns {@code value} as the last operand of {@code add}, {@code sub} or {@code cmp}. */
    static Operand selectArithmeticOperand(MirBuilder builder, Value value) {
        if (value instanceof Constant constant && Immediates.isArithmetic(constant.value())) {
            return new Imm(constant.value());
        }
        Instruction widened = builder.matchFoldable(value, Op.SEXT);
        if (widened != null && widened.operand(0).type() == Type.I32) {
            return new Shifted(builder.getOperandReg(widened.operand(0)), Shift.SXTW, 0);
        }
        return selectShiftedOperand(builder, value);
    }

    /** Returns {@code value} as the last operand of {@code and}, {@code orr}, {@code eor} or {@code tst}. */
    static Operand selectLogicalOperand(MirBuilder builder, Value value) {
        if (value instanceof Constant constant && Immediates.isLogical(constant.value(), MirBuilder.getView(value))) {
            return new Imm(constant.value());
        }
        return selectShiftedOperand(builder, value);
    }

    static Operand selectShiftedOperand(MirBuilder builder, Value value) {
        DivisionLowering division = new DivisionLowering(builder);
        if (division.isFoldableAsShift(value)) {
            return division.foldAsShift((Instruction) value);
        }
        ShiftMatch shift = matchFoldableShift(builder, value);
        return shift == null
                ? builder.getOperandReg(value)
                : new Shifted(builder.getOperandReg(shift.value()), shift.shift(), shift.amount());
    }

    static @Nullable ShiftMatch matchFoldableShift(MirBuilder builder, Value value) {
        if (!(value instanceof Instruction inner)
                || !inner.op().isBinary()
                || builder.matchFoldable(value, inner.op()) == null
                || !(inner.operand(1) instanceof Constant constant)) {
            return null;
        }
        boolean isPower = isPowerOfTwo(constant.value());
        int power = Long.numberOfTrailingZeros(constant.value());
        return switch (inner.op()) {
            case SHL -> new ShiftMatch(inner.operand(0), Shift.LSL, constant.intValue());
            case LSHR -> new ShiftMatch(inner.operand(0), Shift.LSR, constant.intValue());
            case ASHR -> new ShiftMatch(inner.operand(0), Shift.ASR, constant.intValue());
            case MUL -> isPower ? new ShiftMatch(inner.operand(0), Shift.LSL, power) : null;
            case UDIV -> isPower ? new ShiftMatch(inner.operand(0), Shift.LSR, power) : null;
            default -> null;
        };
    }

    static boolean isPowerOfTwo(long value) {
        return value > 0 && Long.bitCount(value) == 1;
    }

    /** Emits {@code result = base + constant}, and materializes {@code constant} if it is not encodable. */
    static void emitAddConstant(MirBuilder builder, RegOperand result, RegOperand base, long constant) {
        if (constant != Long.MIN_VALUE && Immediates.isArithmetic(Math.abs(constant))) {
            builder.emit(constant < 0 ? Opcode.SUB : Opcode.ADD, result, base, new Imm(Math.abs(constant)));
        } else {
            builder.emit(Opcode.ADD, result, base, builder.materializeConstant(result.view(), constant));
        }
    }
}
