package sysy.sim.translate;

import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import sysy.aarch64.Abi;
import sysy.aarch64.Effect;
import sysy.aarch64.PhysReg;
import sysy.aarch64.PhysRegs;
import sysy.aarch64.Reg;
import sysy.mir.Instr;
import sysy.sim.uop.RuntimeFunction;

/**
 * Interprocedural liveness analysis of the physical registers and the flags. A call clobbers about forty registers,
 * but only the live ones need to be poisoned, and in correct code almost none are live. A live set is a {@link
 * PhysRegs} bit mask in which the bit of sp represents the flags.
 */
final class PhysicalLiveness {
    static final long FLAGS = 1L << PhysReg.SP.index();
    static final long ARGUMENTS = getArgumentMask(Abi.ARGUMENT_REGISTERS, Abi.ARGUMENT_REGISTERS);

    private final InterproceduralCfg graph;
    private final Deque<CfgNode> worklist = new ArrayDeque<>();
    private final BitSet queued = new BitSet();

    PhysicalLiveness(InterproceduralCfg graph, FunctionInfo main) {
        this.graph = graph;
        main.liveAfterReturn = PhysRegs.of(PhysReg.X0).bits();
        graph.nodes.forEach(this::enqueue);
        while (!worklist.isEmpty()) {
            CfgNode node = worklist.pop();
            queued.clear(node.index);
            updateNode(node);
        }
    }

    private static long getArgumentMask(int integers, int floats) {
        return ((1L << integers) - 1) | ((1L << floats) - 1) << PhysReg.V0.index();
    }

    /** What is live after each instruction of a node. */
    long[] computeLiveAfter(CfgNode node) {
        long[] after = new long[node.locations.size()];
        long live = computeLiveOut(node);
        for (int i = after.length - 1; i >= 0; i--) {
            after[i] = live;
            live = computeLiveBefore(node, i, live);
        }
        return after;
    }

    private void updateNode(CfgNode node) {
        if (node.target != null && (node.exit == CfgNode.Exit.CALL || node.exit == CfgNode.Exit.TAIL_CALL)) {
            FunctionInfo callee = node.target.owner;
            long liveAfterCall = node.next == null
                    ? node.owner.liveAfterReturn
                    : node.next.liveIn
                            & ~graph.getClobberedRegisters(
                                            node.getLastLocation().instr())
                                    .bits()
                            & ~FLAGS;
            if ((liveAfterCall & ~callee.liveAfterReturn) != 0) {
                callee.liveAfterReturn |= liveAfterCall;
                callee.nodes.forEach(this::enqueue);
            }
        }
        long live = computeLiveOut(node);
        for (int i = node.locations.size() - 1; i >= 0; i--) {
            live = computeLiveBefore(node, i, live);
        }
        if (live != node.liveIn) {
            node.liveIn = live;
            (node == node.owner.getEntry() ? node.owner.callers : node.predecessors).forEach(this::enqueue);
        }
    }

    /** Returns the live-out set of {@code node}, or all bits set if control may leave the function. */
    long computeLocalLiveOut(CfgNode node) {
        return node.exit == CfgNode.Exit.FALL || node.exit == CfgNode.Exit.JUMP || node.exit == CfgNode.Exit.BRANCH
                ? computeLiveOut(node)
                : -1;
    }

    private long computeLiveOut(CfgNode node) {
        long next = node.next == null ? 0 : node.next.liveIn;
        long target = node.target == null ? 0 : node.target.liveIn;
        return switch (node.exit) {
            case FALL, JUMP, BRANCH -> next | target;
            case CALL -> next;
            case TAIL_CALL, RETURN -> node.owner.liveAfterReturn;
            case INDIRECT -> -1;
            case TRAP, END -> 0;
        };
    }

    private long computeLiveBefore(CfgNode node, int index, long after) {
        Instr instr = node.locations.get(index).instr();
        if (node.locations.get(index).isImplied()) {
            return after;
        }
        if (!instr.isCall() && !instr.has(Effect.EXITS)) {
            long defined = toMask(instr.defs()) | (instr.has(Effect.SETS_FLAGS) ? FLAGS : 0);
            return (after & ~defined) | toMask(instr.uses()) | (instr.has(Effect.READS_FLAGS) ? FLAGS : 0);
        }
        long live = instr.isCall()
                ? after & ~graph.getClobberedRegisters(instr).bits() & ~FLAGS
                : after | node.owner.checked.bits();
        Optional<RuntimeFunction> runtimeFunction = graph.findRuntimeCallee(instr);
        if (runtimeFunction.isPresent()) {
            return (live & ~toMask(List.of(runtimeFunction.get().result())))
                    | getArgumentMask(
                            runtimeFunction.get().getIntegerArgumentCount(),
                            runtimeFunction.get().getFloatArgumentCount());
        }
        return node.target == null ? live | toMask(instr.uses()) : live | (node.target.liveIn & ARGUMENTS);
    }

    private static long toMask(List<Reg> regs) {
        long bits = 0;
        for (Reg reg : regs) {
            bits |= reg.index() < PhysReg.SP.index() ? 1L << reg.index() : 0;
        }
        return bits;
    }

    private void enqueue(CfgNode node) {
        if (!queued.get(node.index)) {
            queued.set(node.index);
            worklist.push(node);
        }
    }
}
