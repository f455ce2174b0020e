package sysy.reference.opt.vectorize;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import sysy.graph.Loop;
import sysy.ir.BasicBlock;
import sysy.ir.Constant;
import sysy.ir.ElementAddress;
import sysy.ir.Instruction;
import sysy.ir.Op;
import sysy.ir.Phi;
import sysy.ir.Value;
import sysy.ir.analysis.CanonicalLoop;
import sysy.ir.analysis.InductionStep;
import sysy.ir.analysis.InductionVariables;

/**
 * Uniformity analysis: classifies how each value of a loop differs between four consecutive iterations. A value is
 * uniform (a step of 0), linear (a constant step), or varying, in which case it needs a vector. Unlike in
 * {@link InductionVariables}, an inner loop's counter is uniform, because the four lanes execute the inner loop in
 * lockstep.
 */
final class UniformityAnalysis {
    private static final long MAX_STEP = 1 << 28;

    private final CanonicalLoop loop;
    private final InductionVariables inductions;
    private final Map<Value, Long> steps = new HashMap<>();

    UniformityAnalysis(CanonicalLoop loop, InductionVariables inductions) {
        this.loop = loop;
        this.inductions = inductions;
        for (Instruction instruction : loop.getInstructions()) {
            Long step = computeStep(instruction);
            if (step != null && Math.abs(step) <= MAX_STEP) {
                steps.put(instruction, step);
            }
        }
    }

    /** Returns the difference of {@code value} between consecutive iterations, or null if it is varying. */
    @Nullable
    Long getStep(Value value) {
        return loop.isInvariant(value) ? Long.valueOf(0) : steps.get(value);
    }

    boolean isVarying(Value value) {
        return getStep(value) == null;
    }

    boolean hasStep(Value value, long step) {
        return Long.valueOf(step).equals(getStep(value));
    }

    boolean isUniform(Value value) {
        return hasStep(value, 0);
    }

    private @Nullable Long computeStep(Instruction instruction) {
        if (instruction instanceof Phi phi) {
            InductionStep step = inductions.getStep(phi);
            return step == null ? computeInnerCounterStep(phi) : step.isConstant() ? Long.valueOf(step.factor()) : null;
        }
        if (!instruction.op().isPure() && !instruction.is(Op.LOAD)) {
            return null;
        }
        if (instruction.operands().stream().allMatch(this::isUniform)) {
            return 0L;
        }
        Long left = instruction.operandCount() == 2 ? getStep(instruction.operand(0)) : null;
        Long right = left == null ? null : getStep(instruction.operand(1));
        if (left == null || right == null) {
            return null;
        }
        Constant constant = instruction.operand(1) instanceof Constant operand ? operand : null;
        return switch (instruction.op()) {
            case ADD -> left + right;
            case SUB -> left - right;
            case MUL -> constant == null ? null : Long.valueOf(left * constant.value());
            case ADDRESS -> left + right * ((ElementAddress) instruction).stride();
            default -> null;
        };
    }

    /**
     * Returns the step of {@code phi} if it is an inner loop's induction variable, and otherwise null. With an
     * increment that is invariant in the outer loop, it has the same step as its initial value.
     */
    private @Nullable Long computeInnerCounterStep(Phi phi) {
        Loop<BasicBlock> inner = requireNonNull(loop.cfg().loops().loopOf(phi.block()));
        if (inner == loop.loop() || inner.header() != phi.block()) {
            return null;
        }
        CanonicalLoop innerLoop = new CanonicalLoop(inner, loop.cfg());
        boolean isInductionVariable = innerLoop.getBackedgeValue(phi) instanceof Instruction next
                && next.is(Op.ADD)
                && next.operand(0) == phi
                && loop.isInvariant(next.operand(1));
        return isInductionVariable ? getStep(innerLoop.getInitialValue(phi)) : null;
    }
}
