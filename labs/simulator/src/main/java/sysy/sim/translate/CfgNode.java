package sysy.sim.translate;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sysy.sim.uop.InstrLocation;

/** A control-flow graph node: a translation block before its micro-operations are generated. */
final class CfgNode {
    /** The kind of terminator. All but FALL and END are determined by the last instruction. */
    enum Exit {
        FALL,
        JUMP,
        BRANCH,
        CALL,
        TAIL_CALL,
        /** Also a tail call to the runtime, which runs in place and then returns. */
        RETURN,
        INDIRECT,
        TRAP,
        /** Control falls off the end of the function. */
        END
    }

    final int index;
    final FunctionInfo owner;
    final InstrLocation first;
    final long address;
    final List<InstrLocation> locations = new ArrayList<>();
    final List<CfgNode> predecessors = new ArrayList<>(2);
    Exit exit = Exit.FALL;

    @Nullable
    CfgNode next;

    /** The target of a jump or branch, or the entry of a callee. */
    @Nullable
    CfgNode target;

    /** The call that returns to this node, or null. */
    @Nullable
    InstrLocation precedingCall;

    /** See {@link PhysicalLiveness}. */
    long liveIn;

    CfgNode(int index, FunctionInfo owner, InstrLocation first, long address) {
        this.index = index;
        this.owner = owner;
        this.first = first;
        this.address = address;
    }

    InstrLocation getLastLocation() {
        return locations.isEmpty() ? first : locations.getLast();
    }
}
