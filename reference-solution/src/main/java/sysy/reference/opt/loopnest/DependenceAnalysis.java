package sysy.reference.opt.loopnest;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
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
import sysy.ir.analysis.NoWrapCondition;
import sysy.ir.analysis.UnderlyingObjects;
import sysy.ir.analysis.WrapAnalysis;

/**
 * Data dependence analysis for a nest of two loops: computes the distance vector between two accesses to the same
 * location.
 *
 * <p>Accesses with equal strides are a constant number of bytes apart, which is delinearized into a row distance
 * and a column distance (Maslov, "Delinearization", 1992). The result is unique only if the column subscript stays
 * within its row, which SysY does not guarantee, and if row addresses do not wrap around onto each other. A
 * run-time check before the nest tests both conditions, and is constant-folded if the bounds are constants.
 */
final class DependenceAnalysis {
    /** The distance for a loop in which the addresses are invariant, so that any two iterations are dependent. */
    static final long ANY_DISTANCE = Long.MAX_VALUE;

    private static final int MAX_ACCESSES = 48;

    /** A dependence distance vector: the iterations of each loop between two accesses to the same location. */
    record DistanceVector(long outer, long inner) {
        /** Returns whether loop interchange may reverse the order of the two accesses. */
        boolean preventsInterchange() {
            return outer != 0
                    && inner != 0
                    && (outer == ANY_DISTANCE || inner == ANY_DISTANCE || (outer < 0) != (inner < 0));
        }
    }

    @FunctionalInterface
    interface DependencePredicate {
        boolean isPreserved(Instruction store, Instruction other, DistanceVector distance);
    }

    /** The constraint that the column counter covers at most {@code length - margin} integers. */
    private record RowBound(InductionDescriptor columnCounter, Value length, long margin) {}

    /** The rows that {@code counter} selects must be distinct. The other components are for {@link WrapAnalysis}. */
    private record DistinctRowConstraint(
            InductionDescriptor counter, InductionStep rowStep, boolean isUnconditional, long extraRows) {}

    private final CanonicalLoop loop;
    private final InductionDescriptor outer;
    private final InductionDescriptor inner;
    private final Set<RowBound> rowBounds = new LinkedHashSet<>();
    private final Set<DistinctRowConstraint> distinctRowConstraints = new LinkedHashSet<>();

    DependenceAnalysis(CanonicalLoop loop, InductionDescriptor outer, InductionDescriptor inner) {
        this.loop = loop;
        this.outer = outer;
        this.inner = inner;
    }

    /** Returns whether every dependence in the nest has a known distance vector and satisfies {@code predicate}. */
    boolean allDependencesSatisfy(AliasAnalysis aliasAnalysis, DependencePredicate predicate) {
        List<Instruction> accesses = loop.getLoadsAndStores();
        if (accesses.size() > MAX_ACCESSES || loop.hasCalls()) {
            return false;
        }
        for (Instruction store : accesses) {
            for (Instruction other : store.is(Op.STORE) ? accesses : List.<Instruction>of()) {
                if (aliasAnalysis.mayAlias(
                        UnderlyingObjects.findAll(store.pointer()), UnderlyingObjects.findAll(other.pointer()))) {
                    DistanceVector distance = computeDistance(store, other);
                    if (distance == null || !predicate.isPreserved(store, other, distance)) {
                        return false;
                    }
                }
            }
        }
        return true;
    }

    /**
     * Emits an {@code i1} that is true if the computed distance vectors are valid. {@code outerExtent} is the
     * number of integers that the outer counter covers.
     */
    Value emitRuntimeCheck(Builder builder, Value outerExtent) {
        Value passed = Constant.TRUE;
        for (RowBound row : rowBounds) {
            Value extent = row.columnCounter.equals(outer) ? outerExtent : inner.emitExtent(builder);
            Value limit = builder.binary(Op.SUB, row.length, row.margin);
            passed = builder.binary(Op.AND, passed, builder.compare(Condition.GT, row.length, row.margin));
            passed = builder.binary(Op.AND, passed, builder.compare(Condition.ULE, extent, limit));
        }
        for (DistinctRowConstraint constraint : distinctRowConstraints) {
            NoWrapCondition distinct = WrapAnalysis.requireDistinctRows(
                    constraint.rowStep,
                    constraint.counter.step(),
                    constraint.isUnconditional,
                    constraint.extraRows,
                    constraint.counter.equals(outer) ? _ -> outerExtent : inner::emitExtent);
            passed = builder.binary(Op.AND, passed, distinct.emit(builder));
        }
        return passed;
    }

