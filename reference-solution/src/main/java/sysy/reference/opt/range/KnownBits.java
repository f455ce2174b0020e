package sysy.reference.opt.range;

import java.util.List;
import sysy.ir.BasicBlock;
import sysy.ir.Condition;
import sysy.ir.Constant;
import sysy.ir.Instruction;
import sysy.ir.Op;
import sysy.ir.Value;
import sysy.ir.analysis.RangeAnalysis;
import sysy.ir.analysis.ValueRange;

/**
 * Known-bits analysis: derives the known-zero bits of an {@code i32} from its range, its operands and dominating
 * mask tests.
 */
final class KnownBits {
    private static final int MAX_DEPTH = 4;
    private static final int MAX_USERS = 8;

    private KnownBits() {}

    /** Returns a mask of the bits of {@code value} that may be 1 in {@code block}. */
    static int computePossibleOnes(Value value, BasicBlock block, RangeAnalysis ranges) {
        return computePossibleOnes(value, block, ranges, MAX_DEPTH);
    }

    private static int computePossibleOnes(Value value, BasicBlock block, RangeAnalysis ranges, int depth) {
        if (value instanceof Constant constant) {
            return constant.intValue();
        }
        ValueRange range = ranges.getRangeAt(value, block);
        int bits = range.isNonNegative() && !range.isEmpty() ? (int) (2 * Long.highestOneBit(range.max() | 1) - 1) : -1;
        for (Instruction user : value.useCount() <= MAX_USERS ? value.users() : List.<Instruction>of()) {
            if (user.is(Op.AND)
                    && user.operand(1) instanceof Constant mask
                    && ranges.getKnownConditions(user, block).stream()
                            .anyMatch(fact -> fact.matches(user, Condition.EQ, Constant.ofInt(0)))) {
                bits &= ~mask.intValue();
            }
        }
        if (depth == 0
                || !(value instanceof Instruction instruction)
                || !instruction.op().isBinary()) {
            return bits;
        }
        int left = computePossibleOnes(instruction.operand(0), block, ranges, depth - 1);
        int right = computePossibleOnes(instruction.operand(1), block, ranges, depth - 1);
        boolean isConstantShift = instruction.operand(1) instanceof Constant;
        return bits
                & switch (instruction.op()) {
                    case AND -> left & right;
                    case OR, XOR -> left | right;
                    case ADD, SUB -> -Integer.lowestOneBit(left | right);
                    case MUL -> -(Integer.lowestOneBit(left) * Integer.lowestOneBit(right));
                    case SHL -> isConstantShift ? left << right : -1;
                    case LSHR -> isConstantShift ? left >>> right : -1;
                    default -> -1;
                };
    }
}
