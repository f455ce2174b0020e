package sysy.sim.translate;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import sysy.aarch64.Reg;
import sysy.aarch64.VirtualReg;
import sysy.sim.uop.InstrLocation;
import sysy.sim.uop.InvalidCodeException;

/**
 * Liveness analysis of the virtual registers of one function, at its entry and after each call. All activations
 * share one set of cells, so registers live on entry are poisoned, and registers live across a possibly recursive
 * call are saved around it. Each register is traced backward from its upward-exposed uses, in time proportional to
 * its live range.
 */
final class VirtualLiveness {
    private static final long MAX_STEPS = 400_000_000;
    private static final int MAX_ENTRIES = 2_000_000;

    private record UsesAndDefs(List<CfgNode> exposedUses, List<CfgNode> definitions) {}

    private final FunctionInfo functionInfo;
    private final Map<CfgNode, List<VirtualReg>> liveIn = new HashMap<>();
    private long steps;
    private int entries;

    /** @param mayRecur whether the function's calls can lead back to it */
    VirtualLiveness(FunctionInfo functionInfo, boolean mayRecur) {
        this.functionInfo = functionInfo;
        int first = functionInfo.getEntry().index;
        VirtualReg[] defines = new VirtualReg[functionInfo.nodes.size()];
        VirtualReg[] visited = new VirtualReg[functionInfo.nodes.size()];
        for (Map.Entry<VirtualReg, UsesAndDefs> entry : collectUsesAndDefs().entrySet()) {
            VirtualReg reg = entry.getKey();
            entry.getValue().definitions().forEach(node -> defines[node.index - first] = reg);
            Deque<CfgNode> worklist = new ArrayDeque<>(entry.getValue().exposedUses());
            while (!worklist.isEmpty()) {
                CfgNode node = worklist.pop();
                if (reg.equals(visited[node.index - first])) {
                    continue;
                }
                visited[node.index - first] = reg;
                recordLiveIn(node, reg, node.index == first || (mayRecur && node.precedingCall != null));
                for (CfgNode predecessor : node.predecessors) {
                    if (!reg.equals(defines[predecessor.index - first])) {
                        worklist.push(predecessor);
                    }
                }
            }
        }
    }

    /**
     * Returns the live-in registers if {@code node} is the entry or follows a possibly recursive call, else none.
     */
    List<VirtualReg> getLiveIn(CfgNode node) {
        return liveIn.getOrDefault(node, List.of());
    }

    private void recordLiveIn(CfgNode node, VirtualReg reg, boolean shouldRecord) {
        if (shouldRecord) {
            liveIn.computeIfAbsent(node, key -> new ArrayList<>()).add(reg);
            entries++;
        }
        if (++steps > MAX_STEPS || entries > MAX_ENTRIES) {
            throw new InvalidCodeException(functionInfo.function + " keeps too many virtual registers alive", null);
        }
    }

    private Map<VirtualReg, UsesAndDefs> collectUsesAndDefs() {
        Map<VirtualReg, UsesAndDefs> all = new LinkedHashMap<>();
        for (CfgNode node : functionInfo.nodes) {
            for (InstrLocation site : node.locations) {
                for (Reg reg : site.instr().uses()) {
                    if (reg instanceof VirtualReg virtual) {
                        UsesAndDefs usesAndDefs = getOrCreateEntry(virtual, all);
                        addOnce(
                                endsWith(usesAndDefs.definitions(), node)
                                        ? usesAndDefs.definitions()
                                        : usesAndDefs.exposedUses(),
                                node);
                    }
                }
                for (Reg reg : site.instr().defs()) {
                    if (reg instanceof VirtualReg virtual) {
                        addOnce(getOrCreateEntry(virtual, all).definitions(), node);
                    }
                }
            }
        }
        return all;
    }

    private static UsesAndDefs getOrCreateEntry(VirtualReg reg, Map<VirtualReg, UsesAndDefs> all) {
        return all.computeIfAbsent(reg, key -> new UsesAndDefs(new ArrayList<>(1), new ArrayList<>(1)));
    }

    private static void addOnce(List<CfgNode> nodes, CfgNode node) {
        if (!endsWith(nodes, node)) {
            nodes.add(node);
        }
    }

    private static boolean endsWith(List<CfgNode> nodes, CfgNode node) {
        return !nodes.isEmpty() && nodes.getLast() == node;
    }
}
