package sysy.reference.codegen.isel;

import java.util.EnumSet;
import org.jspecify.annotations.Nullable;
import sysy.aarch64.Imm;
import sysy.aarch64.Lane;
import sysy.aarch64.Opcode;
import sysy.aarch64.Operand;
import sysy.aarch64.RegOperand;
import sysy.aarch64.View;
import sysy.ir.Compare;
import sysy.ir.Condition;
import sysy.ir.Constant;
import sysy.ir.Instruction;
import sysy.ir.Op;
import sysy.ir.Value;
import sysy.lowering.Translate;
import sysy.mir.Instrs;

/** NEON instruction selection for four-lane vectors. A boolean vector is a mask with all ones in each true lane. */
final class NeonSelector {
    private static final View LANES = View.V4S;
    private static final Imm SIGN_BIT_SHIFT = new Imm(31);

    private final MirBuilder builder;

    NeonSelector(MirBuilder builder) {
        this.builder = builder;
    }

    void select(Instruction instruction) {
        RegOperand result = builder.getResultReg(instruction);
        Value a = instruction.operand(0);
        Value b = instruction.operand(instruction.operandCount() - 1);
        switch (instruction.op()) {
            case ADD ->
                selectAddSub(
                        result,
                        builder.matchFoldable(a, Op.MUL) == null ? a : b,
                        builder.matchFoldable(a, Op.MUL) == null ? b : a,
                        false);
            case SUB -> selectAddSub(result, a, b, true);
            case SDIV, SREM, UDIV, UREM ->
                selectDivision(instruction, result, builder.getOperandReg(a), ((Constant) b).value());
            case AND, OR, XOR ->
                builder.emit(
                        getOpcode(instruction.op()),
                        asByteVector(result),
                        asByteVector(builder.getOperandReg(a)),
                        asByteVector(builder.getOperandReg(b)));
            case SHL, LSHR, ASHR -> {
                long amount = ((Constant) b).value();
                builder.emit(
                        amount == 0 ? Opcode.SHL : getOpcode(instruction.op()),
                        result,
                        builder.getOperandReg(a),
                        new Imm(amount));
            }
            case ICMP, FCMP -> emitCompare(result, (Compare) instruction, ((Compare) instruction).condition());
            case SELECT -> emitVectorSelect(result, a, instruction.operand(1), b);
            case MUL -> selectMultiply(result, a, b);
            case SEXT, BITCAST -> builder.moveInto(result, a);
            case ZEXT -> builder.emit(Opcode.USHR, result, builder.getOperandReg(a), SIGN_BIT_SHIFT);
            case SPLAT -> builder.emit(Opcode.DUP, result, selectScalarOperand(a));
            case INSERT -> {
                builder.moveInto(result, a);
                builder.emit(Opcode.INS, getLane(result, b), selectScalarOperand(instruction.operand(1)));
            }
            case EXTRACT ->
                builder.emit(
                        instruction.type().isFloat() ? Opcode.DUP_SCALAR : Opcode.UMOV,
                        result,
                        getLane(builder.getOperandReg(a), b));
            case REDUCE_ADD, REDUCE_SMIN, REDUCE_SMAX ->
                builder.emit(
                        Opcode.FMOV,
                        result,
                        builder.emitToTemporary(View.S, getOpcode(instruction.op()), builder.getOperandReg(a)));
            case ABS, FNEG, SITOFP, FPTOSI ->
                builder.emit(getOpcode(instruction.op()), result, builder.getOperandReg(a));
            default ->
                builder.emit(getOpcode(instruction.op()), result, builder.getOperandReg(a), builder.getOperandReg(b));
        }
    }

    private static Opcode getOpcode(Op op) {
        return switch (op) {
            case MUL -> Opcode.MUL_V;
            case AND -> Opcode.AND_V;
            case OR -> Opcode.ORR_V;
            case XOR -> Opcode.EOR_V;
            case SHL -> Opcode.SHL;
            case LSHR -> Opcode.USHR;
            case ASHR -> Opcode.SSHR;
            case SMIN -> Opcode.SMIN;
            case SMAX -> Opcode.SMAX;
            case ABS -> Opcode.ABS;
            case SITOFP -> Opcode.SCVTF_V;
            case FPTOSI -> Opcode.FCVTZS_V;
            case REDUCE_ADD -> Opcode.ADDV;
            case REDUCE_SMIN -> Opcode.SMINV;
            case REDUCE_SMAX -> Opcode.SMAXV;
            default -> Translate.opcode(op).orElseThrow();
        };
    }

