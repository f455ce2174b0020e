package sysy.reference.opt.range;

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
import sysy.ir.Type;
import sysy.ir.Value;
import sysy.ir.analysis.BranchCondition;
import sysy.ir.analysis.RangeAnalysis;
import sysy.ir.analysis.ValueRange;

/**
 * Value range propagation (VRP): uses ranges to fold comparisons, remove redundant masks and apply
 * {@link DivisionSimplifier}.
 */
public final class ValueRangePropagation extends RangePass {
    @Override
    @Nullable
    Value simplify(Instruction instruction, RangeAnalysis ranges) {
        ValueRange result = ranges.getRange(instruction);
        if (result.min() == result.max()) {
            return Constant.of(Type.I32, result.min());
        }
        if (instruction.is(Op.ABS) && ranges.isNonNegative(instruction.operand(0), instruction.block())) {
            return instruction.operand(0);
        }
        Value unsigned = DivisionSimplifier.simplifySignInsensitiveUser(instruction);
        if (unsigned != null) {
            return unsigned;
        }
        if (instruction.operandCount() != 2
                || instruction.operand(0).type() != Type.I32
                || !instruction.op().isPure()) {
            return null;
        }
        Value left = instruction.operand(0);
        Value right = instruction.operand(1);
        ValueRange leftRange = ranges.getRangeAt(left, instruction.block());
        ValueRange rightRange = ranges.getRangeAt(right, instruction.block());
        if (leftRange.isEmpty() || rightRange.isEmpty()) {
            return null;
        }
        return switch (instruction.op()) {
            case ICMP -> foldCompare((Compare) instruction, leftRange, rightRange, ranges);
            case SDIV, UDIV, SREM, UREM ->
                DivisionSimplifier.simplifyDivision(instruction, leftRange, rightRange, ranges);
            case SMIN ->
                leftRange.max() <= rightRange.min() ? left : rightRange.max() <= leftRange.min() ? right : null;
            case SMAX ->
                leftRange.max() <= rightRange.min() ? right : rightRange.max() <= leftRange.min() ? left : null;
            case AND ->
                right instanceof Constant mask ? simplifyMask(instruction, leftRange, mask.value(), ranges) : null;
            default -> null;
        };
    }

    private static @Nullable Value simplifyMask(Instruction and, ValueRange range, long mask, RangeAnalysis ranges) {
        int possibleOnes = KnownBits.computePossibleOnes(and.operand(0), and.block(), ranges);
        if ((mask & possibleOnes) == 0) {
            return Constant.ofInt(0);
        }
        if ((mask & possibleOnes) == possibleOnes) {
            return and.operand(0);
        }
        return mask < 0 && range.isNonNegative()
                ? Builder.before(and).binary(Op.AND, and.operand(0), mask & Integer.MAX_VALUE)
                : null;
    }

    private static @Nullable Value foldCompare(
            Compare compare, ValueRange leftRange, ValueRange rightRange, RangeAnalysis ranges) {
        Condition condition = compare.condition();
        for (boolean outcome : List.of(true, false)) {
            Condition predicate = outcome ? condition : condition.negated();
            if (leftRange.constrain(predicate.negated(), rightRange).isEmpty()
                    || isImpliedByDominatingBranch(
                            compare.left(), predicate, compare.right(), compare.block(), ranges)) {
                return Constant.ofBoolean(outcome);
            }
        }
        return null;
    }

    /**
     * Returns whether a comparison of {@code left} with {@code right} that dominates {@code block} implies
     * {@code predicate}.
     */
    private static boolean isImpliedByDominatingBranch(
            Value left, Condition predicate, Value right, BasicBlock block, RangeAnalysis ranges) {
        for (BranchCondition fact : ranges.getKnownConditions(left, block)) {
            if (fact.right().equals(right) && implies(fact.condition(), predicate)) {
                return true;
            }
        }
        return false;
    }

    private static boolean implies(Condition premise, Condition predicate) {
        return premise.isUnsigned() == predicate.isUnsigned()
                && IntStream.of(0, 1, 2).allMatch(sample -> !premise.holds(sample, 1) || predicate.holds(sample, 1));
    }
}
