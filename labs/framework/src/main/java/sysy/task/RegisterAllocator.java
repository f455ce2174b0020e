package sysy.task;

import sysy.mir.MirFunction;

/** Register allocation: replaces virtual registers with physical registers. */
public interface RegisterAllocator {
    /** Returns the name by which {@code --regalloc} selects this allocator. */
    String name();

    /** Returns the priority. The implemented allocator with the highest priority is the default. */
    default int priority() {
        return 0;
    }

    /**
     * Rewrites {@code function} in place to use only {@link Context#registers} and its precolored registers. An
     * allocator may insert and remove copies, {@linkplain Instr#isConstant rematerializable instructions}, and
     * spill code (loads and stores of the spill slots that it creates), and it may split edges. Every other
     * instruction stays in its block, in order and with its id. Frame lowering saves the callee-saved registers.
     */
    void allocate(MirFunction function, Context context);
}
