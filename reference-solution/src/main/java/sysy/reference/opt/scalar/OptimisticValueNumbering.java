package sysy.reference.opt.scalar;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import sysy.ir.BasicBlock;
import sysy.ir.Function;
import sysy.ir.FunctionTransform;
import sysy.ir.Instruction;
import sysy.ir.Op;
import sysy.ir.Phi;
import sysy.ir.Value;
import sysy.ir.analysis.CfgAnalyses;

/**
 * Optimistic value numbering: finds congruent phis that depend on each other through a back edge, which pessimistic
 * GVN cannot. Values are assumed congruent until proven otherwise (Simpson, "Value-Driven Redundancy Elimination",
 * 1996). Forwarding several loads of one variable produces such phis; each would occupy a register and hide a loop
 * invariant.
 */
public final class OptimisticValueNumbering implements FunctionTransform {
    private static final int MAX_ITERATIONS = 12;

    @Override
    public void run(Function function) {
        CfgAnalyses cfg = CfgAnalyses.of(function);
        List<Instruction> candidates = new ArrayList<>();
        for (BasicBlock block : cfg.loops().all().isEmpty()
                ? List.<BasicBlock>of()
                : cfg.graph().reversePostorder()) {
            for (Instruction instruction : block) {
                if (isNumbered(instruction)) {
                    candidates.add(instruction);
                }
            }
        }
        Map<Value, Value> leaders = new HashMap<>();
        for (int iteration = 0; updateLeaders(candidates, leaders); iteration++) {
            if (iteration == MAX_ITERATIONS) {
                return;
            }
        }
        for (Instruction phi : candidates) {
            Value leader = requireNonNull(leaders.get(phi));
            if (phi instanceof Phi && leader != phi && isAvailable(leader, phi.block(), cfg)) {
                phi.replaceWith(leader);
            }
        }
    }

    /**
     * Returns whether {@code value} is a phi or an increment of one. Numbering increments detects congruent
     * induction variables.
     */
    private static boolean isNumbered(Value value) {
        return value instanceof Phi || (value.is(Op.ADD) && ((Instruction) value).operand(0) instanceof Phi);
    }

    private static boolean isAvailable(Value value, BasicBlock block, CfgAnalyses cfg) {
        return !(value instanceof Instruction instruction)
                || (instruction.block() == block ? value instanceof Phi : cfg.dominates(instruction.block(), block));
    }

    /**
     * Maps each of {@code candidates} to the first congruent value in {@code leaders}. Returns whether any entry
     * changed.
     */
    private static boolean updateLeaders(List<Instruction> candidates, Map<Value, Value> leaders) {
        Map<List<Object>, Value> table = new HashMap<>();
        boolean changed = false;
        for (Instruction instruction : candidates) {
            List<Value> operands = instruction instanceof Phi phi
                    ? phi.block().predecessors().stream().map(phi::valueFrom).toList()
                    : instruction.operands();
            // In the first iteration, back-edge operands have no leader yet and are optimistically ignored.
            List<Value> operandLeaders = operands.stream()
                    .filter(operand -> !isNumbered(operand) || leaders.containsKey(operand))
                    .map(operand -> leaders.getOrDefault(operand, operand))
                    .toList();
            Value leader =
                    instruction instanceof Phi && operandLeaders.stream().allMatch(operandLeaders.getFirst()::equals)
                            ? operandLeaders.getFirst()
                            : table.computeIfAbsent(
                                    List.of(
                                            operandLeaders,
                                            instruction instanceof Phi ? instruction.block() : instruction.op()),
                                    key -> instruction);
            changed |= !leader.equals(leaders.put(instruction, leader));
        }
        return changed;
    }
}
