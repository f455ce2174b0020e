package sysy.reference.opt.vectorize;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import sysy.graph.Loop;
import sysy.ir.BasicBlock;
import sysy.ir.Builder;
import sysy.ir.Condition;
import sysy.ir.Constant;
import sysy.ir.Instruction;
import sysy.ir.Op;
import sysy.ir.Type;
import sysy.ir.Value;
import sysy.ir.analysis.AliasAnalysis;
import sysy.ir.analysis.CanonicalLoop;
import sysy.ir.analysis.InductionStep;
import sysy.ir.analysis.InductionVariables;
import sysy.ir.analysis.LoadSafety;
import sysy.ir.analysis.MemoryLocation;
import sysy.ir.analysis.UnderlyingObjects;
import sysy.reference.opt.loop.AccessBounds;
import sysy.reference.opt.loop.RuntimeBoundsCheck;

/**
 * Memory dependence analysis for vectorization: decides whether the accesses of four consecutive iterations may
 * execute together, and collects the run-time checks that this requires.
 *
 * <p>The vector loop performs each access for all four iterations before it performs the next access. That is
 * illegal only for a backward dependence with a distance of 1 to 3 iterations: an access to a location that an
 * access later in the body used in an earlier iteration. A conditional access is executed speculatively, so its
 * whole address range must also be in bounds and initialized.
 */
final class LoopAccessAnalysis {
    private static final int VECTOR_BYTES = Type.LANES * Type.WORD_BYTES;
    private static final int MAX_CHECKS = 8;

    /**
     * The operands of a run-time alias check. If both are contiguous, {@code later} must not be ahead of
     * {@code earlier} by less than one vector. Otherwise their address ranges must be disjoint.
     */
    private record PointerPair(Value earlier, Value later) {}

    private final CanonicalLoop loop;
    private final InductionVariables inductions;
    private final RuntimeBoundsCheck boundsCheck;
    private final UniformityAnalysis uniformity;
    private final int direction;
    private final AliasAnalysis aliasAnalysis;
    private final Set<PointerPair> aliasChecks = new LinkedHashSet<>();
    private final Set<Value> speculatedPointers = new LinkedHashSet<>();

    LoopAccessAnalysis(
            CanonicalLoop loop,
            InductionVariables inductions,
            UniformityAnalysis uniformity,
            int direction,
            AliasAnalysis aliasAnalysis) {
        this.direction = direction;
        this.loop = loop;
        this.inductions = inductions;
        this.boundsCheck = new RuntimeBoundsCheck(loop, inductions);
        this.uniformity = uniformity;
        this.aliasAnalysis = aliasAnalysis;
    }

    /**
     * Returns whether vectorization is legal, provided that the run-time checks recorded here pass.
     *
     * @param accesses the loop's loads and stores, in program order
     * @param unconditionalAccesses those of them that execute in every iteration
     */
    boolean canVectorizeAccesses(List<Instruction> accesses, List<Instruction> unconditionalAccesses) {
        for (int i = 0; i < accesses.size(); i++) {
            Instruction later = accesses.get(i);
            if (!unconditionalAccesses.contains(later)
                    && !maySpeculate(later, accesses.subList(0, i), unconditionalAccesses)) {
                return false;
            }
            for (Instruction earlier : accesses.subList(0, i + 1)) {
                if ((earlier.is(Op.STORE) || later.is(Op.STORE)) && !isSafeDependence(earlier, later)) {
                    return false;
                }
            }
        }
        return aliasChecks.size() + speculatedPointers.size() <= MAX_CHECKS;
    }

    /**
     * Emits, before the loop, an {@code i1} that is true if all run-time checks pass for the trip count
     * {@code tripCount}.
     */
    Value emitRuntimeChecks(Value tripCount) {
        Builder builder = loop.createPreheaderBuilder();
        Value passed = Constant.TRUE;
        for (PointerPair pair : aliasChecks) {
            Value noConflict;
            if (isContiguous(pair.earlier) && isContiguous(pair.later)) {
                Value lower = inductions.emitInitialValue(direction > 0 ? pair.earlier : pair.later);
                Value upper = inductions.emitInitialValue(direction > 0 ? pair.later : pair.earlier);
                noConflict = builder.binary(
                        Op.OR,
                        builder.compare(Condition.ULE, upper, lower),
                        builder.compare(Condition.UGE, upper, builder.offset(lower, VECTOR_BYTES)));
            } else {
                // No load follows the last iteration's store, so that store may alias an earlier uniform load.
                AccessBounds earlier = emitAccessBounds(pair.earlier, tripCount, 1);
                AccessBounds later =
                        emitAccessBounds(pair.later, tripCount, uniformity.isUniform(pair.earlier) ? 2 : 1);
                noConflict = later.emitIsDisjointFrom(earlier, builder);
            }
            passed = builder.binary(Op.AND, passed, noConflict);
        }
        for (Value pointer : speculatedPointers) {
            Value steps = builder.binary(Op.ADD, tripCount, -1);
            passed = builder.binary(Op.AND, passed, boundsCheck.emitCheck(pointer, steps, builder));
        }
        return passed;
    }

