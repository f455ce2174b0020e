package sysy.reference.codegen.sched;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;
import sysy.aarch64.Address;
import sysy.aarch64.Effect;
import sysy.aarch64.Opcode;
import sysy.aarch64.PhysReg;
import sysy.aarch64.Reg;
import sysy.aarch64.RegOperand;
import sysy.machine.MachineModel;
import sysy.machine.Unit;
import sysy.mir.Instr;
import sysy.mir.Memory;

/**
 * The dependence graph (scheduling DAG) of one region. Every topological order preserves the region's semantics.
 *
 * <p>One forward pass builds it. For each register and for the flags, the pass tracks the last def and the uses
 * since then: a use depends on that def, and a def depends on all of them. Each load or store is compared with the
 * earlier ones, and is ordered only after those that it may alias according to {@link Memory#mayOverlap}.
 */
final class DependenceGraph {
    /** The last def of a register or of the flags, and the uses since that def. */
    private static final class DefUseState {
        final List<DependenceNode> readers = new ArrayList<>();

        @Nullable
        DependenceNode writer;
    }

    /** A load or store, and the reaching def of its base register, or null if that is outside the region. */
    private record Access(DependenceNode node, @Nullable DependenceNode baseWriter) {}

    private final MachineModel model;
    private final List<DependenceNode> nodes = new ArrayList<>();
    private final Map<Reg, DefUseState> registers = new HashMap<>();
    private final DefUseState flags = new DefUseState();
    private final List<Access> accesses = new ArrayList<>();

    DependenceGraph(List<Instr> region, MachineModel model, CopyHints copyHints) {
        this.model = model;
        for (Instr instr : region) {
            DependenceNode node = new DependenceNode(instr, model.timing(instr), nodes.size());
            nodes.add(node);
            addMemoryDependences(node);
            addUseDependences(node);
            addDefDependences(node, copyHints);
        }
    }

    /** Returns the nodes in their original order. */
    List<DependenceNode> getNodes() {
        return nodes;
    }

    /** Returns the total number of cycles for which the region occupies each kind of functional unit. */
    Map<Unit, Integer> computeResourceUsage() {
        Map<Unit, Integer> usage = new EnumMap<>(Unit.class);
        for (DependenceNode node : nodes) {
            usage.merge(node.timing.unit(), node.timing.busy(), Integer::sum);
        }
        return usage;
    }

    /**
     * Computes the height of each node. {@code exitLatency} gives an instruction's exit latency: the cycles that the
     * code after the region would stall if that instruction were last.
     */
    void computeHeights(ToIntFunction<Instr> exitLatency) {
        for (int i = nodes.size() - 1; i >= 0; i--) {
            DependenceNode node = nodes.get(i);
            node.height = exitLatency.applyAsInt(node.instr);
            for (Dependence edge : node.successors) {
                node.height = Math.max(node.height, edge.latency() + edge.to().height);
            }
        }
    }

    /** Returns the edges of one longest path, whose latency is a lower bound on the schedule length. */
    List<Dependence> findCriticalPath() {
        List<Dependence> path = new ArrayList<>();
        DependenceNode start = Collections.max(nodes, Comparator.comparingInt(node -> node.height));
        for (Dependence edge = findCriticalSuccessorEdge(start);
                edge != null;
                edge = findCriticalSuccessorEdge(edge.to())) {
            path.add(edge);
        }
        return path;
    }

    private static @Nullable Dependence findCriticalSuccessorEdge(DependenceNode node) {
        return node.successors.stream()
                .filter(edge -> edge.latency() + edge.to().height == node.height)
                .findFirst()
                .orElse(null);
    }

