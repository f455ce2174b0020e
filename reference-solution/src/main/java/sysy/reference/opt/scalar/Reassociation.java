package sysy.reference.opt.scalar;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import sysy.ir.BasicBlock;
import sysy.ir.Builder;
import sysy.ir.Constant;
import sysy.ir.Function;
import sysy.ir.FunctionTransform;
import sysy.ir.Instruction;
import sysy.ir.Op;
import sysy.ir.Phi;
import sysy.ir.Type;
import sysy.ir.Value;
import sysy.ir.analysis.CfgAnalyses;
import sysy.opt.DeadCodeElimination;

/**
 * Reassociation: rewrites each tree of integer additions, subtractions and multiplications by constants as a linear
 * combination, in which like terms combine or cancel. Terms are added in order of rank (loop depth), so that LICM
 * can hoist the invariant partial sums. A loop-carried accumulator is added last, so that its recurrence is one
 * addition long.
 */
public final class Reassociation implements FunctionTransform {
    /** The maximum term count of a shared subexpression that is expanded into its users. */
    private static final int MAX_SHARED_TERMS = 6;

    private static final Constant ONE = Constant.ofInt(1);

    @Override
    public void run(Function function) {
        new Rewriter(function).rewriteTrees();
        DeadCodeElimination.removeDeadCode(function);
    }

    private static boolean isLinear(Value value) {
        return value.type() == Type.I32
                && value instanceof Instruction instruction
                && (value.is(Op.ADD)
                        || value.is(Op.SUB)
                        || (value.is(Op.MUL) && instruction.operand(1) instanceof Constant));
    }

    /** Returns whether {@code value} is an interior node of its only user's expression tree. */
    private static boolean isInterior(Value value) {
        if (!isLinear(value) || value.useCount() != 1) {
            return false;
        }
        Instruction user = value.users().getFirst();
        return isLinear(user) && user.block() == ((Instruction) value).block();
    }

    /**
     * Adds {@code coefficient * term} to {@code sum}, which maps each term to its nonzero coefficient. The constant
     * term is the coefficient of {@link #ONE}.
     */
    private static void addTerm(Map<Value, Integer> sum, Value term, int coefficient) {
        int delta = term instanceof Constant constant ? coefficient * constant.intValue() : coefficient;
        if (delta != 0) {
            sum.merge(term instanceof Constant ? ONE : term, delta, (a, b) -> a + b == 0 ? null : a + b);
        }
    }

    private static int estimateCost(Map<Value, Integer> sum) {
        int cost = sum.size() - 1;
        for (Map.Entry<Value, Integer> term : sum.entrySet()) {
            int magnitude = Math.abs(term.getValue());
            cost += magnitude == 1 || term.getKey().equals(ONE) || (Integer.bitCount(magnitude) == 1 && sum.size() > 1)
                    ? 0
                    : 1;
        }
        return cost;
    }

    private static final class Rewriter {
        private record WeightedTerm(Value value, int coefficient) {}

        private final CfgAnalyses cfg;
        private final Map<Value, Integer> positions = new HashMap<>();
        private final Map<Value, Map<Value, Integer>> expansions = new HashMap<>();

        Rewriter(Function function) {

            cfg = CfgAnalyses.of(function);
        }

        void rewriteTrees() {
            List<Instruction> roots = new ArrayList<>();
            for (BasicBlock block : cfg.graph().reversePostorder()) {
                for (Instruction instruction : block) {
                    positions.put(instruction, positions.size());
                    if (isLinear(instruction) && !isInterior(instruction)) {
                        roots.add(instruction);
                    }
                }
            }
            Set<Value> rootSet = new HashSet<>(roots);
            for (Instruction root : roots) {
                rewriteTree(root, rootSet);
            }
        }