    /**
     * Emits the bounds of {@code pointer} over the iterations from 0 to {@code tripCount} minus {@code fromEnd},
     * inclusive.
     */
    private AccessBounds emitAccessBounds(Value pointer, Value tripCount, int fromEnd) {
        Builder builder = loop.createPreheaderBuilder();
        long step = requireNonNull(uniformity.getStep(pointer));
        return AccessBounds.of(
                inductions.emitInitialValue(pointer), step, builder.binary(Op.ADD, tripCount, -fromEnd), builder);
    }

    private boolean isContiguous(Value pointer) {
        return uniformity.hasStep(pointer, (long) direction * Type.WORD_BYTES);
    }

    /**
     * Returns whether the conditional {@code access} may load in every lane. A conditional store also loads, in
     * order to write the old value back in its inactive lanes.
     */
    private boolean maySpeculate(
            Instruction access, List<Instruction> preceding, List<Instruction> unconditionalAccesses) {
        if (access.is(Op.STORE) && aliasAnalysis.mayBeReadOnly(access.pointer())) {
            return false;
        }
        MemoryLocation location = MemoryLocation.of(access);
        // A later access proves that the element is in bounds, but only an earlier one that it is initialized.
        boolean isAccessedAnyway = unconditionalAccesses.stream()
                .filter(other -> MemoryLocation.of(other).equals(location))
                .anyMatch(other -> preceding.contains(other) || !aliasAnalysis.mayBeLocal(location.base()));
        if (isAccessedAnyway || LoadSafety.of(loop.cfg()).canSpeculate(location, loop.getPreheader())) {
            return true;
        }
        speculatedPointers.add(access.pointer());
        return boundsCheck.canCheck(access.pointer()) && !uniformity.isVarying(access.pointer());
    }

    private boolean isSafeDependence(Instruction earlier, Instruction later) {
        if (!aliasAnalysis.mayAlias(
                UnderlyingObjects.findAll(earlier.pointer()), UnderlyingObjects.findAll(later.pointer()))) {
            return true;
        }
        MemoryLocation first = MemoryLocation.of(earlier);
        MemoryLocation second = MemoryLocation.of(later);
        long distance = direction * (second.offset() - first.offset());
        if (!loop.isInnermost()) {
            return first.base().equals(second.base()) && isLanePrivate(first.base(), distance);
        }
        if (first.base().equals(second.base())) {
            return distance <= 0 || distance >= VECTOR_BYTES;
        }
        aliasChecks.add(new PointerPair(earlier.pointer(), later.pointer()));
        return inductions.getStep(earlier.pointer()) != null && inductions.getStep(later.pointer()) != null;
    }

    /**
     * Returns whether no two lanes access the same location, for two accesses {@code distance} bytes apart.
     * Outer-loop vectorization requires this, because program order does not order the accesses of inner loops.
     */
    private boolean isLanePrivate(Value base, long distance) {
        Loop<BasicBlock> definingLoop =
                base instanceof Instruction address ? loop.cfg().loops().loopOf(address.block()) : null;
        long minDistance = Math.abs(distance);
        if (definingLoop != null && definingLoop.parent() == loop.loop()) {
            InductionStep step = new InductionVariables(new CanonicalLoop(definingLoop, loop.cfg())).getStep(base);
            if (step == null || !step.isConstant() || Math.abs(step.factor()) < VECTOR_BYTES) {
                return false;
            }
            long rowBytes = Math.abs(step.factor());
            minDistance = Math.min(minDistance % rowBytes, rowBytes - minDistance % rowBytes);
        }
        return minDistance == 0 || minDistance >= VECTOR_BYTES;
    }
}
