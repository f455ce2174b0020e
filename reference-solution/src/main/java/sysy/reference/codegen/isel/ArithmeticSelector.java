package sysy.reference.codegen.isel;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import sysy.aarch64.Cond;
import sysy.aarch64.Imm;
import sysy.aarch64.Immediates;
import sysy.aarch64.Opcode;
import sysy.aarch64.PhysReg;
import sysy.aarch64.RegOperand;
import sysy.aarch64.Shift;
import sysy.aarch64.Shifted;
import sysy.aarch64.View;
import sysy.ir.Constant;
import sysy.ir.Instruction;
import sysy.ir.Op;
import sysy.ir.Type;
import sysy.ir.Value;
import sysy.lowering.Translate;

/** Instruction selection for scalar arithmetic, logical operations, conversions and selects. */
final class ArithmeticSelector {
    private final MirBuilder builder;
    private final CompareLowering compareLowering;

    ArithmeticSelector(MirBuilder builder, CompareLowering compareLowering) {
        this.builder = builder;
        this.compareLowering = compareLowering;
    }

    void select(Instruction instruction) {
        RegOperand result = builder.getResultReg(instruction);
        Value a = instruction.operand(0);
        Value b = instruction.operand(instruction.operandCount() - 1);
        switch (instruction.op()) {
            case ADD -> {
                if (rankFoldability(a) > rankFoldability(b)) {
                    selectAddSub(result, b, a, false);
                } else {
                    selectAddSub(result, a, b, false);
                }
            }
            case SUB -> selectAddSub(result, a, b, true);
            case MUL -> selectMultiply(result, a instanceof Constant ? b : a, a instanceof Constant ? a : b);
            case SDIV, SREM, UDIV, UREM -> new DivisionLowering(builder).select(instruction);
            case AND, OR, XOR -> selectLogical(instruction, result, a, b);
            case SHL, LSHR, ASHR ->
                builder.emit(
                        getOpcode(instruction),
                        result,
                        builder.getOperandReg(a),
                        b instanceof Constant amount
                                ? new Imm(amount.value() & (result.view().bits() - 1))
                                : builder.getOperandReg(b));
            case SMIN, SMAX -> selectMinMax(result, a, b, instruction.is(Op.SMIN));
            case ABS -> {
                builder.emit(Opcode.CMP, builder.getOperandReg(a), Imm.ZERO);
                builder.emit(Opcode.CNEG, result, builder.getOperandReg(a), Cond.LT);
            }
            case ICMP, FCMP -> builder.emit(Opcode.CSET, result, compareLowering.emitCondition(instruction));
            case SELECT -> emitConditionalSelect(result, a, instruction.operand(1), b);
            case SEXT, ZEXT -> selectExtension(result, a, instruction.is(Op.SEXT));
            // Not a mov, which the allocator could coalesce as a copy of all 64 bits.
            case TRUNC ->
                builder.emit(Opcode.ADD, result, builder.getOperandReg(a).as(View.W), Imm.ZERO);
            case FADD, FSUB, FMUL, FDIV ->
                builder.emit(getOpcode(instruction), result, builder.getOperandReg(a), builder.getOperandReg(b));
            default -> builder.emit(getOpcode(instruction), result, builder.getOperandReg(a));
        }
    }

    private static Opcode getOpcode(Instruction instruction) {
        return Translate.opcode(instruction.op()).orElseThrow();
    }

    /**
     * Ranks {@code value} as the second operand of an add, the only one that can be folded: 2 for a constant, 1 for
     * a foldable instruction, otherwise 0.
     */
    private int rankFoldability(Value value) {
        if (value instanceof Constant) {
            return 2;
        }
        return builder.matchFoldable(value, Op.MUL) != null
                        || OperandMatcher.matchFoldableShift(builder, value) != null
                        || new DivisionLowering(builder).isFoldableAsShift(value)
                        || matchZeroExtendedBoolean(value) != null
                ? 1
                : 0;
    }

