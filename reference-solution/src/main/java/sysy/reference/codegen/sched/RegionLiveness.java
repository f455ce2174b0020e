package sysy.reference.codegen.sched;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import sysy.aarch64.Reg;
import sysy.aarch64.RegClass;
import sysy.mir.Block;
import sysy.mir.Instr;
import sysy.mir.Liveness;
import sysy.mir.RegSet;

/**
 * Region liveness: a backward scan of a block that finds the live ranges in each scheduling region, for register
 * pressure tracking.
 */
final class RegionLiveness {
    /**
     * Far exceeds the number of registers. Counting more live-out values would take quadratic time in a large
     * function.
     */
    private static final int MAX_COUNTED_LIVE_OUTS = 256;

    /**
     * The part of a live range that lies in one region.
     *
     * @param defIndex the index of the def in the region, or -1 if the value is live-in
     * @param useIndexes the indexes of the uses, in descending order
     * @param isLiveOut whether the value is live-out of the region
     */
    record LocalLiveRange(RegClass regClass, int defIndex, List<Integer> useIndexes, boolean isLiveOut) {}

    /**
     * The live ranges of one region.
     *
     * @param liveThroughCounts for each class, the number of values that are live through the region without a use
     */
    record RegionLiveRanges(int length, List<LocalLiveRange> ranges, Map<RegClass, Integer> liveThroughCounts) {
        /** Returns an upper bound on the pressure of {@code regClass} in any schedule. */
        int getMaxPressure(RegClass regClass) {
            int pressure = liveThroughCounts.getOrDefault(regClass, 0);
            for (LocalLiveRange value : ranges) {
                pressure += value.regClass() == regClass ? 1 : 0;
            }
            return pressure;
        }
    }

    private final Liveness liveness;
    private RegSet liveOut = RegSet.EMPTY;
    /** The liveness of each register that the scan has changed. For the others, the live-out set applies. */
    private final Map<Reg, Boolean> livenessOverrides = new HashMap<>();

    private final Map<RegClass, Integer> liveCounts = new EnumMap<>(RegClass.class);

    RegionLiveness(Liveness liveness) {
        this.liveness = liveness;
    }

    /** Returns the live ranges of each of {@code regions}, which must be in block order. */
    List<RegionLiveRanges> computeLiveRanges(Block block, List<SchedulingRegion> regions) {
        liveOut = liveness.liveOut(block);
        livenessOverrides.clear();
        liveCounts.clear();
        for (Reg reg : liveOut.toList().subList(0, Math.min(liveOut.size(), MAX_COUNTED_LIVE_OUTS))) {
            liveCounts.merge(reg.regClass(), 1, Integer::sum);
        }
        RegionLiveRanges[] result = new RegionLiveRanges[regions.size()];
        int index = block.instructions().size();
        for (int i = regions.size() - 1; i >= 0; i--) {
            while (index > regions.get(i).end()) {
                stepBack(block.instructions().get(--index));
            }
            result[i] = stepBackThrough(regions.get(i).getInstructions(block));
            index = regions.get(i).start();
        }
        return List.of(result);
    }

    private RegionLiveRanges stepBackThrough(List<Instr> region) {
        List<LocalLiveRange> ranges = new ArrayList<>();
        Map<Reg, LocalLiveRange> openRanges = new LinkedHashMap<>();
        for (int i = region.size() - 1; i >= 0; i--) {
            Instr instr = region.get(i);
            for (Reg reg : instr.defs()) {
                LocalLiveRange openRange = openRanges.remove(reg);
                ranges.add(
                        openRange == null
                                ? new LocalLiveRange(reg.regClass(), i, List.of(), isLive(reg))
                                : new LocalLiveRange(reg.regClass(), i, openRange.useIndexes(), openRange.isLiveOut()));
                setLive(reg, false);
            }
            for (Reg reg : instr.uses()) {
                openRanges
                        .computeIfAbsent(
                                reg, _ -> new LocalLiveRange(reg.regClass(), -1, new ArrayList<>(), isLive(reg)))
                        .useIndexes()
                        .add(i);
                setLive(reg, true);
            }
        }
        ranges.addAll(openRanges.values());
        Map<RegClass, Integer> liveThroughCounts = new EnumMap<>(liveCounts);
        openRanges.keySet().forEach(reg -> liveThroughCounts.merge(reg.regClass(), -1, Integer::sum));
        return new RegionLiveRanges(region.size(), ranges, liveThroughCounts);
    }

    private void stepBack(Instr instr) {
        instr.defs().forEach(reg -> setLive(reg, false));
        instr.uses().forEach(reg -> setLive(reg, true));
    }

    private boolean isLive(Reg reg) {
        Boolean isLive = livenessOverrides.get(reg);
        return isLive == null ? liveOut.contains(reg) : isLive;
    }

    private void setLive(Reg reg, boolean isLive) {
        if (isLive != isLive(reg)) {
            livenessOverrides.put(reg, isLive);
            liveCounts.merge(reg.regClass(), isLive ? 1 : -1, Integer::sum);
        }
    }
}
