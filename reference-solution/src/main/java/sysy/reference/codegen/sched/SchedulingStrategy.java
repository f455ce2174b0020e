package sysy.reference.codegen.sched;

import static sysy.reference.codegen.sched.PriorityHeuristic.BUSIEST_UNIT;
import static sysy.reference.codegen.sched.PriorityHeuristic.CLUSTER;
import static sysy.reference.codegen.sched.PriorityHeuristic.STALL;
import static sysy.reference.codegen.sched.PriorityHeuristic.URGENCY;

import java.util.List;
import java.util.Locale;

/** The priority function of a {@link ListScheduler}: a list of heuristics in order of precedence. */
enum SchedulingStrategy {
    /** Classic critical-path scheduling: avoids stalls, then prefers the longest dependence chain. */
    CRITICAL_PATH(CLUSTER, STALL, PriorityHeuristic.CRITICAL_PATH),
    /** Keeps the critical resource busy, which bounds a loop dominated by loads or multiplications. */
    RESOURCES(CLUSTER, STALL, BUSIEST_UNIT, PriorityHeuristic.CRITICAL_PATH),
    /** Accepts a short stall so that a less critical instruction does not take a critical one's issue slot. */
    URGENT(URGENCY, STALL),
    /** Keeps the original order, and moves an instruction up only to fill a stall. */
    FILL_STALLS(CLUSTER, STALL),
    /** Ends live ranges before starting new ones. */
    PRESSURE(CLUSTER, PriorityHeuristic.PRESSURE, STALL, PriorityHeuristic.CRITICAL_PATH);

    @SuppressWarnings("ImmutableEnumChecker") // The list is unmodifiable, which its type cannot say.
    final List<PriorityHeuristic> heuristics;

    SchedulingStrategy(PriorityHeuristic... heuristics) {
        this.heuristics = List.of(heuristics);
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
