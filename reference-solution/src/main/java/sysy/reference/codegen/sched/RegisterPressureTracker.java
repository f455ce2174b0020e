package sysy.reference.codegen.sched;

import java.util.ArrayList;
import java.util.List;
import sysy.aarch64.RegClass;

/**
 * Register pressure tracking: counts the live registers of one class during scheduling, and enforces a limit.
 *
 * <p>Reacting only at the limit is too late: many live ranges are then open, and no ready instruction ends one. The
 * tracker therefore looks ahead. It computes the pressure at each point if the unscheduled instructions kept their
 * original order, and allows an instruction to move up only if no point that it crosses would exceed the limit. The
 * first unscheduled instruction crosses none, so scheduling always makes progress, and the peak pressure is at most
 * the greater of the limit and the original order's peak.
 */
final class RegisterPressureTracker {
    /** A value that is killed in the region, with the indexes of its unscheduled uses in descending order. */
    private record KilledValue(List<Integer> readers) {}

    private final int limit;
    private final boolean[] isScheduled;
    private final List<List<KilledValue>> reads = new ArrayList<>();

    // Indexed by node: the number of values that it defines, and of those whose last unscheduled use it is.
    private final int[] defCounts;
    private final int[] killCounts;

    /**
     * Indexed by node: the peak pressure from the current point to just before it, or 0 for the first unscheduled
     * node.
     */
    private final int[] peakBefore;

    private int pressure;
    private int peak;

    RegisterPressureTracker(RegionLiveness.RegionLiveRanges values, RegClass regClass, int limit) {
        this.limit = limit;
        isScheduled = new boolean[values.length()];
        defCounts = new int[values.length()];
        killCounts = new int[values.length()];
        peakBefore = new int[values.length()];
        for (int i = 0; i < values.length(); i++) {
            reads.add(new ArrayList<>());
        }
        pressure = values.liveThroughCounts().getOrDefault(regClass, 0);
        for (RegionLiveness.LocalLiveRange value : values.ranges()) {
            if (value.regClass() == regClass
                    && (value.isLiveOut() || !value.useIndexes().isEmpty())) {
                addLiveRange(value);
            }
        }
        peak = pressure;
        updateLookahead();
    }

    private void addLiveRange(RegionLiveness.LocalLiveRange value) {
        if (value.defIndex() < 0) {
            pressure++;
        } else {
            defCounts[value.defIndex()]++;
        }
        if (!value.isLiveOut()) {
            KilledValue killed = new KilledValue(new ArrayList<>(value.useIndexes()));
            killCounts[value.useIndexes().getFirst()]++;
            value.useIndexes().forEach(reader -> reads.get(reader).add(killed));
        }
    }

    /** Returns the peak pressure so far. */
    int getPeakPressure() {
        return peak;
    }

    /** Returns the change in pressure if {@code node} is scheduled next. */
    int computePressureDelta(DependenceNode node) {
        int delta = defCounts[node.index];
        for (KilledValue value : reads.get(node.index)) {
            delta -= value.readers().size() == 1 ? 1 : 0;
        }
        return delta;
    }

    boolean allows(DependenceNode node) {
        int delta = computePressureDelta(node);
        return delta <= 0 || peakBefore[node.index] == 0 || peakBefore[node.index] + delta <= limit;
    }

    void issue(DependenceNode node) {
        pressure += computePressureDelta(node);
        peak = Math.max(peak, pressure);
        isScheduled[node.index] = true;
        for (KilledValue value : reads.get(node.index)) {
            List<Integer> readers = value.readers();
            if (readers.size() > 1 && readers.get(0) == node.index) {
                killCounts[readers.get(1)]++;
            }
            readers.remove(Integer.valueOf(node.index));
        }
        updateLookahead();
    }

    private void updateLookahead() {
        int projected = pressure;
        int projectedPeak = 0;
        for (int i = 0; i < isScheduled.length; i++) {
            if (!isScheduled[i]) {
                peakBefore[i] = projectedPeak;
                projected += defCounts[i] - killCounts[i];
                projectedPeak = Math.max(projectedPeak, projected);
            }
        }
    }
}
