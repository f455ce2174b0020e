package sysy.reference.opt.loop;

import org.jspecify.annotations.Nullable;
import sysy.ir.BasicBlock;
import sysy.ir.Function;
import sysy.ir.Instruction;
import sysy.ir.Op;
import sysy.ir.Phi;
import sysy.ir.Value;
import sysy.ir.analysis.AliasAnalysis;
import sysy.ir.analysis.CanonicalLoop;
import sysy.ir.analysis.InductionStep;
import sysy.ir.analysis.InductionVariables;
import sysy.ir.analysis.MemoryLocation;
import sysy.ir.transform.LoopSimplify;
import sysy.opt.MemoryTransform;

/**
 * Predictive commoning at a dependence distance of 1: replaces a load by a phi of a value from the previous
 * iteration. For example, the value stored to or loaded from {@code a[i]} is the next iteration's {@code a[i - 1]}.
 */
public final class PredictiveCommoning implements MemoryTransform {
    private static final int MAX_SIZE = 200;
    private static final int MAX_CARRIED_VALUES = 6;

    private final boolean storesOnly;

    /**
     * Creates the pass.
     *
     * @param storesOnly whether to forward only stored values, which are loop-carried dependences already. This
     *     suits the run before vectorization, because a vector load is cheaper than any other loop-carried value.
     */
    public PredictiveCommoning(boolean storesOnly) {
        this.storesOnly = storesOnly;
    }

    @Override
    public void run(Function function, AliasAnalysis aliasAnalysis) {
        for (CanonicalLoop loop : LoopSimplify.simplifyLoops(function)) {
            if (!loop.isInnermost() || loop.getInstructionCount() > MAX_SIZE || loop.isRemainder() || loop.hasCalls()) {
                continue;
            }
            InductionVariables inductions = new InductionVariables(loop);
            BasicBlock lastGuaranteedBlock = loop.findLastGuaranteedBlock();
            int carriedCount = 0;
            for (Instruction load : loop.getInstructions()) {
                InductionStep step = load.is(Op.LOAD) ? inductions.getStep(load.pointer()) : null;
                if (step != null
                        && step.isConstant()
                        && step.factor() != 0
                        && carriedCount < MAX_CARRIED_VALUES
                        && loop.cfg().dominates(load.block(), lastGuaranteedBlock)) {
                    Value value = findCarriedValue(loop, load, step.factor(), aliasAnalysis);
                    if (value != null && !(storesOnly && value.is(Op.LOAD))) {
                        Phi phi = loop.getHeader().addPhi(load.type());
                        Value pointer = inductions.emitInitialValue(load.pointer());
                        phi.add(
                                loop.getPreheader(),
                                loop.createPreheaderBuilder().load(load.type(), pointer));
                        phi.add(loop.getLatch(), value);
                        load.replaceWith(phi);
                        carriedCount++;
                    }
                }
            }
        }
    }

    /**
     * Returns the value that, at the end of an iteration, is in the location that {@code load} reads in the next
     * iteration, or null if it is unknown. {@code step} is the load's stride in bytes.
     */
    private static @Nullable Value findCarriedValue(
            CanonicalLoop loop, Instruction load, long step, AliasAnalysis aliasAnalysis) {
        MemoryLocation current = MemoryLocation.of(load);
        MemoryLocation next = new MemoryLocation(current.base(), current.offset() + step, current.bytes());
        Value value = null;
        boolean beforeLoad = true;
        for (Instruction instruction : loop.getInstructions()) {
            beforeLoad &= instruction != load;
            if (beforeLoad && aliasAnalysis.mayWrite(instruction, current)) {
                return null;
            }
            if (instruction.isAccess()
                    && instruction.accessType() == load.type()
                    && MemoryLocation.of(instruction).equals(next)
                    && loop.runsEveryIteration(instruction.block())) {
                value = instruction.is(Op.LOAD) ? instruction : instruction.operand(0);
            } else if (aliasAnalysis.mayWrite(instruction, next)) {
                value = null;
            }
        }
        return value;
    }
}
