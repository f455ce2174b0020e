package sysy.reference.codegen.regalloc.coloring;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sysy.aarch64.PhysReg;
import sysy.aarch64.PhysRegs;

/** A node of the interference graph: one interval, or several that have been coalesced. */
final class InterferenceNode {
    /** A copy, or the boundary between two parts of a split value. It disappears if both ends get the same color. */
    static final class MoveEdge {
        final InterferenceNode first;
        final InterferenceNode second;
        final double frequency;

        /** False once the move is coalesced, constrained or frozen. */
        boolean isActive = true;

        boolean isQueued;

        MoveEdge(InterferenceNode first, InterferenceNode second, double frequency) {
            this.first = first;
            this.second = second;
            this.frequency = frequency;
        }

        InterferenceNode getOppositeNode(InterferenceNode node) {
            return first.getAlias().equals(node) ? second.getAlias() : first.getAlias();
        }
    }

    /** A copy to or from a physical register. */
    record PhysRegHint(PhysReg reg, double frequency) {}

    final int number;
    final List<SplitInterval> intervals = new ArrayList<>(1);
    final List<MoveEdge> moves = new ArrayList<>(0);

    final List<PhysRegHint> hints = new ArrayList<>(0);

    /** The adjacency list. It keeps neighbors that have been removed or coalesced. */
    final List<InterferenceNode> neighbors = new ArrayList<>();

    PhysRegs allowed;
    double spillCost;

    /** The number of neighbors that are still in the graph. */
    int degree;

    int activeMoveCount;
    boolean isRemoved;

    @Nullable
    PhysReg color;

    private InterferenceNode alias = this;

    /** The adjacency set, built on the first test, since few nodes are ever tested. */
    private @Nullable Set<InterferenceNode> adjacent;

    InterferenceNode(int number, SplitInterval interval) {
        this.number = number;
        this.intervals.add(interval);
        this.allowed = interval.getAllowedRegisters();
        this.spillCost = interval.getSpillCost();
    }

    /** Returns the node that this one has been coalesced into, or this one. */
    InterferenceNode getAlias() {
        InterferenceNode root = this;
        while (!root.alias.equals(root)) {
            root.alias = root.alias.alias;
            root = root.alias;
        }
        return root;
    }

    boolean isAdjacentTo(InterferenceNode other) {
        if (adjacent == null) {
            adjacent = new HashSet<>(neighbors);
        }
        return adjacent.contains(other);
    }

    void addNeighbor(InterferenceNode other) {
        neighbors.add(other);
        if (adjacent != null) {
            adjacent.add(other);
        }
    }

    /** Makes this the alias of {@code other}, and takes over everything but its interference edges. */
    void combine(InterferenceNode other) {
        other.alias = this;
        other.isRemoved = true;
        intervals.addAll(other.intervals);
        moves.addAll(other.moves);
        activeMoveCount += other.activeMoveCount;
        hints.addAll(other.hints);
        allowed = allowed.intersect(other.allowed);
        spillCost += other.spillCost;
    }

    /** Returns whether a color is left for this node whatever its neighbors get. */
    boolean hasInsignificantDegree() {
        return degree < allowed.size();
    }
}
