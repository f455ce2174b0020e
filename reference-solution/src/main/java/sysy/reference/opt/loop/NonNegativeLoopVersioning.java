package sysy.reference.opt.loop;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import sysy.ir.Builder;
import sysy.ir.Condition;
import sysy.ir.Constant;
import sysy.ir.Function;
import sysy.ir.FunctionTransform;
import sysy.ir.Instruction;
import sysy.ir.Op;
import sysy.ir.Phi;
import sysy.ir.Value;
import sysy.ir.analysis.CanonicalLoop;
import sysy.ir.analysis.RangeAnalysis;
import sysy.ir.transform.LoopSimplify;

/**
 * Loop versioning on the sign of dividends. It applies if loop invariants determine the sign of a value that the
 * loop divides by a constant, as in digit extraction. In the version that runs when none of those invariants is
 * negative, range analysis removes the sign corrections of the divisions.
 */
public final class NonNegativeLoopVersioning implements FunctionTransform {
    private static final int MAX_SIZE = 100;
    private static final int MAX_GROWTH = 500;
    private static final int MAX_SOURCES = 3;

    @Override
    public void run(Function function) {
        List<CanonicalLoop> loops = LoopSimplify.simplifyLoops(function);
        loops.removeIf(loop -> !loop.isInnermost() || loop.getInstructionCount() > MAX_SIZE || loop.isRemainder());
        RangeAnalysis ranges = loops.isEmpty() ? null : RangeAnalysis.of(function);
        int growth = 0;
        for (CanonicalLoop loop : loops) {
            Set<Value> sources = new LinkedHashSet<>();
            for (Instruction instruction : loop.getInstructions()) {
                if ((instruction.is(Op.SDIV) || instruction.is(Op.SREM))
                        && instruction.operand(1) instanceof Constant
                        && !requireNonNull(ranges).isNonNegative(instruction.operand(0), instruction.block())) {
                    sources.addAll(findSignSources(instruction.operand(0), loop));
                }
            }
            if (!sources.isEmpty() && sources.size() <= MAX_SOURCES && growth < MAX_GROWTH) {
                growth += loop.getInstructionCount();
                assumeNonNegative(loop, sources);
            }
        }
    }

    /** Versions {@code loop} so that it runs only if all {@code values} are non-negative. A copy runs otherwise. */
    public static void assumeNonNegative(CanonicalLoop loop, Collection<Value> values) {
        Builder builder = loop.createPreheaderBuilder();
        Value allNonNegative = Constant.TRUE;
        for (Value value : values) {
            allNonNegative = builder.binary(Op.AND, allNonNegative, builder.compare(Condition.GE, value, 0));
        }
        LoopSimplify.versionWithFallback(loop, allNonNegative);
    }

    /**
     * Returns the loop invariants that determine the sign of {@code value}, or an empty set if it can be negative
     * even when they are not.
     */
    private static Set<Value> findSignSources(Value value, CanonicalLoop loop) {
        Set<Value> sources = new LinkedHashSet<>();
        Set<Value> visited = new HashSet<>();
        Deque<Value> worklist = new ArrayDeque<>(List.of(value));
        while (!worklist.isEmpty()) {
            Value next = worklist.pop();
            if (!visited.add(next) || (next instanceof Constant constant && constant.value() >= 0)) {
                continue;
            }
            if (loop.isInvariant(next)) {
                sources.add(next);
            } else if (next instanceof Phi phi) {
                worklist.addAll(phi.operands());
            } else if (next.is(Op.SELECT)) {
                worklist.addAll(((Instruction) next).operands().subList(1, 3));
            } else if (next.is(Op.SDIV) || next.is(Op.SREM)) {
                worklist.add(((Instruction) next).operand(0));
            } else {
                return Set.of();
            }
        }
        return Collections.unmodifiableSet(sources);
    }
}
