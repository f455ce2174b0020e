package sysy.reference.codegen.sched;

import java.util.Locale;

/**
 * A priority heuristic that ranks ready instructions. The lower score is preferred, and the log prints the name as
 * the reason.
 */
enum PriorityHeuristic {
    /** Prefers the access adjacent to the load or store just issued, so that the two can form an ldp or stp. */
    CLUSTER,
    /** Prefers the earliest issue cycle. */
    STALL,
    /** Prefers the greatest height: the longest latency-weighted path to the end of the region. */
    CRITICAL_PATH,
    /** Prefers the greatest height minus twice the earliest issue cycle. */
    URGENCY,
    /** Prefers the kind of functional unit with the most remaining cycles per unit. */
    BUSIEST_UNIT,
    /** Prefers the smallest increase in register pressure. */
    PRESSURE,
    /** Prefers the earliest instruction in the original order. This breaks every tie. */
    SOURCE_ORDER;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}
