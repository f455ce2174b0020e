package sysy.task;

import sysy.mir.Cfg;
import sysy.mir.Instr;
import sysy.mir.Liveness;

/** Liveness analysis: computes the live-in and live-out sets of each basic block. */
public interface LivenessAnalysis {
    /**
     * Returns the least fixed point of the liveness dataflow equations over {@link Instr#uses} and
     * {@link Instr#defs}, for every block of {@code cfg}.
     */
    Liveness analyze(Cfg cfg);
}
