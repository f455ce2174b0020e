package sysy.ir.analysis;

import java.util.ArrayList;
import java.util.List;
import sysy.ir.BasicBlock;
import sysy.ir.Compare;
import sysy.ir.Condition;
import sysy.ir.Instruction;
import sysy.ir.Op;
import sysy.ir.Terminator;
import sysy.ir.Type;
import sysy.ir.Value;

/** A predicate {@code left condition right} on two {@code i32} values that is implied by a branch outcome. */
public record BranchCondition(Value left, Condition condition, Value right) {
    /** The maximum depth to which a tree of AND and OR is decomposed. */
    private static final int MAX_DEPTH = 4;

    /** Returns whether this predicate has exactly the given operands and condition. */
    public boolean matches(Value otherLeft, Condition otherCondition, Value otherRight) {
        return left.equals(otherLeft) && condition == otherCondition && right.equals(otherRight);
    }

    /**
     * Returns the predicates that hold on the edge from {@code from} to {@code to}, each in both
     * operand orders.
     */
    public static List<BranchCondition> getEdgeConditions(BasicBlock from, BasicBlock to) {
        Terminator branch = from.terminator();
        return branch.is(Op.BRANCH) ? getImpliedConditions(branch.condition(), branch.target(0) == to) : List.of();
    }

    /** Returns the predicates that hold if {@code condition} evaluates to {@code outcome}. */
    public static List<BranchCondition> getImpliedConditions(Value condition, boolean outcome) {
        List<BranchCondition> facts = new ArrayList<>(2);
        collectConditions(condition, outcome, MAX_DEPTH, facts);
        return facts;
    }

    private static void collectConditions(Value condition, boolean outcome, int depth, List<BranchCondition> facts) {
        if (condition instanceof Compare compare && compare.left().type() == Type.I32) {
            Condition known =
                    outcome ? compare.condition() : compare.condition().negated();
            facts.add(new BranchCondition(compare.left(), known, compare.right()));
            facts.add(new BranchCondition(compare.right(), known.swapped(), compare.left()));
        } else if (depth > 0 && condition.is(outcome ? Op.AND : Op.OR)) {
            for (Value operand : ((Instruction) condition).operands()) {
                collectConditions(operand, outcome, depth - 1, facts);
            }
        }
    }
}
