package sysy.reference.opt.loop;

import static java.util.Objects.requireNonNull;

import java.util.List;
import sysy.ir.Builder;
import sysy.ir.Constant;
import sysy.ir.Instruction;
import sysy.ir.Op;
import sysy.ir.Value;
import sysy.ir.analysis.CanonicalLoop;
import sysy.ir.analysis.CountedLoop;
import sysy.ir.analysis.InductionStep;
import sysy.ir.analysis.InductionVariables;
import sysy.ir.analysis.LoadSafety;
import sysy.ir.analysis.MemoryLocation;
import sysy.ir.analysis.UnderlyingObjects;
import sysy.ir.analysis.WrapAnalysis;

/**
 * A run-time bounds check, emitted before a loop, that proves memory accesses safe to speculate in every iteration,
 * including the iterations that would not execute them.
 */
public final class RuntimeBoundsCheck {
    private final CanonicalLoop loop;
    private final InductionVariables inductions;
    private final LoadSafety loadSafety;

    public RuntimeBoundsCheck(CanonicalLoop loop, InductionVariables inductions) {
        this.loop = loop;
        this.inductions = inductions;
        loadSafety = LoadSafety.of(loop.cfg());
    }

    /** Returns whether {@code pointer} has a constant stride through an initialized array of known size. */
    public boolean canCheck(Value pointer) {
        InductionStep step = inductions.getStep(pointer);
        Value root = UnderlyingObjects.findUnique(pointer);
        return step != null
                && step.isConstant()
                && root != null
                && MemoryLocation.getObjectSize(root) > 0
                && WrapAnalysis.hasConstantSubscriptSteps(pointer, inductions)
                && loadSafety.isFullyInitialized(root, loop.getPreheader());
    }

    /**
     * Emits an {@code i1} that is true if all {@code loads} are in bounds in every iteration of {@code counted}.
     */
    Value emitCheck(List<Instruction> loads, CountedLoop counted) {
        Value backedgeCount = counted.emitBackedgeCount();
        Builder builder = loop.createPreheaderBuilder();
        Value safe = Constant.TRUE;
        for (Instruction load : loads) {
            safe = builder.binary(Op.AND, safe, emitCheck(load.pointer(), backedgeCount, builder));
        }
        return safe;
    }

    /** Emits the bounds check of {@code pointer}. {@code backedgeCount} is the trip count minus 1. */
    public Value emitCheck(Value pointer, Value backedgeCount, Builder builder) {
        long step = requireNonNull(inductions.getStep(pointer)).factor();
        AccessBounds bounds = AccessBounds.of(inductions.emitInitialValue(pointer), step, backedgeCount, builder);
        return builder.binary(
                Op.AND,
                bounds.emitIsWithin(requireNonNull(UnderlyingObjects.findUnique(pointer)), builder),
                WrapAnalysis.requireSubscripts(pointer, backedgeCount, inductions)
                        .emit(builder));
    }
}
