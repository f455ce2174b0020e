package sysy.ir.analysis;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import sysy.ir.BasicBlock;
import sysy.ir.Builder;
import sysy.ir.Constant;
import sysy.ir.ElementAddress;
import sysy.ir.Instruction;
import sysy.ir.Op;
import sysy.ir.Phi;
import sysy.ir.Type;
import sysy.ir.Value;

/**
 * Induction variable analysis: finds the integers and pointers that change by a loop-invariant step in each
 * iteration.
 *
 * <p>A basic induction variable is a header phi that is incremented by an invariant. A derived induction variable
 * is a linear function of basic ones. A pointer's step is in bytes. Steps are exact only up to wraparound, which
 * {@link WrapAnalysis} rules out.
 */
public final class InductionVariables {
    /** Larger steps are not tracked, so that no product of a step and a stride overflows. */
    private static final long MAX_STEP = 1 << 28;

    private final CanonicalLoop loop;
    private final Map<Value, InductionStep> steps = new HashMap<>();

    public InductionVariables(CanonicalLoop loop) {
        this.loop = loop;
        for (BasicBlock block : loop.getBlocks()) {
            for (Instruction instruction : block) {
                InductionStep step = instruction.type() == Type.I32 || instruction.type() == Type.PTR
                        ? computeStep(instruction)
                        : null;
                if (step != null && Math.abs(step.factor()) <= MAX_STEP) {
                    steps.put(instruction, step);
                }
            }
        }
    }

    /**
     * Returns the step of {@code value}, which is zero for an invariant, or null if it is not an induction
     * variable.
     */
    public @Nullable InductionStep getStep(Value value) {
        InductionStep step = steps.get(value);
        return step != null ? step : loop.isInvariant(value) ? InductionStep.NONE : null;
    }

    /** Emits, in the preheader, the first-iteration value of {@code value}, which must have a step. */
    public Value emitInitialValue(Value value) {
        Map<Value, Value> copies = new HashMap<>();
        Builder builder = loop.createPreheaderBuilder();
        return emitInitialValue(value, copies, builder);
    }

    private Value emitInitialValue(Value value, Map<Value, Value> copies, Builder builder) {
        if (loop.isInvariant(value)) {
            return value;
        }
        if (value instanceof Phi phi) {
            return loop.getInitialValue(phi);
        }
        Value copy = copies.get(value);
        if (copy == null) {
            List<Value> operands = ((Instruction) value).operands();
            operands.replaceAll(operand -> emitInitialValue(operand, copies, builder));
            copy = builder.copy((Instruction) value, operands);
            copies.put(value, copy);
        }
        return copy;
    }

    private @Nullable InductionStep computeStep(Instruction instruction) {
        if (instruction instanceof Phi phi) {
            return phi.block() == loop.getHeader() ? computeBasicStep(phi) : null;
        }
        if (instruction.operandCount() != 2 || !instruction.op().isPure()) {
            return null;
        }
        Value left = instruction.operand(0);
        Value right = instruction.operand(1);
        InductionStep a = getStep(left);
        InductionStep b = getStep(right);
        if (a == null || b == null) {
            return null;
        }
        return switch (instruction.op()) {
            case ADD -> a.add(b);
            case SUB -> a.add(b.multiply(-1));
            case MUL ->
                loop.isInvariant(right)
                        ? multiplyStep(a, right)
                        : loop.isInvariant(left) ? multiplyStep(b, left) : null;
            case SHL -> right instanceof Constant amount ? a.multiply(1L << amount.value()) : null;
            case ADDRESS -> a.add(b.multiply(((ElementAddress) instruction).stride()));
            default -> null;
        };
    }

    private static @Nullable InductionStep multiplyStep(InductionStep step, Value multiplier) {
        if (multiplier instanceof Constant constant) {
            return step.multiply(constant.value());
        }
        return step.isConstant() ? new InductionStep(1, multiplier).multiply(step.factor()) : null;
    }

    private @Nullable InductionStep computeBasicStep(Phi phi) {
        if (!(loop.getBackedgeValue(phi) instanceof Instruction next) || next.operandCount() != 2) {
            return null;
        }
        int phiIndex = next.is(Op.ADD) && next.operand(1) == phi ? 1 : 0;
        Value amount = next.operand(1 - phiIndex);
        if (next.operand(phiIndex) != phi || !loop.isInvariant(amount)) {
            return null;
        }
        return switch (next.op()) {
            case ADD -> multiplyStep(new InductionStep(1, null), amount);
            case SUB -> multiplyStep(new InductionStep(-1, null), amount);
            case ADDRESS ->
                amount instanceof Constant
                        ? multiplyStep(new InductionStep(((ElementAddress) next).stride(), null), amount)
                        : null;
            default -> null;
        };
    }
}
