package sysy.reference.opt.scalar;

import java.util.List;
import sysy.ir.BasicBlock;
import sysy.ir.Constant;
import sysy.ir.ElementAddress;
import sysy.ir.Instruction;
import sysy.ir.Op;
import sysy.ir.Phi;
import sysy.ir.Type;
import sysy.ir.Value;
import sysy.ir.analysis.AliasAnalysis;
import sysy.ir.analysis.CfgAnalyses;
import sysy.ir.analysis.LoadSafety;
import sysy.ir.analysis.MemoryLocation;
import sysy.ir.analysis.RangeAnalysis;
import sysy.ir.analysis.ValueRange;

/**
 * Speculation safety of loads: determines which loads of {@code block} read dereferenceable, initialized memory
 * when hoisted to the end of its predecessor {@code from}, regardless of the branch direction.
 */
record LoadSpeculationSafety(
        BasicBlock from,
        BasicBlock block,
        CfgAnalyses cfg,
        RangeAnalysis ranges,
        LoadSafety loadSafety,
        AliasAnalysis aliasAnalysis) {
    /** The limit on the users scanned per value, which avoids quadratic compile time. */
    private static final int MAX_SCANNED_USES = 32;

    boolean isSafeToSpeculate(Instruction load) {
        return isAnticipated(load) || loadSafety.canSpeculate(MemoryLocation.of(load), from) || isInBounds(load);
    }

    /**
     * Returns whether {@code load} is anticipated at the branch: the other successor jumps directly to
     * {@code block}, where the same address is read, and contains no call and no store that may initialize the
     * location.
     */
    private boolean isAnticipated(Instruction load) {
        BasicBlock otherSuccessor = from.terminator().otherTarget(block);
        return otherSuccessor.successors().equals(List.of(block))
                && otherSuccessor.instructions().stream()
                        .noneMatch(other -> other.is(Op.CALL) || mayInitialize(other, load))
                && isPathIndependent(load.pointer());
    }

    private boolean mayInitialize(Instruction instruction, Instruction load) {
        return aliasAnalysis.mayWrite(instruction, MemoryLocation.of(load)) && aliasAnalysis.mayBeLocal(load.pointer());
    }

    private boolean isPathIndependent(Value value) {
        return !(value instanceof Instruction definition)
                || definition.block() != block
                || (definition.op().isPure() && definition.operands().stream().allMatch(this::isPathIndependent));
    }

    private boolean isInBounds(Instruction load) {
        long minOffset = 0;
        long maxOffset = 0;
        Value pointer = load.pointer();
        while (pointer instanceof ElementAddress address) {
            ValueRange index = computeRange(address.index());
            if (index.isEmpty() || index.getMaxMagnitude() * address.stride() > Integer.MAX_VALUE) {
                return false;
            }
            minOffset += index.min() * address.stride();
            maxOffset += index.max() * address.stride();
            pointer = address.base();
        }
        return minOffset >= 0
                && maxOffset + load.accessType().bytes() <= MemoryLocation.getObjectSize(pointer)
                && loadSafety.isFullyInitialized(pointer, from);
    }

    /**
     * Returns the range of {@code value} if evaluated at the end of {@code from}, where the branch condition cannot
     * be assumed.
     */
    private ValueRange computeRange(Value value) {
        if (value instanceof Constant constant) {
            return ValueRange.ofConstant(constant.value());
        } else if (value.type() != Type.I32) {
            return ValueRange.FULL;
        }
        if (!(value instanceof Instruction definition) || definition.block() != block) {
            return computeRangeBeforeBranch(value);
        }
        if (definition instanceof Phi phi) {
            return computeRangeBeforeBranch(phi.valueFrom(from));
        }
        return definition.op().isBinary()
                ? computeRange(definition.operand(0)).apply(definition.op(), computeRange(definition.operand(1)))
                : ValueRange.FULL;
    }

    /**
     * Returns the range of {@code index} at the end of {@code from}, narrowed to the bounds of each array that a
     * dominating access indexes with it. SysY has no structs, so programs often use one index for parallel arrays
     * of equal length.
     */
    private ValueRange computeRangeBeforeBranch(Value index) {
        ValueRange range = ranges.getRangeAt(index, from);
        for (Instruction user : getUsersWithinLimit(index)) {
            if (user instanceof ElementAddress address
                    && address.stride() > 0
                    && MemoryLocation.getObjectSize(address.base()) > 0) {
                for (Instruction access : getUsersWithinLimit(address)) {
                    if (access.isAccess() && cfg.dominates(access.block(), from)) {
                        range = range.intersect(
                                0, (MemoryLocation.getObjectSize(address.base()) - 1) / address.stride());
                    }
                }
            }
        }
        return range;
    }

    private static List<Instruction> getUsersWithinLimit(Value value) {
        return value.useCount() <= MAX_SCANNED_USES ? value.users() : List.of();
    }
}
