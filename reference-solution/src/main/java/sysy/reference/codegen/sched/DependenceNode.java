package sysy.reference.codegen.sched;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sysy.machine.Timing;
import sysy.mir.Instr;

/** An instruction in a {@link DependenceGraph}. */
final class DependenceNode {
    final Instr instr;
    final Timing timing;

    /** The index in the original instruction order. */
    final int index;

    final List<Dependence> predecessors = new ArrayList<>();
    final List<Dependence> successors = new ArrayList<>();

    /** The length in cycles of the longest path from here to the end of the region. */
    int height;

    /** The access to the adjacent address with which this one could form an ldp or stp, or null. */
    @Nullable
    DependenceNode pairCandidate;

    DependenceNode(Instr instr, Timing timing, int index) {
        this.timing = timing;
        this.instr = instr;
        this.index = index;
    }

    static List<Instr> toInstructions(List<DependenceNode> nodes) {
        List<Instr> instructions = new ArrayList<>(nodes.size());
        for (DependenceNode node : nodes) {
            instructions.add(node.instr);
        }
        return instructions;
    }

    @Override
    public String toString() {
        return "#" + index;
    }
}