    private void selectAddSub(RegOperand result, Value a, Value b, boolean isSubtraction) {
        Instruction product = builder.matchFoldable(b, Op.MUL);
        Instruction extendedMask = builder.matchFoldable(b, Op.ZEXT);
        if (extendedMask != null) {
            // A true lane is -1.
            builder.emit(
                    isSubtraction ? Opcode.ADD_V : Opcode.SUB_V,
                    result,
                    builder.getOperandReg(a),
                    builder.getOperandReg(extendedMask.operand(0)));
        } else if (product != null) {
            builder.moveInto(result, a);
            builder.emit(
                    isSubtraction ? Opcode.MLS : Opcode.MLA,
                    result,
                    builder.getOperandReg(product.operand(0)),
                    builder.getOperandReg(product.operand(1)));
        } else if (isSubtraction && a.isConstant(0)) {
            builder.emit(Opcode.NEG_V, result, builder.getOperandReg(b));
        } else {
            builder.emit(
                    isSubtraction ? Opcode.SUB_V : Opcode.ADD_V,
                    result,
                    builder.getOperandReg(a),
                    builder.getOperandReg(b));
        }
    }

    private void selectMultiply(RegOperand result, Value a, Value b) {
        if (b instanceof Constant factor && OperandMatcher.isPowerOfTwo(factor.value())) {
            builder.emit(
                    Opcode.SHL, result, builder.getOperandReg(a), new Imm(Long.numberOfTrailingZeros(factor.value())));
        } else {
            builder.emit(Opcode.MUL_V, result, builder.getOperandReg(a), builder.getOperandReg(b));
        }
    }

    private void emitVectorSelect(RegOperand result, Value condition, Value ifTrue, Value ifFalse) {
        // NEON has cmeq and cmtst but not their negations, so invert the condition and swap the operands.
        if (builder.matchFoldable(condition, Op.ICMP) instanceof Compare compare
                && compare.condition() == (matchBitTest(compare) == null ? Condition.NE : Condition.EQ)) {
            RegOperand invertedMask = builder.newTemporary(LANES);
            emitCompare(invertedMask, compare, compare.condition().negated());
            emitBitwiseSelect(result, invertedMask, true, /* ifSet= */ ifFalse, /* ifClear= */ ifTrue);
        } else {
            emitBitwiseSelect(result, builder.getOperandReg(condition), condition.useCount() == 1, ifTrue, ifFalse);
        }
    }

    /**
     * Emits a bitwise select. {@code bsl} overwrites the mask and {@code bit} a data operand, so {@code isMaskKilled}
     * determines which one needs no copy.
     */
    private void emitBitwiseSelect(
            RegOperand result, RegOperand mask, boolean isMaskKilled, Value ifSet, Value ifClear) {
        if (ifClear instanceof Constant zero && zero.isZero()) {
            builder.emit(
                    Opcode.AND_V, asByteVector(result), asByteVector(builder.getOperandReg(ifSet)), asByteVector(mask));
        } else if (ifSet instanceof Constant zero && zero.isZero()) {
            builder.emit(
                    Opcode.BIC_V,
                    asByteVector(result),
                    asByteVector(builder.getOperandReg(ifClear)),
                    asByteVector(mask));
        } else if (isMaskKilled) {
            builder.emit(
                    Opcode.BSL,
                    asByteVector(emitCopy(result, mask)),
                    asByteVector(builder.getOperandReg(ifSet)),
                    asByteVector(builder.getOperandReg(ifClear)));
        } else {
            builder.moveInto(result, ifClear);
            builder.emit(
                    Opcode.BIT_V, asByteVector(result), asByteVector(builder.getOperandReg(ifSet)), asByteVector(mask));
        }
    }

    private @Nullable Instruction matchBitTest(Compare compare) {
        return compare.condition().isEquality() && compare.right().isConstant(0)
                ? builder.matchFoldable(compare.left(), Op.AND)
                : null;
    }

