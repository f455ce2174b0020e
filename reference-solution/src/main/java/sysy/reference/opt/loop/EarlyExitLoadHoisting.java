package sysy.reference.opt.loop;

import java.util.ArrayList;
import java.util.List;
import sysy.ir.Constant;
import sysy.ir.Instruction;
import sysy.ir.Op;
import sysy.ir.Value;
import sysy.ir.analysis.CanonicalLoop;
import sysy.ir.analysis.CountedLoop;
import sysy.ir.analysis.InductionVariables;

/**
 * Speculative load hoisting in an unrolled early-exit loop. The loads of all unrolled iterations move above the
 * first exit test, which hides their latency. The original loop may exit before it executes them, so a run-time
 * bounds check must prove them safe. The check is profitable only if the profile shows a high trip count.
 */
final class EarlyExitLoadHoisting {
    private static final int MIN_TRIP_COUNT = 24;

    private final CountedLoop counted;
    private final RuntimeBoundsCheck boundsCheck;
    private final List<Instruction> loads = new ArrayList<>();

    EarlyExitLoadHoisting(CountedLoop counted) {
        CanonicalLoop loop = counted.loop();
        this.counted = counted;
        this.boundsCheck = new RuntimeBoundsCheck(loop, new InductionVariables(loop));
        if (!loop.exitsAtLatchOnly()
                && loop.getProfiledTripCount().orElse(0) >= MIN_TRIP_COUNT
                && loop.getInstructions().stream().noneMatch(instruction -> instruction.is(Op.STORE))) {
            loads.addAll(loop.getInstructions());
            loads.removeIf(instruction -> !instruction.is(Op.LOAD) || !boundsCheck.canCheck(instruction.pointer()));
        }
    }

    /** Emits the bounds check before the original loop. Returns the constant true if no load will be hoisted. */
    Value emitSafetyCheck() {
        return loads.isEmpty() ? Constant.TRUE : boundsCheck.emitCheck(loads, counted);
    }

    /** Moves the loads of all {@code copies} before {@code insertionPoint}, an instruction that dominates the copies. */
    void hoistLoads(LoopBodyCloner copies, Instruction insertionPoint) {
        for (Instruction load : loads) {
            copies.getAllCopies(load).forEach(copy -> hoistWithOperands(copy, copies, insertionPoint));
        }
    }

    /**
     * Hoists {@code value} and its operands out of {@code copies}. This is safe because a strided address is
     * computed by pure operations from phis and loop invariants.
     */
    private static void hoistWithOperands(Value value, LoopBodyCloner copies, Instruction insertionPoint) {
        if (value instanceof Instruction instruction && copies.contains(instruction.block())) {
            instruction.operands().forEach(operand -> hoistWithOperands(operand, copies, insertionPoint));
            instruction.moveBefore(insertionPoint);
        }
    }
}
