package sysy.opt;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import sysy.graph.Dominators;
import sysy.ir.BasicBlock;
import sysy.ir.Call;
import sysy.ir.Compare;
import sysy.ir.Condition;
import sysy.ir.Constant;
import sysy.ir.ElementAddress;
import sysy.ir.Function;
import sysy.ir.Instruction;
import sysy.ir.Phi;
import sysy.ir.Value;
import sysy.ir.analysis.AliasAnalysis;
import sysy.ir.analysis.BranchCondition;

/**
 * Dominator-based global value numbering (GVN): replaces an expression by an equivalent one that dominates it
 * (Briggs, Cooper and Simpson, "Value Numbering", 1997). Calls to pure functions are numbered too, and a branch
 * condition is a known constant in the blocks that one of its edges dominates.
 */
public final class GlobalValueNumbering implements MemoryTransform {
    /** The representative of a value number, available in every block that {@code region} dominates. */
    private record Leader(BasicBlock region, Value value) {}

    @Override
    public void run(Function function, AliasAnalysis aliasAnalysis) {
        Dominators<BasicBlock> dominators = Dominators.of(function.flowGraph());
        // In preorder, a leader that does not dominate this block dominates no later one, so one per
        // key suffices.
        Map<List<Object>, Leader> leaders = new HashMap<>();
        for (BasicBlock block : dominators.preorder()) {
            recordBranchConditions(block, leaders);
            for (Instruction instruction : block) {
                if (!isNumberable(instruction, aliasAnalysis)) {
                    continue;
                }
                List<Object> key = createKey(instruction);
                Leader leader = leaders.get(key);
                if (leader != null && dominators.dominates(leader.region, block)) {
                    instruction.replaceWith(leader.value);
                } else {
                    leaders.put(key, new Leader(block, instruction));
                    if (instruction.op().isCommutative()) {
                        List<Object> swapped = new ArrayList<>(key);
                        Collections.swap(swapped, 0, 1);
                        leaders.put(swapped, new Leader(block, instruction));
                    }
                }
            }
        }
    }

    private static boolean isNumberable(Instruction instruction, AliasAnalysis aliasAnalysis) {
        if (instruction instanceof Call call) {
            return call.callee() instanceof Function callee
                    && aliasAnalysis.getEffects(callee).isPure();
        }
        return instruction.op().isPure() || instruction instanceof Phi;
    }

    private static void recordBranchConditions(BasicBlock block, Map<List<Object>, Leader> leaders) {
        BasicBlock from = block.onlyPredecessor();
        if (from == null) {
            return;
        }
        for (BranchCondition fact : BranchCondition.getEdgeConditions(from, block)) {
            leaders.put(createKey(fact.condition(), fact.left(), fact.right()), new Leader(block, Constant.TRUE));
            leaders.put(
                    createKey(fact.condition().negated(), fact.left(), fact.right()),
                    new Leader(block, Constant.FALSE));
        }
    }

    private static List<Object> createKey(Condition condition, Value left, Value right) {
        return List.of(left, right, condition);
    }

    /**
     * Returns the hash key of {@code instruction}: its operands, followed by the attributes that identify the
     * operation.
     */
    private static List<Object> createKey(Instruction instruction) {
        if (instruction instanceof Compare compare) {
            return createKey(compare.condition(), compare.left(), compare.right());
        }
        List<Object> key = new ArrayList<>(instruction.operands());
        key.add(instruction.op());
        key.add(instruction.type());
        if (instruction instanceof ElementAddress address) {
            key.add(address.stride());
        } else if (instruction instanceof Call call) {
            key.add(call.callee());
        } else if (instruction instanceof Phi phi) {
            key.add(phi.block());
            for (int i = 0; i < phi.operandCount(); i++) {
                key.add(phi.source(i));
            }
        }
        return key;
    }
}
