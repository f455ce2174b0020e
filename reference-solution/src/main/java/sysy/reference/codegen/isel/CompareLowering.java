package sysy.reference.codegen.isel;

import java.util.stream.IntStream;
import sysy.aarch64.Cond;
import sysy.aarch64.FloatImm;
import sysy.aarch64.Imm;
import sysy.aarch64.Immediates;
import sysy.aarch64.Label;
import sysy.aarch64.Opcode;
import sysy.aarch64.RegOperand;
import sysy.ir.Compare;
import sysy.ir.Condition;
import sysy.ir.Constant;
import sysy.ir.Instruction;
import sysy.ir.Op;
import sysy.ir.Type;
import sysy.ir.Value;
import sysy.lowering.Translate;
import sysy.mir.Instr;

/**
 * Compare lowering: evaluates {@code i1} values into the NZCV flags. A conjunction or disjunction of comparisons
 * becomes a chain of conditional compares ({@code ccmp}).
 */
final class CompareLowering {
    private static final int MAX_CCMP_IMMEDIATE = 31;

    private final MirBuilder builder;

    CompareLowering(MirBuilder builder) {
        this.builder = builder;
    }

    /**
     * Emits code that sets the flags, and returns the condition code that holds if and only if {@code value} is
     * true.
     */
    Cond emitCondition(Value value) {
        if (value instanceof Instruction instruction && builder.isInCurrentLoop(instruction)) {
            if (instruction instanceof Compare compare) {
                return emitCompare(compare);
            }
            if (instruction.is(Op.XOR) && instruction.operand(1).isConstant(1)) {
                return emitCondition(instruction.operand(0)).negate();
            }
            if (isCompareChain(instruction)) {
                return emitConditionalCompare(instruction);
            }
        }
        builder.emit(Opcode.CMP, builder.getOperandReg(value), Imm.ZERO);
        return Cond.NE;
    }

    /**
     * Returns a branch to {@code target} that is taken if {@code value} is true. Emits any comparison that it
     * needs, but not the branch itself.
     */
    Instr selectBranch(Value value, Label target) {
        if (!(value instanceof Instruction instruction)
                || !builder.isInCurrentLoop(instruction)
                || !(instruction instanceof Compare || instruction.is(Op.XOR) || isCompareChain(instruction))) {
            return Instr.of(Opcode.CBNZ, builder.getOperandReg(value), target);
        }
        if (value instanceof Compare compare && compare.is(Op.ICMP) && compare.right() instanceof Constant limit) {
            Condition condition = compare.condition();
            Value left = compare.left();
            if (limit.isZero() && condition.isEquality()) {
                boolean ifZero = condition == Condition.EQ;
                Instruction masked = builder.matchFoldable(left, Op.AND);
                if (masked == null) {
                    return Instr.of(ifZero ? Opcode.CBZ : Opcode.CBNZ, builder.getOperandReg(left), target);
                }
                if (masked.operand(1) instanceof Constant mask && Long.bitCount(mask.value()) == 1) {
                    Imm bit = new Imm(Long.numberOfTrailingZeros(mask.value()));
                    return Instr.of(
                            ifZero ? Opcode.TBZ : Opcode.TBNZ, builder.getOperandReg(masked.operand(0)), bit, target);
                }
            }
            boolean ifNegative = condition == (limit.isZero() ? Condition.LT : Condition.LE);
            if ((limit.isZero() || limit.value() == -1)
                    && (ifNegative || condition == (limit.isZero() ? Condition.GE : Condition.GT))) {
                return Instr.of(
                        ifNegative ? Opcode.TBNZ : Opcode.TBZ,
                        builder.getOperandReg(left),
                        new Imm(left.type().bits() - 1L),
                        target);
            }
        }
        return Instr.of(Opcode.B_COND, emitCondition(value), target);
    }

    /**
     * Returns whether {@code instruction} is a single-use {@code i1} AND or OR with a foldable comparison as an
     * operand.
     */
    boolean isCompareChain(Instruction instruction) {
        return instruction.type() == Type.I1
                && (instruction.is(Op.AND) || instruction.is(Op.OR))
                && instruction.useCount() == 1
                && (isFoldableCompare(instruction.operand(0)) || isFoldableCompare(instruction.operand(1)));
    }

    private boolean isFoldableCompare(Value value) {
        return value instanceof Compare compare && builder.isInCurrentLoop(compare);
    }

    private Cond emitCompare(Compare compare) {
        Value left = compare.left();
        Value right = compare.right();
        if (compare.is(Op.FCMP)) {
            boolean isZero = right instanceof Constant constant && constant.floatValue() == 0;
            builder.emit(
                    Opcode.FCMP, builder.getOperandReg(left), isZero ? new FloatImm(0) : builder.getOperandReg(right));
            return getConditionCode(compare);
        }
        Instruction masked =
                right.isConstant(0) && compare.condition().isEquality() ? builder.matchFoldable(left, Op.AND) : null;
        if (masked != null) {
            builder.emit(
                    Opcode.TST,
                    builder.getOperandReg(masked.operand(0)),
                    OperandMatcher.selectLogicalOperand(builder, masked.operand(1)));
        } else if (right instanceof Constant constant
                && constant.value() < 0
                && Immediates.isArithmetic(-constant.value())) {
            builder.emit(Opcode.CMN, builder.getOperandReg(left), new Imm(-constant.value()));
        } else {
            builder.emit(
                    Opcode.CMP, builder.getOperandReg(left), OperandMatcher.selectArithmeticOperand(builder, right));
        }
        return getConditionCode(compare);
    }

    /**
     * Emits a conditional compare and returns its condition code. If the first condition short-circuits, {@code
     * ccmp} skips the second comparison and sets NZCV to an immediate that encodes the result.
     */
    private Cond emitConditionalCompare(Instruction logicalOp) {
        int compareIndex = isFoldableCompare(logicalOp.operand(1)) ? 1 : 0;
        Compare second = (Compare) logicalOp.operand(compareIndex);
        Cond first = emitCondition(logicalOp.operand(1 - compareIndex));
        boolean isOr = logicalOp.is(Op.OR);
        Cond result = getConditionCode(second);
        Imm shortCircuitFlags = new Imm(IntStream.range(0, 16)
                .filter(flags -> result.holds(flags) == isOr)
                .findFirst()
                .orElseThrow());
        Cond guard = isOr ? first.negate() : first;
        RegOperand left = builder.getOperandReg(second.left());
        if (second.is(Op.ICMP)
                && second.right() instanceof Constant immediate
                && immediate.value() >= -MAX_CCMP_IMMEDIATE
                && immediate.value() <= MAX_CCMP_IMMEDIATE) {
            builder.emit(
                    immediate.value() < 0 ? Opcode.CCMN : Opcode.CCMP,
                    left,
                    new Imm(Math.abs(immediate.value())),
                    shortCircuitFlags,
                    guard);
        } else {
            builder.emit(
                    second.is(Op.FCMP) ? Opcode.FCCMP : Opcode.CCMP,
                    left,
                    builder.getOperandReg(second.right()),
                    shortCircuitFlags,
                    guard);
        }
        return result;
    }

    private static Cond getConditionCode(Compare compare) {
        return Translate.cond(compare.condition(), compare.is(Op.FCMP));
    }
}
