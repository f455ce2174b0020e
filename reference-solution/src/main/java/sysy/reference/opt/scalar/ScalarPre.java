package sysy.reference.opt.scalar;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import sysy.ir.BasicBlock;
import sysy.ir.Builder;
import sysy.ir.Constant;
import sysy.ir.Function;
import sysy.ir.FunctionTransform;
import sysy.ir.Instruction;
import sysy.ir.Op;
import sysy.ir.Phi;
import sysy.ir.Value;
import sysy.ir.analysis.CfgAnalyses;

/**
 * Partial redundancy elimination (PRE) of scalar expressions: if an expression after a join is available in one
 * predecessor, inserts it in the other and replaces it with a phi (Morel and Renvoise, "Global Optimization by
 * Suppression of Partial Redundancies", 1979, applied to one join at a time). Critical edges are not split.
 */
public final class ScalarPre implements FunctionTransform {
    private static final int MAX_USERS = 32;

    @Override
    public void run(Function function) {
        CfgAnalyses cfg = CfgAnalyses.of(function);
        for (BasicBlock join : cfg.graph().reversePostorder()) {
            List<BasicBlock> predecessors = List.copyOf(join.predecessors());
            if (predecessors.size() == 2
                    && predecessors.stream().noneMatch(predecessor -> cfg.dominates(join, predecessor))) {
                for (Instruction instruction : join) {
                    if (isProfitable(instruction)) {
                        eliminateRedundancy(instruction, predecessors, cfg);
                    }
                }
            }
        }
    }

    /**
     * Returns whether {@code instruction} is a profitable PRE candidate. An addition of a constant or a constant
     * shift often folds into its user, and is cheaper than the copy that phi elimination may insert.
     */
    private static boolean isProfitable(Instruction instruction) {
        Op op = instruction.op();
        return op.isBinary()
                && (op.isDivision()
                        || op == Op.MUL
                        || instruction.type().isFloat()
                        || !(instruction.operand(1) instanceof Constant))
                && instruction.operands().stream()
                        .noneMatch(operand -> operand instanceof Instruction source
                                && source.block() == instruction.block()
                                && !(source instanceof Phi));
    }

    private static void eliminateRedundancy(Instruction instruction, List<BasicBlock> predecessors, CfgAnalyses cfg) {
        Map<BasicBlock, Value> available = new HashMap<>();
        for (BasicBlock predecessor : predecessors) {
            Instruction equivalent =
                    findAvailableExpression(instruction, translateOperands(predecessor, instruction), predecessor, cfg);
            if (equivalent != null) {
                available.put(predecessor, equivalent);
            } else if (predecessor.successors().size() > 1) {
                return;
            }
        }
        if (!available.isEmpty()) {
            Phi phi = instruction.block().addPhi(instruction.type());
            for (BasicBlock predecessor : predecessors) {
                phi.add(
                        predecessor,
                        available.computeIfAbsent(
                                predecessor,
                                key -> Builder.before(predecessor.terminator())
                                        .copy(instruction, translateOperands(predecessor, instruction))));
            }
            instruction.replaceWith(phi);
        }
    }

    private static List<Value> translateOperands(BasicBlock predecessor, Instruction instruction) {
        List<Value> operands = instruction.operands();
        operands.replaceAll(operand -> instruction.block().incoming(operand, predecessor));
        return operands;
    }

    /**
     * Returns an instruction that applies the opcode of {@code instruction} to {@code operands} and dominates the
     * end of {@code predecessor}, or null if none is found.
     */
    private static @Nullable Instruction findAvailableExpression(
            Instruction instruction, List<Value> operands, BasicBlock predecessor, CfgAnalyses cfg) {
        Value searchOperand = operands.get(operands.getFirst() instanceof Constant ? 1 : 0);
        for (Instruction user :
                searchOperand.useCount() <= MAX_USERS ? searchOperand.users() : List.<Instruction>of()) {
            if (user.is(instruction.op())
                    && user.operands().equals(operands)
                    && cfg.dominates(user.block(), predecessor)) {
                return user;
            }
        }
        return null;
    }
}
