package sysy.reference.opt.range;

import java.math.BigInteger;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import sysy.ir.BasicBlock;
import sysy.ir.Builder;
import sysy.ir.Compare;
import sysy.ir.Condition;
import sysy.ir.Constant;
import sysy.ir.Instruction;
import sysy.ir.Op;
import sysy.ir.Phi;
import sysy.ir.Type;
import sysy.ir.Value;
import sysy.ir.analysis.BranchCondition;
import sysy.ir.analysis.OffsetValue;
import sysy.ir.analysis.RangeAnalysis;
import sysy.ir.analysis.ValueRange;

/**
 * Strength reduction of remainders: replaces a remainder with a conditional subtraction if the dividend is less
 * than twice the divisor, as in a modular sum or a ring buffer index. It runs late, because other passes analyze a
 * remainder more precisely than a select.
 */
public final class RemainderStrengthReduction extends RangePass {
    @Override
    @Nullable
    Value simplify(Instruction instruction, RangeAnalysis ranges) {
        if (instruction.type() != Type.I32) {
            return instruction instanceof Compare compare ? simplifyDivisibilityTest(compare) : null;
        }
        if (!instruction.is(Op.SREM) && !instruction.is(Op.UREM)) {
            return instruction.is(Op.SELECT) ? simplifyConditionalAdd(instruction) : null;
        }
        Value left = instruction.operand(0);
        Value right = instruction.operand(1);
        BasicBlock block = instruction.block();
        ValueRange dividend = ranges.getRangeAt(left, block);
        Builder builder = Builder.before(instruction);
        if (dividend.isNonNegative()
                && dividend.max() < 2 * ranges.getRangeAt(right, block).min()) {
            return builder.select(
                    builder.compare(Condition.GE, left, right), builder.binary(Op.SUB, left, right), left);
        }
        OffsetValue sum = OffsetValue.of(left);
        if (sum.constant() == 1
                && ranges.isNonNegative(sum.variable(), block)
                && isProvablyLess(sum.variable(), right, block, ranges)) {
            return builder.select(builder.compare(Condition.EQ, left, right), Constant.ofInt(0), left);
        }
        return null;
    }

    /**
     * Returns whether {@code value < limit} follows from a branch that dominates {@code block} or, if {@code value}
     * is a phi, from a branch on each incoming path.
     */
    private static boolean isProvablyLess(Value value, Value limit, BasicBlock block, RangeAnalysis ranges) {
        if (conditionsImplyLess(value, limit, ranges.getKnownConditions(limit, block))) {
            return true;
        }
        if (!(value instanceof Phi phi)
                || (limit instanceof Instruction definition && definition.block() == phi.block())) {
            return false;
        }
        return IntStream.range(0, phi.operandCount())
                .allMatch(i -> conditionsImplyLess(
                                phi.operand(i), limit, BranchCondition.getEdgeConditions(phi.source(i), phi.block()))
                        || conditionsImplyLess(phi.operand(i), limit, ranges.getKnownConditions(limit, phi.source(i))));
    }

    private static boolean conditionsImplyLess(Value value, Value limit, List<BranchCondition> conditions) {
        return conditions.contains(new BranchCondition(limit, Condition.GT, value));
    }

    /**
     * Rewrites the test {@code x % d == 0} or its negation, for an odd constant d, to a multiplication and a range
     * check; otherwise returns null. Multiplying by the inverse of d modulo 2^32 maps the multiples of d to their
     * quotients, and all other values outside the range of quotients (Granlund and Montgomery, "Division by
     * Invariant Integers using Multiplication", 1994).
     */
    private static @Nullable Value simplifyDivisibilityTest(Compare compare) {
        if (!compare.condition().isEquality()
                || !compare.right().isConstant(0)
                || !(compare.left() instanceof Instruction remainder
                        && (remainder.is(Op.SREM) || remainder.is(Op.UREM)))
                || remainder.type() != Type.I32
                || remainder.useCount() > 1
                || !(remainder.operand(1) instanceof Constant divisor && divisor.value() % 2 == 1)) {
            return null;
        }
        Builder builder = Builder.before(compare);
        long inverse = BigInteger.valueOf(divisor.value())
                .modInverse(BigInteger.ONE.shiftLeft(Integer.SIZE))
                .longValue();
        long maxQuotient = Integer.MAX_VALUE / divisor.value();
        long minQuotient = remainder.is(Op.SREM) ? Integer.MIN_VALUE / divisor.value() : 0;
        Value quotient = builder.binary(Op.MUL, remainder.operand(0), inverse);
        return builder.compare(
                compare.condition() == Condition.EQ ? Condition.ULE : Condition.UGT,
                builder.binary(Op.SUB, quotient, minQuotient),
                maxQuotient - minQuotient);
    }

    /**
     * Rewrites {@code x < 0 ? x + m : x} to {@code x + (m & (x >> 31))}, which needs no comparison; otherwise
     * returns null.
     */
    private static @Nullable Value simplifyConditionalAdd(Instruction select) {
        Value value = select.operand(2);
        Value addend = select.operand(1) instanceof Instruction sum && sum.is(Op.ADD) ? sum.otherOperand(value) : null;
        if (addend != null
                && select.operand(0) instanceof Compare compare
                && compare.condition() == Condition.LT
                && compare.left().equals(value)
                && compare.right().isConstant(0)) {
            Builder builder = Builder.before(select);
            return builder.binary(
                    Op.ADD, value, builder.binary(Op.AND, addend, builder.binary(Op.ASHR, value, Integer.SIZE - 1)));
        }
        return null;
    }
}
