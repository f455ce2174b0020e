package sysy.sim.timing;

import sysy.machine.Cache;

/** A two-level cache hierarchy (L1 and L2). */
final class CacheHierarchy {
    private final CacheLevel first;
    private final CacheLevel second;
    private final int l1MissCycles;
    private final int l2MissCycles;

    CacheHierarchy(Cache first, Cache second) {
        this.first = new CacheLevel(first);
        this.second = new CacheLevel(second);
        this.l1MissCycles = first.missCycles();
        this.l2MissCycles = second.missCycles();
    }

    /** Accesses {@code line} and returns the miss penalty in cycles, or 0 for an L1 hit. */
    int access(int line) {
        return first.isMostRecent(line) || first.access(line) ? 0 : handleMiss(line);
    }

    /** Returns the L1 miss penalty. A line adjacent to one in L1 counts as prefetched into L2. */
    private int handleMiss(int line) {
        boolean isL2Hit = second.access(line) || first.contains(line - 1) || first.contains(line + 1);
        return l1MissCycles + (isL2Hit ? 0 : l2MissCycles);
    }
}
