package sysy.ir;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/**
 * A terminator: the jump, branch or return that ends a block. It updates the predecessor lists of its targets, but
 * not their phis.
 */
public final class Terminator extends Instruction {
    /** The fixed-point denominator of branch probabilities, which makes them print exactly. */
    public static final int PROBABILITY_SCALE = 1_000_000;

    private List<BasicBlock> targets;
    private OptionalDouble probability = OptionalDouble.empty();
    private boolean isMeasured;
    private @Nullable LoopTest loopTest;

    /**
     * The profiled probabilities that the condition in a loop header is true. Their mean would not distinguish a
     * loop that always runs twice from one that is usually skipped and sometimes has a high trip count.
     *
     * @param first the probability on loop entry
     * @param later the probability after a back edge
     */
    public record LoopTest(double first, double later) {}

    Terminator(Op op, List<? extends Value> operands, List<BasicBlock> targets) {
        super(op, Type.VOID, operands);
        this.targets = List.copyOf(targets);
    }

    /** Returns the successors. A conditional branch goes to the first if its condition is true. */
    public List<BasicBlock> targets() {
        return targets;
    }

    public BasicBlock target(int index) {
        return targets.get(index);
    }

    /** Returns the successor of a conditional branch that is not {@code target}. */
    public BasicBlock otherTarget(BasicBlock target) {
        return target(target(0) == target ? 1 : 0);
    }

    public Value condition() {
        return operand(0);
    }

    public void replaceTarget(BasicBlock old, BasicBlock replacement) {
        List<BasicBlock> newTargets = new ArrayList<>(targets);
        newTargets.set(newTargets.indexOf(old), replacement);
        targets = List.copyOf(newTargets);
        old.predecessors.remove(block());
        replacement.predecessors.add(block());
    }

    /** Swaps the targets, and replaces the condition with {@code oppositeCondition}, which must be its negation. */
    public void invert(Value oppositeCondition) {
        setOperand(0, oppositeCondition);
        targets = List.of(target(1), target(0));
        if (probability.isPresent()) {
            setProbability(1 - probability.getAsDouble());
        }
        loopTest = loopTest == null ? null : new LoopTest(1 - loopTest.first(), 1 - loopTest.later());
    }

    /** Returns the probability that the condition is true, if a pass has set it. It is never 0 or 1. */
    public OptionalDouble probability() {
        return probability;
    }

    public void setProbability(double trueProbability) {
        long numerator = Math.clamp(Math.round(trueProbability * PROBABILITY_SCALE), 1, PROBABILITY_SCALE - 1);
        probability = OptionalDouble.of((double) numerator / PROBABILITY_SCALE);
    }

    /** Returns whether the probability comes from a profile. Static branch predictors do not overwrite it. */
    public boolean isMeasured() {
        return isMeasured;
    }

    public void setMeasured(double trueProbability) {
        setProbability(trueProbability);
        isMeasured = true;
        loopTest = null;
    }

    public Optional<LoopTest> loopTest() {
        return Optional.ofNullable(loopTest);
    }

    public void setLoopTest(LoopTest test) {
        loopTest = test;
    }

    /** Copies the branch probability and profile data of {@code original}, of which this is a clone. */
    public void copyProbability(Terminator original) {
        probability = original.probability;
        isMeasured = original.isMeasured;
        loopTest = original.loopTest;
    }

    /** Returns the probability of the edge to {@code target}: 0.5 for a conditional branch without an estimate. */
    public double probabilityOf(BasicBlock target) {
        if (!is(Op.BRANCH)) {
            return 1;
        }
        return target == target(0) ? probability.orElse(0.5) : 1 - probability.orElse(0.5);
    }
}