    private void addUseDependences(DependenceNode node) {
        for (Reg reg : node.instr.uses()) {
            DefUseState state = getDefUseState(reg);
            if (state.writer != null) {
                addEdge(Dependence.Kind.DATA, state.writer, node, model.latency(state.writer.instr, node.instr, reg));
            }
            state.readers.add(node);
        }
        if (node.instr.has(Effect.READS_FLAGS)) {
            if (flags.writer != null) {
                addEdge(Dependence.Kind.DATA, flags.writer, node, model.flagsLatency(flags.writer.instr));
            }
            flags.readers.add(node);
        }
    }

    private void addDefDependences(DependenceNode node, CopyHints copyHints) {
        for (Reg reg : node.instr.defs()) {
            recordDef(getDefUseState(reg), node);
            for (Reg destination : copyHints.getCopyDestinations(reg)) {
                for (DependenceNode reader : getDefUseState(destination).readers) {
                    addEdge(Dependence.Kind.ORDER, reader, node, 0);
                }
            }
        }
        if (node.instr.has(Effect.SETS_FLAGS)) {
            recordDef(flags, node);
        }
    }

    private static void recordDef(DefUseState state, DependenceNode node) {
        for (DependenceNode reader : state.readers) {
            addEdge(Dependence.Kind.ANTI, reader, node, 0);
        }
        // An intervening use already orders the two defs transitively.
        if (state.writer != null && state.readers.isEmpty()) {
            addEdge(Dependence.Kind.OUTPUT, state.writer, node, 0);
        }
        state.readers.clear();
        state.writer = node;
    }

    /**
     * Adds the memory dependences of {@code node}. Memory below sp may be clobbered at any time, so no access
     * crosses a write of sp.
     */
    private void addMemoryDependences(DependenceNode node) {
        if (node.instr.defs().contains(PhysReg.SP)) {
            accesses.forEach(earlier -> addEdge(Dependence.Kind.ORDER, earlier.node(), node, 0));
            accesses.clear();
        }
        if (!node.instr.accessesMemory()) {
            return;
        }
        DependenceNode spWriter = getDefUseState(PhysReg.SP).writer;
        if (spWriter != null) {
            addEdge(Dependence.Kind.ORDER, spWriter, node, 0);
        }
        DependenceNode baseWriter =
                node.instr.address().base() instanceof RegOperand base ? getDefUseState(base.reg()).writer : null;
        for (Access earlier : accesses) {
            orderOrClusterAccesses(earlier.node(), node, Objects.equals(earlier.baseWriter(), baseWriter));
        }
        accesses.add(new Access(node, baseWriter));
    }

    private static void orderOrClusterAccesses(DependenceNode first, DependenceNode second, boolean sameBaseValue) {
        boolean eitherStores = first.instr.has(Effect.STORES) || second.instr.has(Effect.STORES);
        if (eitherStores && Memory.mayOverlap(first.instr, second.instr, sameBaseValue)) {
            addEdge(Dependence.Kind.ORDER, first, second, 0);
        } else if (sameBaseValue
                && first.pairCandidate == null
                && second.pairCandidate == null
                && areAdjacentAccesses(first.instr, second.instr)) {
            first.pairCandidate = second;
            second.pairCandidate = first;
        }
    }

    private static boolean areAdjacentAccesses(Instr first, Instr second) {
        Address firstAddress = first.address();
        Address secondAddress = second.address();
        return first.opcode() == second.opcode()
                && (first.opcode() == Opcode.LDR || first.opcode() == Opcode.STR)
                && first.reg(0).view() == second.reg(0).view()
                && firstAddress.isPlain()
                && secondAddress.isPlain()
                && Math.abs(firstAddress.displacement() - secondAddress.displacement()) == first.accessBytes()
                && firstAddress.base().equals(secondAddress.base());
    }

    private DefUseState getDefUseState(Reg reg) {
        return registers.computeIfAbsent(reg, _ -> new DefUseState());
    }

    static void addEdge(Dependence.Kind kind, DependenceNode from, DependenceNode to, int latency) {
        if (from.index != to.index) {
            Dependence edge = new Dependence(kind, from, to, latency);
            from.successors.add(edge);
            to.predecessors.add(edge);
        }
    }
}