    private void selectAddSub(RegOperand result, Value a, Value b, boolean isSubtraction) {
        Instruction product =
                OperandMatcher.matchFoldableShift(builder, b) == null ? builder.matchFoldable(b, Op.MUL) : null;
        Value condition = isSubtraction ? null : matchZeroExtendedBoolean(b);
        if (b instanceof Constant constant
                && !isSubtraction
                && !Immediates.isArithmetic(Math.abs(constant.value()))
                && OperandMatcher.matchFoldableShift(builder, a) == null
                && builder.matchFoldable(a, Op.MUL) != null) {
            // The constant is not encodable and needs a register anyway, so make it the addend of a madd.
            selectAddSub(result, b, a, false);
        } else if (b instanceof Constant constant) {
            OperandMatcher.emitAddConstant(
                    builder, result, builder.getOperandReg(a), isSubtraction ? -constant.value() : constant.value());
        } else if (product != null) {
            builder.emit(
                    isSubtraction ? Opcode.MSUB : Opcode.MADD,
                    result,
                    builder.getOperandReg(product.operand(0)),
                    builder.getOperandReg(product.operand(1)),
                    builder.getOperandRegOrZero(a));
        } else if (condition != null) {
            builder.emit(Opcode.CINC, result, builder.getOperandReg(a), compareLowering.emitCondition(condition));
        } else if (isSubtraction && a.isConstant(0)) {
            builder.emit(Opcode.NEG, result, OperandMatcher.selectShiftedOperand(builder, b));
        } else if (isSubtraction && a.isConstant(-1)) {
            builder.emit(Opcode.MVN, result, OperandMatcher.selectShiftedOperand(builder, b));
        } else {
            builder.emit(
                    isSubtraction ? Opcode.SUB : Opcode.ADD,
                    result,
                    builder.getOperandReg(a),
                    OperandMatcher.selectArithmeticOperand(builder, b));
        }
    }

    /** Returns the {@code i1} of which {@code value} is a foldable zero extension, or null. */
    private @Nullable Value matchZeroExtendedBoolean(Value value) {
        Instruction widened = builder.matchFoldable(value, Op.ZEXT);
        return widened != null && widened.operand(0).type() == Type.I1 ? widened.operand(0) : null;
    }

    private void selectMultiply(RegOperand result, Value a, Value b) {
        long factor = b instanceof Constant constant ? constant.value() : 0;
        if (OperandMatcher.isPowerOfTwo(factor)) {
            builder.emit(Opcode.LSL, result, builder.getOperandReg(a), new Imm(Long.numberOfTrailingZeros(factor)));
        } else if (OperandMatcher.isPowerOfTwo(-factor)) {
            builder.emit(Opcode.NEG, result, createScaledOperand(a, -factor));
        } else if (factor != 0 && OperandMatcher.isPowerOfTwo(factor - 1)) {
            builder.emit(Opcode.ADD, result, builder.getOperandReg(a), createScaledOperand(a, factor - 1));
        } else if (factor != 0 && OperandMatcher.isPowerOfTwo(1 - factor)) {
            builder.emit(Opcode.SUB, result, builder.getOperandReg(a), createScaledOperand(a, 1 - factor));
        } else if (matchSignExtension(a) != null && matchSignExtension(b) != null) {
            builder.emit(
                    Opcode.SMULL,
                    result,
                    builder.getOperandReg(Objects.requireNonNull(matchSignExtension(a))),
                    builder.getOperandReg(Objects.requireNonNull(matchSignExtension(b))));
        } else {
            builder.emit(Opcode.MUL, result, builder.getOperandReg(a), builder.getOperandReg(b));
        }
    }

    /** Returns the {@code i32} whose sign extension is {@code value}, or null if there is none. */
    private static @Nullable Value matchSignExtension(Value value) {
        if (value instanceof Constant constant) {
            return constant.type() == Type.I64 && constant.value() == constant.intValue()
                    ? Constant.ofInt(constant.intValue())
                    : null;
        }
        return value instanceof Instruction wide
                        && wide.is(Op.SEXT)
                        && wide.operand(0).type() == Type.I32
                ? wide.operand(0)
                : null;
    }

    private Shifted createScaledOperand(Value value, long powerOfTwo) {
        return new Shifted(builder.getOperandReg(value), Shift.LSL, Long.numberOfTrailingZeros(powerOfTwo));
    }

