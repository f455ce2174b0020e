package sysy.graph;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A natural loop: a header, and every node that reaches one of its back edges without passing through it. */
public final class Loop<N> {
    private static final int MAX_HEIGHT = 32;

    private final Loops<N> forest;
    private final N header;
    private final List<N> latches;
    private @Nullable List<N> blocks;

    // Set by Loops. A loop and its descendants have `loopCount` consecutive preorder numbers.
    final List<Loop<N>> children = new ArrayList<>();
    final List<N> ownBlocks = new ArrayList<>();

    @Nullable
    Loop<N> parent;

    int depth;
    int height = 1;
    int preorderNumber;
    int loopCount = 1;

    Loop(Loops<N> forest, N header, List<N> latches) {
        this.forest = forest;
        this.header = header;
        this.latches = List.copyOf(latches);
    }

    public N header() {
        return header;
    }

    public @Nullable Loop<N> parent() {
        return parent;
    }

    /** Returns the immediate subloops. */
    public List<Loop<N>> children() {
        return Collections.unmodifiableList(children);
    }

    /** Returns the nesting depth, which is 1 for an outermost loop. */
    public int depth() {
        return depth;
    }

    /**
     * Returns whether this loop's height in the loop nesting forest exceeds 32, where an innermost loop has height
     * 1. Visiting the blocks of every loop takes quadratic time in a deep nest, and linear time if such loops are
     * skipped.
     */
    public boolean isTall() {
        return height > MAX_HEIGHT;
    }

    /** Returns the latches: the sources of the back edges. */
    public List<N> latches() {
        return latches;
    }

    /** Returns all nodes, including those of subloops, in reverse postorder. The header is first. */
    public List<N> blocks() {
        if (blocks == null) {
            blocks = forest.collectBlocks(this);
        }
        return blocks;
    }

    /** Returns the nodes that are in no subloop, in reverse postorder. */
    public List<N> ownBlocks() {
        return Collections.unmodifiableList(ownBlocks);
    }

    /**
     * Returns whether {@code node} is in this loop, in constant time. False for a node added after the
     * snapshot.
     */
    public boolean contains(N node) {
        Loop<N> inner = forest.loopOf(node);
        return inner != null
                && preorderNumber <= inner.preorderNumber
                && inner.preorderNumber < preorderNumber + loopCount;
    }

    @Override
    public String toString() {
        return "loop at " + header;
    }
}
