package sysy.sim.interpreter;

/**
 * The memory limit of a run. Pages and shadow stacks count against it. The flat region does not, since it may cover
 * untouched words; it grows only while a third of the limit stays free.
 */
final class MemoryBudget {
    private final long limit;
    private long used;

    MemoryBudget(long limit) {
        this.limit = limit;
    }

    void charge(long bytes, int pc) {
        used += bytes;
        if (bytes > 0) {
            require(0, pc);
        }
    }

    /** Checks that there is room for this much besides what has been taken. */
    void require(long bytes, int pc) {
        if (used + bytes > limit) {
            throw new Trap(Trap.Reason.MEMORY_LIMIT, limit, pc);
        }
    }

    boolean canFit(long flatBytes) {
        return used + flatBytes <= limit / 3 * 2;
    }
}