    private void emitCompare(RegOperand result, Compare compare, Condition condition) {
        Instruction bits = condition == Condition.NE ? matchBitTest(compare) : null;
        if (bits != null) {
            builder.emit(
                    Opcode.CMTST,
                    result,
                    builder.getOperandReg(bits.operand(0)),
                    builder.getOperandReg(bits.operand(1)));
            return;
        }
        boolean isSwapped = EnumSet.of(Condition.LT, Condition.LE, Condition.ULT, Condition.ULE)
                .contains(condition);
        boolean isFloat = compare.is(Op.FCMP);
        Opcode opcode = switch (condition) {
            case EQ, NE -> isFloat ? Opcode.FCMEQ : Opcode.CMEQ;
            case GT, LT -> isFloat ? Opcode.FCMGT : Opcode.CMGT;
            case GE, LE -> isFloat ? Opcode.FCMGE : Opcode.CMGE;
            case UGT, ULT -> Opcode.CMHI;
            case UGE, ULE -> Opcode.CMHS;
        };
        RegOperand left = builder.getOperandReg(isSwapped ? compare.right() : compare.left());
        RegOperand right = builder.getOperandReg(isSwapped ? compare.left() : compare.right());
        if (condition == Condition.NE) {
            builder.emit(
                    Opcode.MVN_V,
                    asByteVector(result),
                    asByteVector(builder.emitToTemporary(LANES, opcode, left, right)));
        } else {
            builder.emit(opcode, result, left, right);
        }
    }

    private void selectDivision(Instruction instruction, RegOperand result, RegOperand x, long divisor) {
        boolean isSigned = instruction.is(Op.SDIV) || instruction.is(Op.SREM);
        if (instruction.is(Op.SDIV) || instruction.is(Op.UDIV)) {
            emitCopy(result, emitQuotient(x, divisor, isSigned));
        } else if (!isSigned && OperandMatcher.isPowerOfTwo(divisor)) {
            builder.emit(
                    Opcode.AND_V,
                    asByteVector(result),
                    asByteVector(x),
                    asByteVector(ConstantMaterializer.materializeSplat(builder, (int) divisor - 1)));
        } else {
            RegOperand quotient = emitQuotient(x, divisor, isSigned);
            emitCopy(result, x);
            builder.emit(Opcode.MLS, result, quotient, ConstantMaterializer.materializeSplat(builder, (int) divisor));
        }
    }

    /** Emits the division sequence of {@link DivisionLowering} for each lane, and returns the quotient. */
    private RegOperand emitQuotient(RegOperand x, long divisor, boolean isSigned) {
        if (OperandMatcher.isPowerOfTwo(divisor)) {
            int bits = Long.numberOfTrailingZeros(divisor);
            RegOperand biased = isSigned ? emitCopy(builder.newTemporary(LANES), x) : x;
            if (isSigned) {
                builder.emit(
                        Opcode.USRA,
                        biased,
                        bits == 1 ? x : builder.emitToTemporary(LANES, Opcode.SSHR, x, SIGN_BIT_SHIFT),
                        new Imm(Integer.SIZE - (long) bits));
            }
            return builder.emitToTemporary(LANES, Opcode.SSHR, biased, new Imm(bits));
        }
        DivisionMagic magic = DivisionMagic.of(divisor);
        RegOperand multiplier = ConstantMaterializer.materializeSplat(builder, (int) magic.multiplier());
        RegOperand floor;
        if (magic.fitsSignedWord()) {
            // sqdmulh gives the product shifted right by 31.
            floor = builder.emitToTemporary(
                    LANES,
                    Opcode.SSHR,
                    builder.emitToTemporary(LANES, Opcode.SQDMULH, x, multiplier),
                    new Imm(magic.shift() - 31L));
        } else {
            // As a signed lane the multiplier is 2^32 too small, so the high half of the product is short by x.
            RegOperand low = builder.emitToTemporary(View.V2D, Opcode.SMULL_V, x.as(View.V2S), multiplier.as(View.V2S));
            RegOperand high = builder.emitToTemporary(View.V2D, Opcode.SMULL2, x, multiplier);
            RegOperand highHalves = builder.emitToTemporary(LANES, Opcode.UZP2, low.as(LANES), high.as(LANES));
            floor = builder.emitToTemporary(
                    LANES,
                    Opcode.SSHR,
                    builder.emitToTemporary(LANES, Opcode.ADD_V, highHalves, x),
                    new Imm(magic.shift() - 32L));
        }
        if (isSigned) {
            builder.emit(Opcode.USRA, floor, x, SIGN_BIT_SHIFT);
        }
        return floor;
    }

    private RegOperand emitCopy(RegOperand to, RegOperand from) {
        builder.emit(Instrs.copy(to.reg(), from.reg(), View.Q));
        return to;
    }

    private Operand selectScalarOperand(Value value) {
        RegOperand reg = builder.getOperandRegOrZero(value);
        return value.type().isFloat() ? new Lane(reg.reg(), View.S, 0) : reg;
    }

    private static Lane getLane(RegOperand vector, Value index) {
        return new Lane(vector.reg(), View.S, ((Constant) index).intValue());
    }

    private static RegOperand asByteVector(RegOperand vector) {
        return vector.as(View.V16B);
    }
}