    private void selectLogical(Instruction instruction, RegOperand result, Value a, Value b) {
        OperandMatcher.ShiftMatch shift = OperandMatcher.matchFoldableShift(builder, a);
        if (compareLowering.isCompareChain(instruction)) {
            builder.emit(Opcode.CSET, result, compareLowering.emitCondition(instruction));
        } else if (instruction.is(Op.XOR) && b.isConstant(-1)) {
            builder.emit(Opcode.MVN, result, OperandMatcher.selectShiftedOperand(builder, a));
        } else if (instruction.is(Op.AND)
                && shift != null
                && shift.shift() != Shift.LSL
                && b instanceof Constant mask
                && mask.value() > 0
                && OperandMatcher.isPowerOfTwo(mask.value() + 1)
                && shift.amount() + Long.bitCount(mask.value()) <= result.view().bits()) {
            builder.emit(
                    Opcode.UBFX,
                    result,
                    builder.getOperandReg(shift.value()),
                    new Imm(shift.amount()),
                    new Imm(Long.bitCount(mask.value())));
        } else if (a instanceof Constant
                || (shift != null
                        && !(b instanceof Constant mask && Immediates.isLogical(mask.value(), result.view())))) {
            builder.emit(
                    getOpcode(instruction),
                    result,
                    builder.getOperandReg(b),
                    OperandMatcher.selectLogicalOperand(builder, a));
        } else {
            builder.emit(
                    getOpcode(instruction),
                    result,
                    builder.getOperandReg(a),
                    OperandMatcher.selectLogicalOperand(builder, b));
        }
    }

    private void selectMinMax(RegOperand result, Value a, Value b, boolean isMinimum) {
        RegOperand left = builder.getOperandReg(a);
        if (b.isConstant(0)) {
            // The arithmetic shift yields all ones for a negative operand, and zero otherwise.
            builder.emit(
                    isMinimum ? Opcode.AND : Opcode.BIC,
                    result,
                    left,
                    new Shifted(left, Shift.ASR, result.view().bits() - 1));
            return;
        }
        RegOperand right = builder.getOperandReg(b);
        builder.emit(Opcode.CMP, left, right);
        builder.emit(Opcode.CSEL, result, left, right, isMinimum ? Cond.LT : Cond.GT);
    }

    private void selectExtension(RegOperand result, Value value, boolean isSigned) {
        if (value.type() == Type.I1) {
            builder.emit(isSigned ? Opcode.CSETM : Opcode.CSET, result, compareLowering.emitCondition(value));
        } else if (isSigned) {
            builder.emit(Opcode.SXTW, result, builder.getOperandReg(value));
        } else {
            builder.emit(Opcode.UBFX, result, builder.getOperandReg(value).as(View.X), Imm.ZERO, new Imm(Integer.SIZE));
        }
    }

    private void emitConditionalSelect(RegOperand result, Value condition, Value ifTrue, Value ifFalse) {
        Cond cond = compareLowering.emitCondition(condition);
        if (ifTrue.type().isFloat()) {
            builder.emit(Opcode.FCSEL, result, builder.getOperandReg(ifTrue), builder.getOperandReg(ifFalse), cond);
        } else if (!tryFoldIntoSelect(result, cond, ifTrue, ifFalse)
                && !tryFoldIntoSelect(result, cond.negate(), ifFalse, ifTrue)) {
            builder.emit(
                    Opcode.CSEL,
                    result,
                    builder.getOperandRegOrZero(ifTrue),
                    builder.getOperandRegOrZero(ifFalse),
                    cond);
        }
    }

    /**
     * Emits {@code csinc}, {@code csinv} or {@code csneg} if {@code second} is an increment, inversion or negation
     * that it can fold. Returns whether it emitted one.
     */
    private boolean tryFoldIntoSelect(RegOperand result, Cond cond, Value first, Value second) {
        Instruction sum = builder.matchFoldable(second, Op.ADD);
        Instruction difference = builder.matchFoldable(second, Op.SUB);
        if (second.isConstant(1) || second.isConstant(-1)) {
            builder.emit(
                    second.isConstant(1) ? Opcode.CSINC : Opcode.CSINV,
                    result,
                    builder.getOperandRegOrZero(first),
                    PhysReg.ZR.as(result.view()),
                    cond);
        } else if (sum != null && sum.operand(1).isConstant(1)) {
            builder.emit(
                    Opcode.CSINC,
                    result,
                    builder.getOperandRegOrZero(first),
                    builder.getOperandReg(sum.operand(0)),
                    cond);
        } else if (difference != null && difference.operand(0).isConstant(0)) {
            builder.emit(
                    Opcode.CSNEG,
                    result,
                    builder.getOperandRegOrZero(first),
                    builder.getOperandReg(difference.operand(1)),
                    cond);
        } else {
            return false;
        }
        return true;
    }
}
