package sysy.reference.opt.scalar;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sysy.graph.Loop;
import sysy.ir.BasicBlock;
import sysy.ir.Compare;
import sysy.ir.Condition;
import sysy.ir.Constant;
import sysy.ir.Folding;
import sysy.ir.Function;
import sysy.ir.FunctionTransform;
import sysy.ir.Instruction;
import sysy.ir.Op;
import sysy.ir.Phi;
import sysy.ir.Value;
import sysy.ir.analysis.BranchCondition;
import sysy.ir.analysis.CfgAnalyses;
import sysy.ir.transform.CfgUpdater;
import sysy.ir.transform.TailDuplication;
import sysy.opt.CleanupPasses;

/**
 * Jump threading: if the edge from a predecessor determines the condition of a block's branch, redirects that edge
 * to the known successor through a duplicate of the block. Inlined predicates and flag variables produce many such
 * branches. Loop headers are not threaded, so loops remain reducible.
 */
public final class JumpThreading implements FunctionTransform {
    private static final int MAX_DUPLICATED_INSTRUCTIONS = 10;
    private static final int MAX_PREDECESSORS = 32;
    private static final int MAX_ITERATIONS = 3;

    @Override
    public void run(Function function) {
        for (int iteration = 0; iteration < MAX_ITERATIONS && threadJumps(function); iteration++) {
            CleanupPasses.run(function);
        }
    }

    private static boolean threadJumps(Function function) {
        CfgAnalyses cfg = CfgAnalyses.of(function);
        boolean changed = false;
        for (BasicBlock block : cfg.graph().reversePostorder()) {
            Loop<BasicBlock> loop = cfg.loops().loopOf(block);
            if (!block.terminator().is(Op.BRANCH)
                    || (loop != null
                            && (loop.header() == block || block.successors().contains(loop.header())))
                    || block.predecessors().size() > MAX_PREDECESSORS
                    || block.size() - block.phis().size() > MAX_DUPLICATED_INSTRUCTIONS) {
                continue;
            }
            for (boolean outcome : List.of(true, false)) {
                List<BasicBlock> threadablePredecessors = new ArrayList<>(block.predecessors());
                threadablePredecessors.removeIf(predecessor ->
                        !Constant.ofBoolean(outcome).equals(evaluateConditionOnEdge(block, predecessor)));
                if (!threadablePredecessors.isEmpty()
                        && threadablePredecessors.size() < block.predecessors().size()) {
                    BasicBlock copy = TailDuplication.duplicateBlock(
                            block, CfgUpdater.splitPredecessors(block, threadablePredecessors, "thread"));
                    copy.terminator().setOperand(0, Constant.ofBoolean(outcome));
                    changed = true;
                }
            }
        }
        return changed;
    }

    /**
     * Returns the value of the branch condition of {@code block} on the edge from {@code predecessor}, or null if
     * unknown.
     */
    private static @Nullable Value evaluateConditionOnEdge(BasicBlock block, BasicBlock predecessor) {
        if (!(block.terminator().condition() instanceof Compare compare)) {
            return translateToPredecessor(block.terminator().condition(), block, predecessor);
        }
        if (compare.block() != block) {
            return null;
        }
        Value left = translateToPredecessor(compare.left(), block, predecessor);
        Value right = translateToPredecessor(compare.right(), block, predecessor);
        if (left instanceof Constant a && right instanceof Constant b) {
            return Constant.ofBoolean(Folding.compare(compare.condition(), a, b));
        }
        for (BranchCondition edgeCondition : left == null || right == null
                ? List.<BranchCondition>of()
                : BranchCondition.getEdgeConditions(predecessor, block)) {
            for (boolean outcome : List.of(true, false)) {
                Condition predicate =
                        outcome ? compare.condition() : compare.condition().negated();
                if (edgeCondition.matches(requireNonNull(left), predicate, requireNonNull(right))) {
                    return Constant.ofBoolean(outcome);
                }
            }
        }
        return null;
    }

    /**
     * Phi-translates {@code value} to the predecessor {@code predecessor}. Returns null if {@code value} is a non-phi
     * instruction of {@code block}.
     */
    private static @Nullable Value translateToPredecessor(Value value, BasicBlock block, BasicBlock predecessor) {
        boolean isComputedHere =
                value instanceof Instruction instruction && instruction.block() == block && !(value instanceof Phi);
        return isComputedHere ? null : block.incoming(value, predecessor);
    }
}