    /** Returns the distance vector from {@code access} to {@code other}, or null if it is unknown. */
    private @Nullable DistanceVector computeDistance(Instruction access, Instruction other) {
        AffineExpression address = AffineExpression.of(access.pointer());
        AffineExpression difference = address.minus(AffineExpression.of(other.pointer()));
        InductionStep outerStep = address.getStride(outer.phi());
        InductionStep innerStep = address.getStride(inner.phi());
        if (outerStep == null
                || innerStep == null
                || !difference.allFactorsMatch(loop::isInvariant)
                || !address.allFactorsMatch(
                        factor -> loop.isInvariant(factor) || factor == outer.phi() || factor == inner.phi())) {
            return null;
        }
        boolean innerIndexesColumns = !outerStep.isConstant()
                || (innerStep.isConstant() && Math.abs(innerStep.factor()) < Math.abs(outerStep.factor()));
        long bytes = Math.max(access.accessType().bytes(), other.accessType().bytes());
        DistanceVector rowColumnDistance = innerIndexesColumns
                ? delinearize(difference, outerStep, innerStep, inner, bytes)
                : delinearize(difference, innerStep, outerStep, outer, bytes);
        if (rowColumnDistance == null) {
            return null;
        }
        distinctRowConstraints.add(new DistinctRowConstraint(
                innerIndexesColumns ? outer : inner,
                innerIndexesColumns ? outerStep : innerStep,
                isUnconditional(access) && isUnconditional(other),
                Math.max(1, Math.abs(rowColumnDistance.outer))));
        return new DistanceVector(
                convertToIterations(innerIndexesColumns ? rowColumnDistance.outer : rowColumnDistance.inner, outer),
                convertToIterations(innerIndexesColumns ? rowColumnDistance.inner : rowColumnDistance.outer, inner));
    }

    /** Returns whether {@code access} executes in every iteration of its innermost enclosing loop. */
    private boolean isUnconditional(Instruction access) {
        Loop<BasicBlock> innermost = requireNonNull(loop.cfg().loops().loopOf(access.block()));
        return new CanonicalLoop(innermost, loop.cfg()).runsEveryIteration(access.block());
    }

    /**
     * Delinearizes the byte difference {@code difference}. Returns the row distance as the outer component and the column
     * distance as the inner component, or null if they are unknown.
     */
    private @Nullable DistanceVector delinearize(
            AffineExpression difference,
            InductionStep rowStride,
            InductionStep columnStride,
            InductionDescriptor columnCounter,
            long bytes) {
        Value scale = rowStride.scale();
        long columnBytes = columnStride.is(0) ? Type.WORD_BYTES : Math.abs(columnStride.factor());
        long scaled = scale == null ? 0 : difference.getCoefficient(Set.of(scale));
        if (!columnStride.isConstant()
                || rowStride.is(0)
                || !difference.allFactorsMatch(factor -> factor.equals(scale))
                || bytes > columnBytes * Math.abs(columnStride.is(0) ? 1 : columnCounter.step())
                || (scale == null
                        ? rowStride.factor() % columnBytes != 0
                        : Math.abs(rowStride.factor()) != columnBytes || scaled % columnBytes != 0)) {
            return null;
        }
        long rowDistance = scale == null
                ? Math.round((double) difference.getConstantTerm() / rowStride.factor())
                : scaled / rowStride.factor();
        long remainingBytes = difference.getConstantTerm() - (scale == null ? rowDistance * rowStride.factor() : 0);
        if (columnStride.is(0)) {
            return remainingBytes == 0 && scale == null ? new DistanceVector(rowDistance, ANY_DISTANCE) : null;
        }
        // A vector access covers the elements up to the counter's next value, which the extent may exclude.
        long margin = Math.abs(remainingBytes / columnBytes)
                + (bytes > Type.WORD_BYTES && columnCounter.equals(inner) ? Type.LANES : 0);
        rowBounds.add(new RowBound(
                columnCounter,
                scale == null ? Constant.of(Type.I32, Math.abs(rowStride.factor()) / columnBytes) : scale,
                margin));
        return remainingBytes % (columnBytes * columnCounter.step()) == 0
                ? new DistanceVector(rowDistance, remainingBytes / columnStride.factor())
                : null;
    }

    private static long convertToIterations(long distance, InductionDescriptor counter) {
        return distance == ANY_DISTANCE
                ? ANY_DISTANCE
                : (long) Long.signum(distance)
                        * Long.signum(counter.step())
                        * Math.max(1, Math.abs(distance / counter.step()));
    }
}
