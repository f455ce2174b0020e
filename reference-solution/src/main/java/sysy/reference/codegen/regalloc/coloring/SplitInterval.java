package sysy.reference.codegen.regalloc.coloring;

import sysy.aarch64.PhysRegs;
import sysy.reference.codegen.regalloc.LiveInterval;
import sysy.reference.codegen.regalloc.LiveRanges;

/** A part of a live interval that gets one register or none. */
final class SplitInterval {
    /** The next way to split an interval. Each is finer than the one before. */
    enum SplitStrategy {
        AROUND_LOOPS,
        AROUND_CALLS,
        INTO_BLOCKS,
        INTO_USES,
        /** The interval covers a single instruction, and is unspillable. */
        NONE
    }

    private final LiveInterval parent;
    private final LiveRanges ranges;
    private final SplitStrategy nextStrategy;
    private final PhysRegs allowed;

    SplitInterval(LiveInterval parent, LiveRanges ranges, SplitStrategy nextStrategy, PhysRegs allowed) {
        this.parent = parent;
        this.ranges = ranges;
        this.nextStrategy = nextStrategy;
        this.allowed = allowed;
    }

    LiveInterval getParent() {
        return parent;
    }

    LiveRanges getRanges() {
        return ranges;
    }

    SplitStrategy getNextStrategy() {
        return nextStrategy;
    }

    /** Returns the registers whose fixed intervals do not overlap this one. */
    PhysRegs getAllowedRegisters() {
        return allowed;
    }

    double getSpillCost() {
        return nextStrategy == SplitStrategy.NONE ? Double.POSITIVE_INFINITY : parent.getSpillCost(ranges);
    }
}