        private void rewriteTree(Instruction root, Set<Value> roots) {
            Map<Value, Integer> sum = new LinkedHashMap<>();
            int operationCount = 0;
            Deque<WeightedTerm> worklist = new ArrayDeque<>(List.of(new WeightedTerm(root, 1)));
            while (!worklist.isEmpty()) {
                WeightedTerm next = worklist.pop();
                if (next.value != root && (roots.contains(next.value) || !isInterior(next.value))) {
                    addTerm(sum, next.value, next.coefficient);
                    continue;
                }
                Instruction node = (Instruction) next.value;
                operationCount++;
                if (node.is(Op.MUL)) {
                    worklist.push(new WeightedTerm(
                            node.operand(0), next.coefficient * ((Constant) node.operand(1)).intValue()));
                } else {
                    worklist.push(
                            new WeightedTerm(node.operand(1), node.is(Op.SUB) ? -next.coefficient : next.coefficient));
                    worklist.push(new WeightedTerm(node.operand(0), next.coefficient));
                }
            }
            Map<Value, Integer> expanded = expandSharedTerms(sum);
            Map<Value, Integer> best = estimateCost(expanded) < estimateCost(sum) ? expanded : sum;
            Value result = root;
            if (estimateCost(best) < operationCount || (operationCount > 1 && estimateCost(best) == operationCount)) {
                result = emitSum(best, root);
                root.replaceUsesWith(result);
                positions.putIfAbsent(result, requireNonNull(positions.get(root)));
                roots.add(result);
            }
            if (expanded.size() <= MAX_SHARED_TERMS && !expanded.containsKey(result)) {
                expansions.put(result, expanded);
            }
        }

        private Map<Value, Integer> expandSharedTerms(Map<Value, Integer> sum) {
            Map<Value, Integer> expanded = new LinkedHashMap<>();
            sum.forEach((term, coefficient) -> expansions
                    .getOrDefault(term, Map.of(term, 1))
                    .forEach((inner, factor) -> addTerm(expanded, inner, coefficient * factor)));
            return expanded;
        }

        /**
         * Emits {@code sum} to replace {@code root}. Each term is added as early as possible, to reduce register
         * pressure.
         */
        private Value emitSum(Map<Value, Integer> sum, Instruction root) {
            List<Value> terms = new ArrayList<>(sum.keySet());
            terms.remove(ONE);
            terms.sort(Comparator.<Value>comparingInt(term -> computeRank(term, root))
                    .thenComparingInt(term -> positions.getOrDefault(term, -1)));
            Value total = null;
            int sign = 1;
            int constant = sum.getOrDefault(ONE, 0);
            for (int i = 0; i < terms.size(); i++) {
                Value term = terms.get(i);
                boolean canEmitEarly = i > 0
                        && term instanceof Instruction definition
                        && definition.block() == root.block()
                        && !(definition instanceof Phi)
                        && !isLinear(definition);
                Builder builder = Builder.before(root);
                if (canEmitEarly
                        && total instanceof Instruction partialSum
                        && isDefinedBefore(partialSum, (Instruction) term)) {
                    builder = Builder.before(requireNonNull(((Instruction) term).next()));
                }
                if (total != null && computeRank(term, root) == Integer.MAX_VALUE && constant != 0) {
                    total = builder.binary(Op.ADD, total, (long) sign * constant);
                    constant = 0;
                }
                int coefficient = requireNonNull(sum.get(term));
                int multiplier = total == null && coefficient != -1 ? coefficient : Math.abs(coefficient);
                Value scaled = multiplier == 1 ? term : builder.binary(Op.MUL, term, multiplier);
                int termSign = multiplier == coefficient ? 1 : -1;
                if (total == null) {
                    total = scaled;
                    sign = termSign;
                } else if (termSign > sign) {
                    total = builder.binary(Op.SUB, scaled, total);
                    sign = 1;
                } else {
                    total = builder.binary(termSign == sign ? Op.ADD : Op.SUB, total, scaled);
                }
                if (!total.equals(term) && ((Instruction) total).next() != root) {
                    positions.put(total, requireNonNull(positions.get(term)));
                }
            }
            if (total == null) {
                return Constant.ofInt(constant);
            }
            Builder builder = Builder.before(root);
            if (sign < 0) {
                return builder.binary(Op.SUB, Constant.ofInt(constant), total);
            }
            return constant == 0 ? total : builder.binary(Op.ADD, total, constant);
        }

        private boolean isDefinedBefore(Instruction partialSum, Instruction term) {
            return positions.getOrDefault(partialSum, Integer.MAX_VALUE) < positions.getOrDefault(term, -1);
        }

        private int computeRank(Value term, Instruction root) {
            if (!(term instanceof Instruction instruction)) {
                return 0;
            }
            boolean isAccumulator = term instanceof Phi phi && phi.operands().contains(root);
            return isAccumulator
                    ? Integer.MAX_VALUE
                    : Math.min(
                            cfg.loops().depth(instruction.block()), cfg.loops().depth(root.block()));
        }
    }
}
