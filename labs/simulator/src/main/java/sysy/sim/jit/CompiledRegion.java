package sysy.sim.jit;

/** A region as a JVM method. */
interface CompiledRegion {
    /**
     * Runs from the region's head until control leaves the region or a guard fails on an undefined value.
     *
     * @param budget the instruction count after which execution stops at any loop header
     * @param reserve the remaining budget below which execution stops at the region's head
     * @return the index of the next micro-op, or {@link sysy.sim.interpreter.MachineState#DONE}
     */
    int run(int budget, int reserve);
}
