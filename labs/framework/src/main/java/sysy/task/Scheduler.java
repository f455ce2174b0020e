package sysy.task;

import sysy.mir.MirFunction;

/** Instruction scheduling: reorders the instructions of each basic block to reduce pipeline stalls. */
public interface Scheduler {
    /** Returns the name by which {@code --scheduler} selects this scheduler. */
    String name();

    /** Returns the priority. The implemented scheduler with the highest priority is the default. */
    default int priority() {
        return 0;
    }

    /**
     * Reorders instructions within their blocks, preserving every register, flag and memory dependence. Runs both
     * before and after register allocation (pre-RA and post-RA); {@link MirFunction#stage} distinguishes the two.
     *
     * <p>Calls and terminators are scheduling barriers. So is a write of sp, for loads and stores, and, before
     * allocation, any instruction that references a physical register.
     */
    void schedule(MirFunction function, Context context);
}
